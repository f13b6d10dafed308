--- `vim.g.ragnav` over the defaults. It is read on each use, so it may be set at any time.
local M = {}

local function filetypes()
  local plugin = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")
  local languages = vim.json.decode(table.concat(vim.fn.readfile(plugin .. "/languages.json")))
  return vim.iter(languages):map(function(language) return language.neovim end):flatten():totable()
end

local DEFAULTS = {
  cmd = { "ragnav-lsp" },
  filetypes = filetypes(),
  features = {},
  settings = {},
  limit = 200,
}

local function is_strings(value)
  return vim.islist(value) and vim.iter(value):all(function(item)
    return type(item) == "string"
  end)
end

local function is_map(value)
  return type(value) == "table" and value[1] == nil
end

local RULES = {
  cmd = {
    "a list of strings that starts with the program",
    function(value)
      return is_strings(value) and #value > 0
    end,
  },
  filetypes = { "a list of strings", is_strings },
  features = {
    "a table of true or false by feature",
    function(value)
      return is_map(value) and vim.iter(pairs(value)):all(function(_, on)
        return type(on) == "boolean"
      end)
    end,
  },
  settings = { "a table of the server's settings", is_map },
  limit = {
    "a whole number from 1",
    function(value)
      return type(value) == "number" and value >= 1 and value % 1 == 0
    end,
  },
}

--- The options in force, and a sentence for each one that was left out.
function M.get()
  local options, problems = vim.deepcopy(DEFAULTS), {}
  local given = vim.g.ragnav or {}
  if not is_map(given) then
    return options, { "vim.g.ragnav must be a table of options." }
  end
  for name, value in vim.spairs(given) do
    local rule = RULES[name]
    if not rule then
      table.insert(problems, ("vim.g.ragnav.%s is not an option."):format(name))
    elseif rule[2](value) then
      options[name] = value
    else
      table.insert(problems, ("vim.g.ragnav.%s must be %s."):format(name, rule[1]))
    end
  end
  return options, problems
end

--- Whether the server should be attached to the buffer.
function M.covers(buf)
  return vim.api.nvim_buf_is_loaded(buf)
    and vim.list_contains(M.get().filetypes, vim.bo[buf].filetype)
    and require("ragnav.roots").file(buf) ~= nil
end

return M
