local t = require("driver")

local function choose(...)
  local wanted = { ... }
  vim.ui.select = function(items, options, on_choice)
    local label = table.remove(wanted, 1)
    on_choice(assert(vim.iter(items):find(function(item)
      return (options.format_item or tostring)(item) == label
    end), label))
  end
end

local function record(content)
  for _, file in ipairs(vim.fn.glob(".palace/records/*.md", true, true)) do
    local lines = vim.fn.readfile(file)
    if vim.list_contains(lines, content) then
      return vim.tbl_filter(function(line)
        return line:find("^status") or line:find("^scope")
      end, lines)
    end
  end
end

t.edit("shop/tax.py")
vim.cmd("RagNav proposals")
t.told("No proposals await a verdict.")

vim.cmd('RagNav decision Round to 1% | never "down".')
t.told("Proposed decision in .palace/records/")
t.answer("New learning about the repository: ", "Tills drift.")
vim.cmd("RagNav learning --repo")
t.told("Proposed learning in .palace/records/")
t.equal(record("Tills drift."), { "status: proposed", "scope: palace" })

choose('decision about shop/tax.py: Round to 1% | never "down".', "Approve")
vim.cmd("RagNav proposals")
t.told("Approved decision")
t.shows("# Proposed decision about shop/tax.py")
t.equal(
  record('Round to 1% | never "down".'),
  { "status: approved", "scope: file", "scope_path: shop/tax.py" }
)

choose("learning about the repository: Tills drift.", "Edit")
vim.cmd("RagNav proposals")
t.shows("kind: learning")

choose("learning about the repository: Tills drift.", "Reject")
t.press("<Plug>(ragnav-proposals)")
t.told("Rejected learning")
t.equal(record("Tills drift."), { "status: rejected", "scope: palace" })
