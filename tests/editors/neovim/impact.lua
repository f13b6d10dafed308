local t = require("driver")

t.edit("shop/tax.py", 1, 5)
t.fresh()
t.press("<Plug>(ragnav-impact)")
t.shows("No definition has changed.")
t.press("q")

vim.fn.setline(3, "    return 3")
vim.cmd("RagNav impact")
t.shows("Impact of the changes since HEAD  Graph (index FRESH)")
t.shows("  tax.rate  shop/tax.py:1  modified")
t.shows("Tests (1)\n  ▸ tests/test_tax.py (1)\nA static")
t.press_on("▸ tests/", "<CR>")
t.shows("    test_it  → tax.rate")
t.shows("Affected code (5)\n  Till.grand_total")
t.shows("  till.guess  shop/till.py:14 (possible)  call → Till.grand_total → tax.rate")
t.press("/till.checkout<CR><CR>")
t.equal(t.place(), { "shop/till.py", 10, 17 })

-- Undoing the change empties the view, which has stayed open.
t.edit("shop/tax.py")
vim.fn.setline(3, "    return 2")
t.press("<C-w>b")
t.shows("No definition has changed.")
t.press("q")

vim.cmd.buffer("shop/tax.py")
vim.fn.setline(1, "def levy():")
vim.cmd("RagNav impact")
t.shows("Left pointing at a deleted definition (6)")
t.shows("  tax.rate  tests/test_tax.py:5  assert rate()")
t.press("q")

vim.g.ragnav = { limit = 1 }
vim.cmd("RagNav impact --symbol Till.grand_total")
t.shows("… cut short, with 1 left out.")
t.press("/cut short<CR><CR>")
t.shows("Affected code (2)")

vim.cmd("RagNav impact nowhere")
t.told("names no commit")
