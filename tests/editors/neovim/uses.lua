local t = require("driver")

local function title()
  return vim.fn.getqflist({ title = true }).title
end

t.edit("shop/tax.py", 1, 5)
t.fresh()
vim.cmd("RagNav more")
t.told("The quickfix list is not from :RagNav uses.")

t.press("<Plug>(ragnav-uses)")
t.expect(t.lines, {
  "shop/till.py (3)",
  "|    1| from shop.tax import rate  [import]",
  "|    6| return net * rate() + rate()  [call]",
  "|    6| return net * rate() + rate()  [call]",
  "shop/é %#|$HOME.py (1)",
  '|    3| label = "é😀", tax.rate()  [call]',
  "tests/test_tax.py (2)",
  "|    1| from shop.tax import rate  [import]",
  "|    5| assert rate()  [call]",
})
t.equal(title(), "Uses of rate: 6, Graph (index FRESH)")
t.press("4G<CR>")
t.equal(t.place(), { "shop/till.py", 6, 31 })
vim.cmd("cnext")
t.equal(t.place(), { "shop/é %#|$HOME.py", 3, 23 })

vim.cmd("RagNav uses --no-imports --no-tests")
t.expect(title, "Uses of rate: 3, no imports, no tests, Graph (index FRESH)")
vim.cmd("RagNav filter tests")
t.expect(title, "Uses of rate: 4, no imports, Graph (index FRESH)")
vim.cmd("RagNav filter imports")
t.expect(title, "Uses of rate: 6, Graph (index FRESH)")
t.equal(vim.fn.getqflist({ nr = "$" }).nr, 2)

vim.cmd("RagNav uses Till.grand_total")
t.shows("|   14| return thing.grand_total(1)  [call, possible]")
vim.cmd("RagNav filter possible")
t.expect(t.lines, { "shop/till.py (1)", "|   10| return till.grand_total(5)  [call]" })

vim.g.ragnav = { limit = 2 }
vim.cmd("RagNav uses rate")
t.expect(title, "Uses of rate: first 2 of 6, Graph (index FRESH)")
t.shows("… cut short, with 4 left out.")
vim.cmd("RagNav more")
t.expect(title, "Uses of rate: 6, Graph (index FRESH)")

vim.g.ragnav = nil
vim.cmd("cclose")
t.edit("shop/tax.py")
vim.fn.append("$", "unsaved = rate()")
vim.cmd("RagNav uses rate")
t.shows("|    4| unsaved = rate()  [call]")
