--- How fresh the index is and why, with the ways to fix it.
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local state = require("ragnav.state")
local text = require("ragnav.ui.text")

local M = {}

local view = { name = "status", wrap = true }

function view.rows()
  local failure, status = state.session(view.root).failure, state.status(view.root)
  local summary = state.summary(view.root) or "not running"
  local rows = { { { summary, "RagNavTitle" }, { "  " .. view.root, "RagNavPath" } } }
  if failure then
    table.insert(rows, { { failure.message, "RagNavWarning" } })
  elseif status then
    local counts = ("%s, %d changed"):format(text.count(status.files, "file"), status.changed_files)
    if type(status.last_indexed_at) == "string" then
      counts = counts .. ", indexed at " .. status.last_indexed_at
    end
    vim.list_extend(rows, { { { status.reason } }, { { counts, "RagNavNote" } } })
    for _, skipped in ipairs(status.skipped_files) do
      local line = ("Skipped %s: %s"):format(skipped.file, skipped.reason)
      table.insert(rows, { { line, "RagNavWarning" } })
    end
  end
  return rows
end

function M.rebuild()
  server.ask(roots.of(0), "buildGraph", {}, function(built)
    local files = text.count(built.files, "file")
    say.info(("%s. Parsed %d of %s."):format(text.origin(built), built.parsed_files, files))
  end)
end

--- Neovim keeps what servers write to standard error in its own LSP log.
function M.log()
  local buf = vim.fn.bufadd(vim.lsp.log.get_filename())
  vim.bo[buf].modeline = false
  vim.cmd("tab sbuffer " .. buf)
  vim.cmd("checktime " .. buf)
  vim.cmd("normal! G")
end

view.keys = {
  { "b", "rebuild", M.rebuild },
  { "r", "restart", server.restart },
  { "L", "log", M.log },
}

function M.show()
  local root = roots.of(0)
  view.root = root
  panel.open(view)
  if not state.session(root).failure then
    server.ask(root, "status", {}, function(status)
      -- One that the server announced may say more, such as why the last build failed.
      local statuses = state.session(root).statuses
      statuses[root] = statuses[root] or status
      state.changed()
    end)
  end
end

vim.api.nvim_create_autocmd("User", {
  pattern = "RagNavStatus",
  group = vim.api.nvim_create_augroup("ragnav.status", {}),
  callback = function()
    if view.buf and vim.api.nvim_buf_is_loaded(view.buf) then
      panel.grow(view)
    end
  end,
})

return M
