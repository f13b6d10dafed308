--- Acts as a user would, and waits for what the user would see.
local M = { root = vim.fn.getcwd() }

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s\ngot %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

--- Waits until `read()` gives `expected`.
function M.expect(read, expected)
  if not vim.wait(60000, function() return vim.deep_equal(read(), expected) end, 10) then
    local report = "expected %s\ngot %s\nmessages %s"
    error(report:format(vim.inspect(expected), vim.inspect(read()), vim.inspect(messages)), 2)
  end
end

--- Waits for a message that holds the text, and forgets it and all before it.
function M.told(text)
  local function position()
    for index, message in ipairs(messages) do
      if message:find(text, 1, true) then
        return index
      end
    end
  end
  M.expect(function() return position() and text end, text)
  messages = vim.list_slice(messages, position() + 1)
end

function M.messages()
  return messages
end

function M.lines()
  return vim.api.nvim_buf_get_lines(0, 0, -1, false)
end

function M.shows(text)
  M.expect(function()
    local all = table.concat(M.lines(), "\n")
    return all:find(text, 1, true) and text or all
  end, text)
end

function M.name(buf)
  return (vim.api.nvim_buf_get_name(buf or 0):gsub("^" .. vim.pesc(M.root) .. "/", ""))
end

--- The buffer, line and byte column of the cursor.
function M.place()
  return { M.name(), vim.fn.line("."), vim.fn.col(".") }
end

function M.edit(file, line, column)
  vim.cmd("edit " .. vim.fn.fnameescape(file))
  vim.fn.cursor(line or 1, column or 1)
end

function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "mx", false)
end

--- Answers the next input prompt, which must be this one.
function M.answer(prompt, text)
  vim.ui.input = function(options, on_text)
    M.equal(options.prompt, prompt)
    on_text(text)
  end
end

--- Answers the next selections with the items that have these labels.
function M.choose(...)
  local wanted = { ... }
  vim.ui.select = function(items, options, on_choice)
    local label = table.remove(wanted, 1)
    on_choice(assert(vim.iter(items):find(function(item)
      return (options.format_item or tostring)(item) == label
    end), label))
  end
end

function M.write(file, lines)
  vim.fn.mkdir(vim.fs.dirname(file), "p")
  vim.fn.writefile(lines, file)
end

--- Puts the cursor on the first line that holds the text, and presses the keys there.
function M.press_on(text, keys)
  M.shows(text)
  for number, line in ipairs(M.lines()) do
    local column = line:find(text, 1, true)
    if column then
      vim.fn.cursor(number, column)
      return M.press(keys)
    end
  end
end

function M.statusline()
  return vim.api.nvim_eval_statusline("%{%v:lua.require'ragnav'.statusline()%}", {}).str
end

function M.fresh()
  M.expect(M.statusline, "RagNav: Graph (index FRESH)")
end

function M.client(buf)
  return vim.lsp.get_clients({ name = "ragnav", bufnr = buf or 0 })[1]
end

return M
