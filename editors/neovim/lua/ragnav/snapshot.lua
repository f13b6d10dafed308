--- Keeps an answer's places true while their files are edited, changed on disk or renamed.
---
--- A snapshot holds each file's lines as they were when the answer came, and compares them with
--- today's.
local roots = require("ragnav.roots")

local api = vim.api
local diff = vim.text.diff or vim.diff
local M = {}

local function loaded_buffer(path)
  return vim.iter(api.nvim_list_bufs()):find(function(buf)
    return api.nvim_buf_is_loaded(buf) and roots.file(buf) == path
  end)
end

local function lines_of(path, buf)
  if buf then
    return api.nvim_buf_get_lines(buf, 0, -1, false)
  end
  return vim.fn.filereadable(path) == 1 and vim.fn.readfile(path) or nil
end

--- Where a line has gone, and whether it was deleted. Then it gets the line that took its place.
local function moved(line, before, after)
  local texts = { table.concat(before, "\n") .. "\n", table.concat(after, "\n") .. "\n" }
  local shift = 0
  for _, hunk in ipairs(diff(texts[1], texts[2], { result_type = "indices" })) do
    local old_start, old_count, new_start, new_count = unpack(hunk)
    local offset = line - old_start
    if offset >= 0 and offset < old_count then
      return new_start + math.min(offset, math.max(new_count - 1, 0)), offset >= new_count
    elseif offset > 0 then
      shift = shift + new_count - old_count
    end
  end
  return line + shift, false
end

--- A snapshot of one file, by its whole path.
function M.of(path)
  local buf = loaded_buffer(path)
  return { path = path, buf = buf, lines = lines_of(path, buf) }
end

--- Where `place` is now, with a whole path and `is_deleted`. Nil if the file is gone.
function M.locate(snapshot, place)
  -- A buffer that is given another name keeps its number.
  local is_kept = snapshot.buf and api.nvim_buf_is_loaded(snapshot.buf)
  local buf = is_kept and snapshot.buf or loaded_buffer(snapshot.path)
  local path = buf and roots.file(buf) or snapshot.path
  local after = lines_of(path, buf)
  if after then
    local before, old_line = snapshot.lines or after, place.line or 1
    local line, is_deleted = moved(old_line, before, after)
    local indented = #(after[line] or ""):match("^%s*") - #(before[old_line] or ""):match("^%s*")
    local column = math.max((place.column or 1) + indented, 1)
    return { file = path, line = math.max(line, 1), column = column, is_deleted = is_deleted }
  end
end

--- Gives each place of an answer with this `root` URI the `snapshot` of its file.
function M.attach(root_uri, ...)
  local by_file = {}
  for place in vim.iter({ ... }):flatten() do
    by_file[place.file] = by_file[place.file] or M.of(roots.join(root_uri, place.file))
    place.snapshot = by_file[place.file]
  end
end

return M
