local t = require("driver")

local function in_till(change)
  vim.api.nvim_buf_call(vim.fn.bufnr("shop/till.py"), change)
end

t.edit("shop/till.py", 9, 5)
t.fresh()
vim.cmd("RagNav uses")
t.expect(function() return vim.bo.filetype end, "qf")
vim.cmd("cclose")
vim.cmd("RagNav callees")
t.shows("▸ Till.grand_total  shop/till.py:10")

-- The neighbour comes to lie exactly where the symbol was.
in_till(function() vim.fn.append(8, { "def neighbour(): ...", "", "", "", "", "", "" }) end)
t.press_on("▸ Till.grand_total", "<CR>")
t.equal(t.place(), { "shop/till.py", 17, 17 })
t.press("<C-w>p")
t.press_on("▸ Till.grand_total", "o")
t.shows("▸ tax.rate")
t.press("O")
t.equal(vim.fn.search("tax.rate", "n"), 0)
t.press("s")
t.shows("▾ shop.till.checkout  shop/till.py:16")
vim.cmd("RagNav filter tests")
t.expect(function() return vim.fn.getqflist({ title = true }).title:match("^Uses of (%w+): 0, no tests") end, "checkout")
vim.cmd("cclose")

vim.cmd.buffer("shop/till.py")
vim.fn.cursor(16, 5)
vim.cmd("RagNav callers")
t.shows("Callers of checkout")
in_till(function() vim.cmd("16s/checkout/settle/ | silent saveas shop/counter.py") end)
vim.fn.delete("shop/till.py")
t.press("s")
t.shows("▾ shop.counter.settle  shop/counter.py:16")
t.press("q")

-- A hidden buffer does not stand for a file that has changed since.
t.edit("tests/test_tax.py")
t.edit("shop/tax.py")
t.write("tests/test_tax.py", { "from shop.tax import rate", "rewritten = rate()" })
vim.cmd("RagNav uses rate")
t.shows("rewritten = rate()")

local symbols = t.client(vim.fn.bufnr("shop/tax.py")):request_sync("workspace/symbol", { query = "Till.grand_total" }, 60000)
t.equal(#symbols.result, 1)
