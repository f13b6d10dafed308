local t = require("driver")

local function decorations()
  vim.cmd("redraw!")
  return vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true }))
end

local function run_lens(title, line)
  t.expect(function() return decorations():find(title, 1, true) and title or decorations() end, title)
  vim.fn.cursor(line, 1)
  vim.lsp.codelens.run()
end

t.write("shop/web.py", { "from flask import Flask", "app = Flask(__name__)", '@app.post("/bills")', "def bill(): ..." })
t.edit("shop/tax.py")
vim.cmd("RagNav decision Rates are whole.")
t.told("Proposed")
t.choose("Approve")
vim.cmd("RagNav review")
t.told("Approved")

t.edit("shop/tax.py")
run_lens("Decision: Rates are whole.", 1)
t.shows("# Decisions and learnings on shop/tax.py")

t.edit("shop/web.py")
run_lens("POST /bills", 4)
t.expect(function() return vim.fn.getqflist({ title = true }).title:match("^Uses of bill") end, "Uses of bill")
vim.cmd("cclose")

t.edit("shop/till.py", 6, 22)
vim.lsp.buf.document_highlight()
t.expect(function() return select(2, decorations():gsub("LspReference", "")) end, 3)
vim.lsp.buf.hover()
t.expect(function() return vim.b.lsp_floating_preview ~= nil end, true)
vim.api.nvim_set_current_win(vim.b.lsp_floating_preview)
for _, text in ipairs({ "def rate()", "The tax rate.", "Rates are whole." }) do
  t.shows(text)
end
