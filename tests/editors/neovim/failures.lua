local t = require("driver")

vim.g.ragnav = { cmd = { t.root .. "/absent" }, limit = "many" }
t.edit("shop/tax.py")
t.edit("shop/till.py")
t.told("vim.g.ragnav.limit must be a whole number from 1.")
t.told("/absent. Run `pipx install .` in a clone of ragnav-lsp, or give its path")
t.equal(t.messages(), {})
t.equal(t.statusline(), "RagNav: not installed")
vim.cmd("checkhealth ragnav")
t.shows("ERROR Cannot find the program")
vim.cmd("tabclose")

vim.g.ragnav = { cmd = { "ragnav-lsp", "--no-such-flag" } }
vim.cmd("RagNav uses rate")
t.told("The server stopped with exit code 2. See why with :RagNav log")

vim.g.ragnav = { cmd = { "sh", "-c", "echo $$ > .git/pid; exec ragnav-lsp" } }
vim.cmd("RagNav restart")
t.fresh()
t.equal(vim.tbl_count(t.client().attached_buffers), 2)

vim.uv.kill(tonumber(vim.fn.readfile(".git/pid")[1]), "sigkill")
t.told("The server stopped with signal 9.")
t.equal(t.statusline(), "RagNav: stopped")
vim.cmd("RagNav status")
t.shows("start it again with :RagNav restart")
t.press("r")
t.fresh()

vim.cmd("RagNav uses absent.py:1:1")
t.told("absent.py is not a file of this project.")
