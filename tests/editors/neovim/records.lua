local t = require("driver")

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
t.told("Proposed the decision “Round to 1% | never")
t.answer("New learning about the repository: ", "Tills drift.")
vim.cmd("RagNav learning --repo")
t.told("Proposed the learning “Tills drift.”")
t.equal(record("Tills drift."), { "status: proposed", "scope: palace" })

t.choose('decision about shop/tax.py: Round to 1% | never "down".', "Approve")
vim.cmd("RagNav proposals")
t.told("Approved the decision")
t.shows("# Proposed decision about shop/tax.py")
t.equal(
  record('Round to 1% | never "down".'),
  { "status: approved", "scope: file", "scope_path: shop/tax.py" }
)

t.choose("Edit")
vim.cmd("RagNav review")
t.shows("kind: learning")

t.choose("learning about the repository: Tills drift.", "Reject")
t.press("<Plug>(ragnav-proposals)")
t.told("Rejected the learning")
t.equal(record("Tills drift."), { "status: rejected", "scope: palace" })

-- A record's buffer that is left open does not hide its verdict.
t.edit("shop/tax.py")
vim.cmd("RagNav decision The tax rate is whole.")
t.told("Proposed the decision")
t.choose("Edit")
vim.cmd("RagNav review")
t.shows("The tax rate is whole.")
t.choose("Approve")
vim.cmd("RagNav review")
t.told("Approved the decision")
vim.cmd("RagNav route tax rate")
t.shows(". decision: The tax rate is whole.")

vim.cmd("RagNav records")
t.shows("## The tax rate is whole.")
t.equal(vim.fn.search("Tills drift", "n"), 0)
t.press_on("shop/tax.py", "<CR>")
t.equal(t.name(), "shop/tax.py")
