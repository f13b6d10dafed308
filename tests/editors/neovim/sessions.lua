local t = require("driver")

t.edit("README.md")
if vim.env.SESSION == "first" then
  vim.cmd("RagNav route tax rate")
  t.press_on(". shop/tax.py:1", "<CR>")
  t.expect(t.name, "shop/tax.py")
  return vim.cmd.wshada()
end

vim.cmd("RagNav stops")
t.shows("Route: tax rate")
assert(vim.fn.getline("."):find("^▶ %d%. shop/tax.py:1"), vim.fn.getline("."))
vim.cmd("RagNav clear")
t.equal(vim.fn.winnr("$"), 1)
vim.cmd("RagNav next")
t.told("There is no route yet")
