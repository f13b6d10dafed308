if vim.g.loaded_ragnav then
  return
end
vim.g.loaded_ragnav = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("RagNav needs Neovim 0.11 or later.", vim.log.levels.ERROR)
  return
end

vim.api.nvim_create_user_command("RagNav", function(call)
  require("ragnav.commands").run(call.args)
end, {
  nargs = "*",
  desc = "Routes, lineage, where-used, impact and records",
  complete = function(lead, line, column)
    return require("ragnav.commands").complete(lead, line:sub(1, column))
  end,
})

for name in ([[
  overview endpoints route next prev stops clear callers callees uses impact test
  records decision learning review proposals status rebuild restart log
]]):gmatch("%S+") do
  vim.keymap.set("n", ("<Plug>(ragnav-%s)"):format(name), ("<Cmd>RagNav %s<CR>"):format(name))
end

for group, link in pairs({
  RagNavTitle = "Title",
  RagNavName = "Identifier",
  RagNavPath = "Directory",
  RagNavNote = "Comment",
  RagNavWarning = "DiagnosticWarn",
  RagNavCurrent = "Special",
}) do
  vim.api.nvim_set_hl(0, group, { link = link, default = true })
end

local function attach(buf)
  if require("ragnav.config").covers(buf) then
    require("ragnav.server").attach(buf)
  end
end

vim.api.nvim_create_autocmd({ "FileType", "BufFilePost", "BufWritePost" }, {
  group = vim.api.nvim_create_augroup("ragnav", {}),
  callback = function(event)
    attach(event.buf)
  end,
})

-- A plugin manager may load this file after the first buffers.
vim.tbl_map(attach, vim.api.nvim_list_bufs())
