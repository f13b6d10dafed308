local t = require("driver")

t.edit("shop/tax.py", 1, 5)
t.fresh()
t.press("<Plug>(ragnav-callers)")
t.expect(t.name, "ragnav://lineage")
t.equal(vim.list_slice(t.lines(), 1, 4), {
  "Callers of rate  Graph (index FRESH)",
  "▾ shop.tax.rate  shop/tax.py:1",
  "  ▸ Till.grand_total  shop/till.py:6  return net * rate() + rate()",
  "    also  shop/till.py:6  return net * rate() + rate()",
})
local collapsed = t.lines()

t.press("3Go")
t.shows("\n    ▸ till.checkout  shop/till.py:10  return till.grand_total(5)")
t.shows("\n    ▸ till.guess  shop/till.py:14 (possible)")
t.press("5Go")
t.shows("\n      no callers found")
t.press("3Go")
t.equal(t.lines(), collapsed)

t.press("4G<CR>")
t.equal(t.place(), { "shop/till.py", 6, 31 })
t.press("<C-w>p5G<CR>")
t.equal(t.place(), { "shop/é %#|$HOME.py", 3, 23 })

vim.cmd("RagNav callees checkout")
t.shows("Callees of checkout")
t.press("3Go")
t.shows("\n    ▸ tax.rate  shop/till.py:6")
t.press("s")
t.shows("Callers of checkout")

vim.cmd("RagNav callers again")
t.shows("\n  ↻ till.again  shop/till.py:18")

vim.g.ragnav = { limit = 1 }
t.answer("Symbol: ", "rate")
vim.cmd("RagNav callers")
t.shows("… cut short at 1.")
t.press("G<CR>")
t.expect(t.lines, collapsed)

vim.cmd("RagNav callers chekout")
t.told("No definition found for chekout. Did you mean checkout?")
