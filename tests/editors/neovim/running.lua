local t = require("driver")

t.write("tests/test_more.py", { "from shop.tax import rate", "def test_a(): assert rate() == 3", "def test_b(): test_a()" })
vim.system({ "git", "add", "tests" }):wait()
vim.system({ "git", "commit", "--message", "more" }):wait()
t.edit("shop/tax.py")
vim.fn.setline(3, "    return 3")
vim.cmd("RagNav impact")
t.shows("Tests (3)")
local panel = vim.api.nvim_get_current_win()

t.press("c")
t.told("Copied the test command.")
t.equal(vim.fn.getreg('"'), "python -m pytest tests/test_more.py::test_a tests/test_tax.py::test_it tests/test_more.py::test_b")
t.press("C")
t.told("Copied the report.")
assert(vim.fn.getreg('"'):find("%*%*Changed%*%*.*rate"), vim.fn.getreg('"'))

t.choose("Save and run")
t.press("T")
t.shows("3 passed")
t.equal(vim.bo.buftype, "terminal")

vim.api.nvim_set_current_win(panel)
t.press_on("▸ tests/test_more.py", "<CR>")
-- `test_b` calls it, and is not run.
t.press_on("test_a", "t")
t.shows("1 passed")

vim.api.nvim_set_current_win(panel)
t.press_on("▾ tests/test_more.py", "t")
t.shows("2 passed")

vim.cmd("RagNav test")
t.shows("3 passed")
