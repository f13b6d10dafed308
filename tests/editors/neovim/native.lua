local t = require("driver")

local METHODS = {
  "textDocument/references",
  "textDocument/definition",
  "textDocument/implementation",
  "textDocument/documentSymbol",
  "textDocument/documentHighlight",
  "textDocument/prepareCallHierarchy",
  "workspace/symbol",
}

local decision = { "Tills never round.", "--scope=file", "--scope-path=shop/till.py", "--direct" }
t.equal(vim.system({ "ragnav-lsp", "store", unpack(decision) }):wait().code, 0)

local function answering(method, buf)
  local names = vim.tbl_map(function(client)
    return client.name
  end, vim.lsp.get_clients({ bufnr = buf or 0, method = method }))
  table.sort(names)
  return names
end

local function listed(request)
  local found
  request({
    on_list = function(list)
      found = vim.tbl_map(function(item)
        return ("%s:%d:%d"):format(vim.fs.basename(item.filename), item.lnum, item.col)
      end, list.items)
      table.sort(found)
    end,
  })
  t.expect(function() return found ~= nil end, true)
  return found
end

local function references(options)
  vim.lsp.buf.references({ includeDeclaration = true }, options)
end

local function check_answers_come_once_from(name)
  for _, method in ipairs(METHODS) do
    t.expect(function() return answering(method) end, { name })
  end
  -- basedpyright has no type hierarchy, so ours stays on beside it.
  t.equal(answering("textDocument/prepareTypeHierarchy"), { "ragnav" })
  vim.fn.cursor(10, 17)
  t.equal(listed(vim.lsp.buf.definition), { "till.py:5:9" })
  vim.fn.cursor(18, 12)
  t.equal(listed(references), { "till.py:17:5", "till.py:18:12" })
  t.expect(function()
    local position = vim.lsp.util.make_position_params(0, "utf-16")
    local hovers = vim.lsp.buf_request_sync(0, "textDocument/hover", position, 30000)
    local shown = vim.tbl_map(function(hover) return vim.tbl_get(hover, "result", "contents") end, hovers)
    return vim.tbl_map(function(text)
      return (select(2, vim.inspect(shown):gsub(text, "")))
    end, { "def again", "Tills never round" })
  end, { 1, 1 })
  local outlines = vim.lsp.buf_request_sync(0, "textDocument/documentSymbol", {
    textDocument = vim.lsp.util.make_text_document_params(),
  }, 30000)
  t.equal(vim.tbl_count(outlines), 1)

  vim.ui.select = function()
    error("two servers offered a call hierarchy")
  end
  vim.fn.setqflist({}, "f")
  vim.lsp.buf.incoming_calls()
  t.expect(function()
    return vim.tbl_map(function(item) return item.lnum end, vim.fn.getqflist())
  end, { 18 })
  vim.cmd("cclose")
end

local function start_native()
  local cmd = { vim.env.BASEDPYRIGHT, "--stdio" }
  local id = vim.lsp.start({ name = "basedpyright", cmd = cmd, root_dir = t.root })
  return vim.lsp.get_client_by_id(id)
end

local native
if vim.env.FIRST == "ragnav" then
  t.edit("shop/till.py")
  t.fresh()
  check_answers_come_once_from("ragnav")
  native = start_native()
else
  vim.g.ragnav = { filetypes = {} }
  t.edit("shop/till.py")
  native = start_native()
  t.expect(answering, { "basedpyright" })
  vim.g.ragnav = nil
  vim.cmd("RagNav restart")
  t.fresh()
end
t.expect(answering, { "basedpyright", "ragnav" })
check_answers_come_once_from("basedpyright")

local other = vim.fn.bufadd("shop/tax.py")
vim.fn.bufload(other)
t.equal(answering("textDocument/references", other), { "ragnav" })

vim.cmd("RagNav uses")
t.shows("|   18| return again()  [call]")
vim.cmd("cclose | checkhealth ragnav")
t.shows("python: references is left to basedpyright")
vim.cmd("tabclose")

vim.g.ragnav = { features = { references = true, definition = false } }
t.equal(#listed(references), 4)
t.equal(answering("textDocument/definition", other), {})
vim.g.ragnav = nil

native:stop()
check_answers_come_once_from("ragnav")
