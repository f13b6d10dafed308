local t = require("driver")

local outside = vim.fs.dirname(t.root) .. "/loose"
vim.fn.mkdir(outside)
vim.fn.writefile({ "def alone(): ...", "alone()" }, outside .. "/script.py")
vim.cmd.cd(outside)

t.equal(t.statusline(), "")
t.edit(t.root .. "/shop/tax.py")
t.fresh()
local client = t.client()
for _, extension in ipairs(vim.split("ts tsx js jsx go rs java c cpp cs rb php kt lua sh", " ")) do
  t.edit(t.root .. "/new." .. extension)
  t.equal({ extension, t.client() == client }, { extension, true })
end

t.edit(t.root .. "/README.md")
t.equal(t.client(), nil)
vim.cmd("RagNav callers checkout")
t.shows("▾ shop.till.checkout")
vim.cmd("RagNav callers Till.grand_total")
t.shows("▸ till.checkout")
t.press("q")

t.edit("script.py", 1, 5)
vim.cmd("RagNav uses")
t.expect(t.lines, { "script.py (1)", "|    2| alone()  [call]" })
t.press("2G<CR>")
t.equal(t.place(), { outside .. "/script.py", 2, 1 })
t.equal(t.client().root_dir, nil)
vim.cmd("RagNav callers alone")
t.shows("script.py:2")
t.equal(vim.fn.readdir(outside), { "script.py" })
