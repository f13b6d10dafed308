local t = require("driver")

local seen = {}
vim.api.nvim_create_autocmd("User", {
  pattern = "RagNavStatus",
  callback = function()
    seen[t.statusline()] = true
  end,
})

t.equal(t.statusline(), "")
vim.g.ragnav = { settings = { autoIndex = false } }
t.edit("shop/tax.py")
t.expect(t.statusline, "RagNav: Live scan (index UNKNOWN): complete, but slower")
local first = t.client()

vim.cmd("RagNav")
t.shows("Live scan (index UNKNOWN): complete, but slower  " .. t.root)
t.equal(t.lines()[2], require("ragnav").status().reason)
t.press("b")
t.told("Graph (index FRESH). Parsed")
t.shows("Graph (index FRESH)")
t.shows("5 files, 0 changed")
assert(seen["RagNav: indexing"], vim.inspect(seen))

vim.fn.writefile({ "new = 1" }, "shop/new.py")
vim.system({ "git", "add", "shop" }):wait()
vim.system({ "git", "commit", "--message", "more" }):wait()
t.expect(t.statusline, "RagNav: Live scan (index STALE): complete, but slower")

vim.g.ragnav = nil
t.press("r")
t.fresh()
t.expect(function()
  return table.concat(vim.fn.readfile(vim.lsp.log.get_filename())):match("Indexed")
end, "Indexed")
t.press("L")
t.equal(t.name(), vim.lsp.log.get_filename())
t.shows("Indexed " .. t.root)
vim.cmd("tabclose")
t.press("q")
t.expect(function() return #vim.lsp.get_clients({ name = "ragnav" }) end, 1)
assert(t.client().id ~= first.id)
t.equal(t.messages(), {})

vim.cmd("checkhealth ragnav")
t.shows("OK ragnav-lsp ")
t.shows("OK Graph (index FRESH): ")
