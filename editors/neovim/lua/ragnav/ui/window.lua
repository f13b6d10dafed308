--- Shows files and buffers in the window where the user edits.
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local snapshot = require("ragnav.snapshot")
local text = require("ragnav.ui.text")

local api = vim.api
local M = {}

local scratch = {}

--- The one read-only buffer of this name, filled with `lines`.
function M.scratch(name, filetype, root, lines)
  local buf = scratch[name]
  if not (buf and api.nvim_buf_is_loaded(buf)) then
    if buf and api.nvim_buf_is_valid(buf) then
      api.nvim_buf_delete(buf, { force = true })
    end
    buf = api.nvim_create_buf(false, true)
    scratch[name] = buf
    api.nvim_buf_set_name(buf, "ragnav://" .. name)
    vim.bo[buf].modeline = false
    vim.bo[buf].undolevels = -1
    vim.bo[buf].filetype = filetype
  end
  vim.b[buf].ragnav_root = root
  vim.bo[buf].modifiable = true
  api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  vim.bo[buf].modifiable = false
  return buf
end

local function is_for_editing(win)
  local buf = api.nvim_win_get_buf(win)
  return (vim.bo[buf].buftype == "" or buf == scratch.page)
    and api.nvim_win_get_config(win).relative == ""
    and not vim.wo[win].winfixbuf
end

function M.focus_editing()
  local windows = { api.nvim_get_current_win(), vim.fn.win_getid(vim.fn.winnr("#")) }
  local win = vim.iter(vim.list_extend(windows, api.nvim_tabpage_list_wins(0))):find(is_for_editing)
  if win then
    api.nvim_set_current_win(win)
  else
    vim.cmd("topleft new")
    vim.bo.bufhidden = "wipe"
  end
end

--- Says whether the buffer could be shown.
function M.show(buf)
  M.focus_editing()
  vim.cmd("normal! m'")
  local shown, why = pcall(vim.cmd, "hide buffer " .. buf)
  if not shown then
    say.error(why)
  end
  return shown
end

--- Goes to the `file`, `line` and `column` of a result with this `root` URI, wherever they are by now.
function M.jump(root_uri, given)
  local place = not given.snapshot and given or snapshot.locate(given.snapshot, given)
  if not place then
    return say.warn(given.file .. " has been moved or deleted since this answer.")
  end
  local buf = vim.fn.bufadd(vim.fn.fnamemodify(roots.join(root_uri, place.file), ":."))
  vim.bo[buf].buflisted = true
  if M.show(buf) then
    local row = math.min(place.line or 1, api.nvim_buf_line_count(buf))
    local line = api.nvim_buf_get_lines(buf, row - 1, row, false)[1]
    api.nvim_win_set_cursor(0, { row, text.offset(line, place.column or 1) })
    vim.cmd("normal! zvzz")
  end
end

return M
