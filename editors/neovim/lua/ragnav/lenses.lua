--- Shows the server's code lenses, and points their commands, which only return data, at our views.
local sharing = require("ragnav.sharing")

local M = {}

M.commands = {
  ["ragnav.records"] = function(command, context)
    local root = require("ragnav.roots").of(context.bufnr)
    require("ragnav.views.records").show(root, command.arguments[1].path)
  end,
  ["ragnav.whereUsed"] = function(command, context)
    local position = command.arguments[1].position
    local line = vim.api.nvim_buf_get_lines(context.bufnr, position.line, position.line + 1, false)[1]
    local byte = vim.str_byteindex(line or "", "utf-16", position.character, false)
    vim.api.nvim_win_set_cursor(0, { position.line + 1, byte })
    require("ragnav.views.uses").ask("", {})
  end,
}

function M.attach(client, buf)
  if sharing.withheld("codeLens", buf) then
    return
  elseif vim.lsp.codelens.enable then
    return vim.lsp.codelens.enable(true, { bufnr = buf })
  end
  -- Neovim 0.11 shows lenses only when it is told to.
  local function refresh()
    if not client:is_stopped() then
      vim.lsp.codelens.refresh({ bufnr = buf })
    end
  end
  vim.api.nvim_create_autocmd({ "BufEnter", "BufWritePost" }, { buffer = buf, callback = refresh })
  refresh()
end

return M
