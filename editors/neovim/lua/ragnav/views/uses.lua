--- Where-used in the quickfix list, under a heading for each file.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local target = require("ragnav.target")
local text = require("ragnav.ui.text")

local M = {}

local FILTERS = { "imports", "tests", "possible" }
local ROLES_BUT_IMPORT = { "call", "read", "write", "inherit", "type", "string", "link" }

local ask = server.latest()
--- The question behind each of our quickfix lists, by its id.
local queries = {}

local function title(query, result)
  local count = result.truncated and ("first %d of %d"):format(#result.items, result.total)
    or result.total
  local parts = { ("Uses of %s: %s"):format(result.symbol, count) }
  if #gaps.of(result) > 0 then
    table.insert(parts, "there may be more")
  end
  for _, filter in ipairs(FILTERS) do
    if query.hidden[filter] then
      table.insert(parts, "no " .. filter)
    end
  end
  table.insert(parts, text.origin(result))
  return text.line(table.concat(parts, ", "))
end

local function entry(result, use)
  local notes = { use.role }
  if use.certainty == "possible" then
    table.insert(notes, "possible")
  end
  if #result.definitions > 1 then
    table.insert(notes, use.symbol)
  end
  return {
    filename = roots.join(result.root, use.file),
    lnum = use.line,
    col = text.offset(use.text, use.column) + 1,
    text = text.line(("%s  [%s]"):format(vim.trim(use.text), table.concat(notes, ", "))),
  }
end

local function entries(result)
  local list = {}
  for _, uses in ipairs(text.by_file(result.items)) do
    table.insert(list, { valid = 0, text = text.line(("%s (%d)"):format(uses[1].file, #uses)) })
    vim.list_extend(list, vim.tbl_map(function(use) return entry(result, use) end, uses))
  end
  if result.truncated then
    local note = "… cut short, with %d left out. :RagNav more shows them."
    table.insert(list, { valid = 0, text = note:format(result.total - #result.items) })
  end
  for _, line in ipairs(gaps.lines(gaps.of(result))) do
    table.insert(list, { valid = 0, text = line.text })
  end
  return list
end

--- The bars keep the quickfix window's own colours for line numbers and code.
local function lines(info)
  local items = vim.fn.getqflist({ id = info.id, items = true }).items
  return vim.tbl_map(function(item)
    return item.valid == 1 and ("|%5d| %s"):format(item.lnum, item.text) or item.text
  end, vim.list_slice(items, info.start_idx, info.end_idx))
end

local function list(query, replaced)
  local arguments = {
    limit = query.limit,
    roles = query.hidden.imports and ROLES_BUT_IMPORT or nil,
    tests = not query.hidden.tests,
    possible = not query.hidden.possible,
  }
  target.ask(query.target, ask, "whereUsed", arguments, function(result)
    query.total = result.total
    vim.fn.setqflist({}, replaced and "r" or " ", {
      id = replaced,
      title = title(query, result),
      items = entries(result),
      quickfixtextfunc = lines,
    })
    queries[vim.fn.getqflist({ id = replaced or 0 }).id] = query
    panel.close()
    vim.cmd("botright copen")
    vim.bo.modeline = false
    vim.b.ragnav_root = query.target.root
  end)
end

local function amend(change)
  local shown = vim.fn.getqflist({ id = 0 })
  local query = queries[shown.id]
  if not query then
    return say.warn("The quickfix list is not from :RagNav uses.")
  end
  change(query)
  list(query, shown.id)
end

function M.ask(typed, flags)
  local hidden = {}
  for _, filter in ipairs(FILTERS) do
    hidden[filter] = flags["no-" .. filter] == true
  end
  target.choose(typed, function(chosen)
    list({ target = chosen, hidden = hidden, limit = config.get().limit })
  end)
end

function M.toggle(filter)
  if not vim.list_contains(FILTERS, filter) then
    return say.error("filter takes one of " .. table.concat(FILTERS, ", ") .. ".")
  end
  amend(function(query)
    query.hidden[filter] = not query.hidden[filter]
  end)
end

function M.more()
  amend(function(query)
    query.limit = math.max(query.limit, query.total)
  end)
end

return M
