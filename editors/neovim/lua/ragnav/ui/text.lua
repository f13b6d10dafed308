--- Makes text from a repository fit to show.
local M = {}

--- The text on one line. Each control character becomes a space, so byte offsets still hold.
function M.line(text)
  return (text:gsub("[%z\1-\31\127]", " "))
end

--- The byte offset, from 0, of a result's column, which counts characters from 1.
function M.offset(line, column)
  return vim.str_byteindex(M.line(line), "utf-32", column - 1, false)
end

--- Where a result came from, and how fresh the index was at the time.
function M.origin(result)
  local words = result.source == "RAG_GRAPH" and "Graph (index %s)"
    or "Live scan (index %s): complete, but slower"
  return words:format(result.freshness_state)
end

--- The path beside a name says the rest, and a whole name would push it off the screen.
function M.short(symbol)
  return symbol:match("[^:]+::[^:]+$") or symbol:match("[^.]+%.[^.]+$") or symbol
end

--- The items as one list for each file, in the order in which the files first come.
function M.by_file(items)
  local groups, group_of = {}, {}
  for _, item in ipairs(items) do
    if not group_of[item.file] then
      group_of[item.file] = {}
      table.insert(groups, group_of[item.file])
    end
    table.insert(group_of[item.file], item)
  end
  return groups
end

function M.methods(endpoint)
  return #endpoint.methods > 0 and table.concat(endpoint.methods, ",") or "ANY"
end

function M.count(number, noun)
  return ("%d %s%s"):format(number, noun, number == 1 and "" or "s")
end

return M
