--- The symbol that a question is about: one that was typed, or the one under the cursor. It stays
--- that symbol when a view asks again after an edit.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local snapshot = require("ragnav.snapshot")

local M = {}

--- The symbol at a place, which has a whole path. `symbol` is its qualified name, if that is known.
function M.at(root, place, symbol)
  return { root = root, place = place, snapshot = snapshot.of(place.file), symbol = symbol }
end

--- Calls back with the target. Asks for a name if need be.
function M.choose(typed, on_target)
  local root = roots.of(0)
  if typed == "" and config.covers(0) then
    local place = { file = roots.file(0), line = vim.fn.line("."), column = vim.fn.charcol(".") }
    return on_target(M.at(root, place))
  end
  say.prompt("Symbol: ", typed, function(symbol)
    on_target({ root = root, symbol = symbol })
  end)
end

local function report_undefined(result)
  local near = table.concat(result.suggestions, ", ")
  local not_seen = vim.tbl_map(function(line)
    return " " .. vim.trim(line.text)
  end, gaps.lines(gaps.of(result)))
  say.warn(
    ("No definition found for %s."):format(result.symbol)
      .. (near ~= "" and (" Did you mean %s?"):format(near) or "")
      .. table.concat(not_seen)
  )
end

local function is_defined(result)
  return #result.definitions > 0 or #(result.items or {}) > 0
end

--- The arguments that name the target by where it is now, or nil if its place is gone.
local function by_position(target)
  local now = target.place and snapshot.locate(target.snapshot, target.place)
  if now and not now.is_deleted then
    return { symbol = ("%s:%d:%d"):format(now.file, now.line, now.column) }
  end
end

--- Asks by position. If that now names another symbol, asks by name. If the name is gone, the
--- symbol was renamed. `ask` is the server's. If nothing is found, this says so.
function M.ask(target, ask, command, options, on_result)
  local function send(named, on_answer)
    ask(target.root, command, vim.tbl_extend("error", named, options), on_answer)
  end
  local function accept(result)
    if not is_defined(result) then
      return report_undefined(result)
    elseif target.place and result.definitions[1] then
      target.symbol = result.definitions[1].symbol
      result.symbol = result.definitions[1].name
    end
    on_result(result)
  end
  local function by_name(renamed)
    send({ symbol = target.symbol }, function(result)
      accept(not is_defined(result) and renamed or result)
    end)
  end
  local position = by_position(target)
  if not position then
    return by_name()
  end
  send(position, function(result)
    local is_same = not target.symbol or vim.iter(result.definitions):any(function(definition)
      return definition.symbol == target.symbol
    end)
    if is_same then
      accept(result)
    else
      by_name(is_defined(result) and result)
    end
  end)
end

return M
