--- The subcommands of `:RagNav`. A new view needs a row here and a `<Plug>` map.
local say = require("ragnav.ui.say")

local M = {}

--- Each row has a module and its function, which is given the text and the set of flags.
local COMMANDS = {
  overview = { "views.overview", "show", text = true },
  endpoints = { "views.overview", "endpoints", text = true },
  route = { "views.route", "ask", text = true, flags = { "--here" } },
  next = { "views.route", "next" },
  prev = { "views.route", "prev" },
  stops = { "views.route", "show" },
  clear = { "views.route", "clear" },
  callers = { "views.lineage", "callers", text = true },
  callees = { "views.lineage", "callees", text = true },
  uses = {
    "views.uses",
    "ask",
    text = true,
    flags = { "--no-imports", "--no-tests", "--no-possible" },
  },
  filter = { "views.uses", "toggle", text = true, words = { "imports", "tests", "possible" } },
  more = { "views.uses", "more" },
  impact = { "views.impact", "ask", text = true, flags = { "--symbol" } },
  test = { "views.impact", "test", text = true },
  records = { "views.records", "list", flags = { "--here" }, text = true },
  decision = { "views.records", "decision", text = true, flags = { "--repo" } },
  learning = { "views.records", "learning", text = true, flags = { "--repo" } },
  review = { "views.records", "review" },
  proposals = { "views.records", "proposals" },
  status = { "views.status", "show" },
  rebuild = { "views.status", "rebuild" },
  log = { "views.status", "log" },
  restart = { "server", "restart" },
}

local NAMES = vim.tbl_keys(COMMANDS)
table.sort(NAMES)

local function first_word(text)
  return text:match("^%s*(%S*)%s*(.-)%s*$")
end

function M.run(line)
  local name, text = first_word(line)
  local command = COMMANDS[name == "" and "status" or name]
  if not command then
    return say.error(("There is no %s. There are %s."):format(name, table.concat(NAMES, ", ")))
  elseif text ~= "" and not command.text then
    return say.error(("%s takes no arguments."):format(name))
  end
  -- Anything else that starts with dashes is text: a record may well be about an option.
  local flags = {}
  while vim.list_contains(command.flags or {}, (first_word(text))) do
    local flag
    flag, text = first_word(text)
    flags[flag:sub(3)] = true
  end
  require("ragnav." .. command[1])[command[2]](text, flags)
end

function M.complete(lead, line)
  local name = line:match("Rag%a*%s+(%S+)%s")
  local command = COMMANDS[name] or {}
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, not name and NAMES or command.words or command.flags or {})
end

return M
