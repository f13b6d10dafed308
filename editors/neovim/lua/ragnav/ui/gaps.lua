--- What an answer could not see, as lines of text or as rows of the panel.
local text = require("ragnav.ui.text")

local M = {}

local MAX_FILES = 10

--- The result's gaps. An older server sends none.
function M.of(result)
  return result.gaps or {}
end

--- Each gap's message, then its files. A line that names a file has it as `file`.
function M.lines(gaps)
  local lines = {}
  for _, gap in ipairs(gaps) do
    table.insert(lines, { text = text.line("Not seen: " .. gap.message) })
    for _, file in ipairs(vim.list_slice(gap.files, 1, MAX_FILES)) do
      table.insert(lines, { text = text.line("  " .. file), file = file })
    end
    if #gap.files > MAX_FILES then
      table.insert(lines, { text = ("  and %d more"):format(#gap.files - MAX_FILES) })
    end
  end
  return lines
end

--- The same lines for the panel. `item_for` turns a file's first line into its row's item.
function M.rows(gaps, item_for)
  return vim.tbl_map(function(line)
    local item = line.file and item_for({ file = line.file, line = 1, column = 1 })
    return { item = item, { line.text, line.file and "RagNavPath" or "RagNavWarning" } }
  end, M.lines(gaps))
end

return M
