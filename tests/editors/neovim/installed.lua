local t = require("driver")

t.equal(t.name(), "shop/tax.py")
t.fresh()
vim.cmd("help ragnav-options")
t.shows("*ragnav.txt*")
