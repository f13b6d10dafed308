--- Runs the server's test commands in a terminal. No shell is involved, so a test's name stays one
--- argument.
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local window = require("ragnav.ui.window")

local api = vim.api
local M = {}

local terminals = {}

--- Calls back once tests may run. They see only saved files, so this offers to save.
function M.when_saved(root, on_ready)
  local unsaved = vim.tbl_filter(function(buf)
    return vim.bo[buf].modified and roots.file(buf) ~= nil and roots.of(buf) == root
  end, api.nvim_list_bufs())
  if #unsaved == 0 then
    return on_ready()
  end
  local prompt = "Tests see only what is saved. Save your changes first?"
  vim.ui.select({ "Save and run", "Run without saving" }, { prompt = prompt }, function(chosen)
    for _, buf in ipairs(chosen == "Save and run" and unsaved or {}) do
      api.nvim_buf_call(buf, function() vim.cmd("silent update") end)
    end
    if chosen then
      vim.cmd.redraw()
      on_ready()
    end
  end)
end

--- The active environment's Python, or else the project's own, or else the system's.
local function python(folders)
  local candidates = {}
  for _, folder in ipairs(vim.env.VIRTUAL_ENV and {} or folders) do
    for _, path in ipairs({ ".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts" }) do
      table.insert(candidates, vim.fs.joinpath(folder, path, "python"))
    end
  end
  return vim.iter(vim.list_extend(candidates, { "python", "python3" })):find(function(program)
    return vim.fn.executable(program) == 1
  end)
end

local function start(root, command, on_exit)
  local cwd = vim.fs.normalize(vim.fs.joinpath(root, command.cwd), { expand_env = false })
  local argv = vim.list_slice(command.argv)
  if argv[1] == "python" then
    argv[1] = python({ cwd, root }) or argv[1]
  elseif vim.startswith(argv[1], ".") then
    argv[1] = vim.fs.joinpath(cwd, argv[1])
  end
  if vim.fn.executable(argv[1]) == 0 then
    say.error(("Cannot find %s, which runs these tests."):format(argv[1]))
    return on_exit()
  end
  window.focus_editing()
  vim.cmd("belowright new")
  vim.bo.modeline = false
  vim.b.ragnav_root = root
  table.insert(terminals, api.nvim_get_current_buf())
  vim.fn.jobstart(argv, { term = true, cwd = cwd, on_exit = on_exit })
  vim.cmd("normal! G")
end

--- Runs one command after another, each in a terminal of its own. Those of the last run are closed.
function M.run(root, commands)
  local earlier, own = terminals, {}
  terminals = own
  for _, buf in ipairs(vim.tbl_filter(api.nvim_buf_is_valid, earlier)) do
    api.nvim_buf_delete(buf, { force = true })
  end
  local function from(index)
    if commands[index] and terminals == own then
      start(root, commands[index], vim.schedule_wrap(function() from(index + 1) end))
    end
  end
  from(1)
end

--- The commands as a shell takes them, from the root.
function M.command_lines(commands)
  local function quoted(word)
    return word:find("^[%w_@%%+=:,./-]+$") and word or vim.fn.shellescape(word)
  end
  return table.concat(vim.tbl_map(function(command)
    local line = table.concat(vim.tbl_map(quoted, command.argv), " ")
    return command.cwd == "." and line or ("(cd %s && %s)"):format(quoted(command.cwd), line)
  end, commands), "\n")
end

return M
