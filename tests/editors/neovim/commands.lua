local t = require("driver")

local function complete(line)
  return vim.fn.getcompletion(line, "cmdline")
end

t.equal(complete("RagNav r"), { "rebuild", "records", "restart", "review", "route" })
t.equal(complete("RagNav filter "), { "imports", "tests", "possible" })
t.equal(complete("RagNav uses --no-imports --no-t"), { "--no-tests" })
t.equal(complete("RagNav log "), {})

local help = table.concat(vim.fn.readfile(vim.env.PLUGIN .. "/doc/ragnav.txt"), "\n")
for _, name in ipairs(complete("RagNav ")) do
  assert(help:find("\n:RagNav %[?" .. name), name .. " has no help")
  local mapped = vim.fn.maparg(("<Plug>(ragnav-%s)"):format(name), "n") ~= ""
  t.equal({ name, mapped }, { name, name ~= "filter" and name ~= "more" })
end

vim.cmd("RagNav rout")
t.told("There is no rout. There are callees, callers,")
vim.cmd("RagNav next 2")
t.told("next takes no arguments.")
vim.cmd("RagNav filter")
t.told("filter takes one of imports, tests, possible.")
t.equal(vim.lsp.get_clients({ _uninitialized = true }), {})
