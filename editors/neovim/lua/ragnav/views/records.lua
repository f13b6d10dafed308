--- Proposing decisions and learnings, giving a verdict on proposals, and listing the approved.
local page = require("ragnav.ui.page")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local last_proposed

local function title(record)
  return (vim.trim(record.content):match("[^\r\n]*"):gsub("^#+%s*", ""))
end

local function report(record)
  local done = record.status:gsub("^%l", string.upper)
  local hint = record.status == "proposed" and " :RagNav review decides on it." or ""
  say.info(("%s the %s “%s”.%s"):format(done, record.kind, vim.fn.strcharpart(title(record), 0, 40), hint))
  if record.message ~= "" then
    say.warn(record.message)
  end
end

for _, kind in ipairs({ "decision", "learning" }) do
  M[kind] = function(given, flags)
    local root, file = roots.of(0), not flags.repo and roots.relative(0) or nil
    say.prompt(("New %s about %s: "):format(kind, file or "the repository"), given, function(typed)
      local scope = file and "file" or "palace"
      local arguments = { content = typed, kind = kind, scope = scope, scopePath = file }
      server.ask(root, "store", arguments, function(record)
        last_proposed = record.id
        report(record)
      end)
    end)
  end
end

local function subject(proposal)
  return proposal.scope == "palace" and "the repository" or proposal.scope_path
end

local function describe(proposal)
  return text.line(("%s about %s: %s"):format(proposal.kind, subject(proposal), title(proposal)))
end

local function judge(root, root_uri, proposal)
  local heading = ("# Proposed %s about %s"):format(proposal.kind, subject(proposal))
  local author = proposal.created_by ~= "" and "\n\nBy " .. proposal.created_by or ""
  page.show(root, text.line(heading) .. "\n\n" .. vim.trim(proposal.content) .. author, { is_verbatim = true })
  vim.cmd.redraw()
  vim.ui.select({ "Approve", "Reject", "Edit" }, { prompt = "Verdict" }, function(verdict)
    if verdict == "Edit" then
      window.jump(root_uri, proposal)
    elseif verdict then
      server.ask(root, verdict:lower(), { id = proposal.id }, report)
    end
  end)
end

local function review(id)
  local root = roots.of(0)
  server.ask(root, "proposals", {}, function(result)
    for _, problem in ipairs(result.problems) do
      say.warn(("%s:%d: %s"):format(problem.file, problem.line, problem.message))
    end
    if #result.items == 0 then
      return say.info("No proposals await a verdict.")
    end
    local wanted = vim.iter(result.items):find(function(proposal) return proposal.id == id end)
    if wanted then
      return judge(root, result.root, wanted)
    end
    vim.ui.select(result.items, { prompt = "Proposals", format_item = describe }, function(proposal)
      if proposal then
        judge(root, result.root, proposal)
      end
    end)
  end)
end

function M.proposals()
  review(nil)
end

function M.review()
  review(last_proposed)
end

--- Shows the approved records: all, or those that bear on `path`.
function M.show(root, path)
  server.ask(root, "records", { path = path }, function(result)
    local blocks = { text.line("# Decisions and learnings" .. (path and " on " .. path or "")) }
    for _, record in ipairs(result.items) do
      local about = record.scope == "file" and ("`%s`"):format(record.scope_path) or subject(record)
      table.insert(blocks, "## " .. title(record))
      table.insert(blocks, text.line(("A %s about %s, in `%s`"):format(record.kind, about, record.file)))
      blocks[#blocks + 1] = vim.trim(record.content):match("\n%s*(.+)")
    end
    if #result.items == 0 then
      table.insert(blocks, "None is approved yet. Propose one with :RagNav decision.")
    end
    for _, problem in ipairs(result.problems) do
      table.insert(blocks, text.line(("Not read: `%s:%d`: %s"):format(problem.file, problem.line, problem.message)))
    end
    page.show(root, table.concat(blocks, "\n\n"))
  end)
end

function M.list(path, flags)
  M.show(roots.of(0), flags.here and roots.relative(0) or path ~= "" and path or nil)
end

return M
