--- The symbol that a question is about: one that was typed, or the one under the cursor.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")

local M = {}

--- Calls back with the root and the arguments that name the symbol. Asks for one if need be.
function M.choose(typed, on_target)
  local root = roots.of(0)
  if typed ~= "" then
    return on_target(root, { symbol = typed })
  elseif not config.covers(0) then
    return say.prompt("Symbol: ", "", function(symbol)
      on_target(root, { symbol = symbol })
    end)
  end
  local here = vim.lsp.util.make_position_params(0, "utf-16")
  on_target(root, { uri = here.textDocument.uri, position = here.position })
end

--- Whether the result's target named anything. If not, says so.
function M.is_defined(result)
  if #result.definitions > 0 or #result.items > 0 then
    return true
  end
  local near = table.concat(result.suggestions, ", ")
  local not_seen = vim.tbl_map(function(line)
    return " " .. vim.trim(line.text)
  end, gaps.lines(gaps.of(result)))
  say.warn(
    ("No definition found for %s."):format(result.symbol)
      .. (near ~= "" and (" Did you mean %s?"):format(near) or "")
      .. table.concat(not_seen)
  )
  return false
end

return M
