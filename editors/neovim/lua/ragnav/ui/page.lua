--- Shows a page of Markdown, in which <CR> opens the place under the cursor, or the line's first.
--- A folder opens as its overview.
local say = require("ragnav.ui.say")
local window = require("ragnav.ui.window")

local M = {}

--- A link's address and a code span, which is how the server writes a place.
local PATTERNS = { "()%b[]%(<?([^()<>]+)>?%)()", "()`([^`]+)`()" }

local function place_of(root, link)
  local file, line = link:match("^(.-):(%d+)[-:%d]*$")
  file = file or link:gsub("#.*", "")
  local entry = file ~= "" and vim.uv.fs_stat(vim.fs.joinpath(root, file))
  if entry and entry.type ~= "directory" then
    return { file = file, line = tonumber(line or link:match("#L(%d+)$")) }
  elseif entry and not vim.startswith(file, "/") then -- `/api` is the path of a URL
    return { file = file, is_folder = true }
  end
end

local function show_folder(path)
  require("ragnav.views.overview").show(path)
end

local function go_up()
  if (vim.b.ragnav_folder or "") == "" then
    return say.info("There is no overview above this page.")
  end
  show_folder(vim.fs.dirname(vim.b.ragnav_folder))
end

local function follow()
  local root, column, chosen = vim.b.ragnav_root, vim.fn.col("."), nil
  for _, pattern in ipairs(PATTERNS) do
    for first, link, after in vim.api.nvim_get_current_line():gmatch(pattern) do
      local place = place_of(root, link)
      if place and (not chosen or first <= column and column < after) then
        chosen = place
      end
    end
  end
  if not chosen then
    return say.info("This line names no file.")
  elseif chosen.is_folder then
    return show_folder(chosen.file)
  end
  window.jump(vim.uri_from_fname(root), chosen)
end

--- With `options.is_verbatim` no markup is hidden. `options.folder` is that of an overview.
function M.show(root, markdown, options)
  options = options or {}
  local buf = window.scratch("page", "markdown", root, vim.split(vim.trim(markdown), "\r?\n"))
  vim.keymap.set("n", "<CR>", follow, { buffer = buf, desc = "open the place" })
  vim.keymap.set("n", "-", go_up, { buffer = buf, desc = "show the overview of the folder above" })
  vim.b[buf].ragnav_folder = options.folder
  if window.show(buf) then
    vim.api.nvim_win_set_cursor(0, { 1, 0 })
    vim.treesitter.start(buf, "markdown")
    vim.wo[0][0].linebreak = true
    vim.wo[0][0].breakindent = true
    vim.wo[0][0].conceallevel = options.is_verbatim and 0 or 2
  end
end

return M
