--- The window at the bottom that shows one view at a time.
---
--- A view has a `name`, a `root`, `keys` and `rows()`. A row is a list of `{ text, highlight }`
--- with an optional `item`. A key is `{ lhs, label, action }`, and its action is given the item
--- under the cursor.
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local api = vim.api
local M = {}

local NAMESPACE = api.nvim_create_namespace("ragnav")
local OPTIONS = {
  breakindent = true,
  colorcolumn = "",
  cursorline = true,
  foldenable = false,
  linebreak = true,
  list = false,
  number = false,
  relativenumber = false,
  signcolumn = "no",
  spell = false,
  winfixheight = true,
}

local function panel_window()
  return vim.iter(api.nvim_tabpage_list_wins(0)):find(function(win)
    return vim.bo[api.nvim_win_get_buf(win)].filetype == "ragnav"
  end)
end

local function fit(win)
  -- Alone in its column, a shorter window would make the command line taller.
  if api.nvim_win_get_position(win)[1] > 1 then
    local wanted = api.nvim_win_text_height(win, {}).all
    api.nvim_win_set_height(win, math.max(3, math.min(wanted, math.floor(vim.o.lines * 0.45))))
  end
end

--- Draws the view's rows again, whether or not it is on screen.
function M.draw(view)
  local rows, lines, marks = view.rows(), {}, {}
  for number, row in ipairs(rows) do
    local line = ""
    for _, chunk in ipairs(row) do
      if chunk[2] then
        local mark = { end_col = #line + #chunk[1], hl_group = chunk[2] }
        table.insert(marks, { number - 1, #line, mark })
      end
      line = line .. text.line(chunk[1])
    end
    lines[number] = line
  end
  view.drawn, view.buf = rows, window.scratch(view.name, "ragnav", view.root, lines)
  api.nvim_buf_clear_namespace(view.buf, NAMESPACE, 0, -1)
  for _, mark in ipairs(marks) do
    api.nvim_buf_set_extmark(view.buf, NAMESPACE, unpack(mark))
  end
end

--- Draws the view, and makes room for rows that it has gained.
function M.grow(view)
  M.draw(view)
  vim.tbl_map(fit, vim.fn.win_findbuf(view.buf))
end

--- Puts the cursor on the item's first row, without taking the focus.
function M.point(view, item)
  for number, row in ipairs(view.drawn) do
    if row.item == item then
      for _, win in ipairs(vim.fn.win_findbuf(view.buf)) do
        api.nvim_win_set_cursor(win, { number, 0 })
      end
      return
    end
  end
end

function M.close()
  local win = panel_window()
  -- The last window cannot be closed.
  if win and not pcall(api.nvim_win_close, win, false) then
    api.nvim_win_call(win, vim.cmd.enew)
  end
end

function M.open(view)
  M.draw(view)
  local hints = {}
  for _, key in ipairs(view.keys) do
    table.insert(hints, key[1] .. " " .. key[2])
    vim.keymap.set("n", key[1], function()
      key[3](view.drawn[vim.fn.line(".")].item)
    end, { buffer = view.buf, nowait = true, desc = key[2] })
  end
  vim.keymap.set("n", "q", M.close, { buffer = view.buf, nowait = true, desc = "close" })

  local win = panel_window() or api.nvim_open_win(view.buf, false, { split = "below", win = -1 })
  api.nvim_win_set_buf(win, view.buf)
  api.nvim_set_current_win(win)
  for name, value in pairs(OPTIONS) do
    vim.wo[win][0][name] = value
  end
  vim.wo[win][0].wrap = view.wrap == true
  vim.wo[win][0].statusline = (" %s%%=%%<%s  q close "):format(view.name, table.concat(hints, "  "))
  api.nvim_win_set_cursor(win, { 1, 0 })
  fit(win)
end

return M
