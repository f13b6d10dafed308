local t = require("driver")

vim.fn.writefile({ "run: [shop.till.checkout, shop.till.Till.grand_total, nightly]" }, "jobs.yml")
t.edit("shop/till.py", 9, 5)
t.fresh()

vim.lsp.buf.references({ includeDeclaration = false })
t.told("No uses found in what was analysed. Not seen: ")

vim.cmd("RagNav uses nightly")
t.told("No definition found for nightly. Not seen: ")

vim.cmd("RagNav uses")
t.shows("Not seen: ")
t.equal(t.lines()[2], "  jobs.yml")
t.equal(vim.fn.getqflist({ title = true }).title, "Uses of checkout: 0, there may be more, Graph (index FRESH)")

vim.cmd("cclose")
vim.cmd("RagNav callers checkout")
t.shows("no callers found in what was analysed\nNot seen: ")
t.press("G<CR>")
t.equal(t.place(), { "jobs.yml", 1, 1 })

-- A gap that comes with a deeper level joins the list.
t.edit("shop/till.py")
vim.cmd("RagNav callers rate")
t.shows("Callers of rate")
t.equal(vim.fn.search("jobs.yml", "n"), 0)
t.press("/grand_total<CR>o")
t.shows("  jobs.yml")

vim.cmd("RagNav impact --symbol checkout")
t.shows("Impact of checkout")
t.press("/^  jobs.yml<CR><CR>")
t.equal(t.place(), { "jobs.yml", 1, 1 })

-- An expansion that is answered after its tree was replaced adds no gaps to the new one.
local server = require("ragnav.server")
local ask, deliver = server.ask, nil
vim.cmd("RagNav callers rate")
t.shows("Callers of rate")
server.ask = function(root, command, arguments, on_result)
  server.ask = ask
  return ask(root, command, arguments, function(result)
    deliver = function() on_result(result) end
  end)
end
t.press("3Go")
t.expect(function() return deliver ~= nil end, true)
vim.cmd("RagNav callers again")
t.shows("Callers of again")
local replaced = t.lines()
deliver()
t.equal(t.lines(), replaced)
