--- Proposing decisions and learnings, and giving a verdict on proposals.
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local function report(record)
  local done = record.status:gsub("^%l", string.upper)
  say.info(("%s %s in %s"):format(done, record.kind, record.file))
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
      server.ask(root, "store", arguments, report)
    end)
  end
end

local function subject(proposal)
  return proposal.scope == "palace" and "the repository" or proposal.scope_path
end

local function describe(proposal)
  local opening = vim.trim(proposal.content):match("[^\r\n]*")
  return text.line(("%s about %s: %s"):format(proposal.kind, subject(proposal), opening))
end

local function judge(root, root_uri, proposal)
  local heading = ("# Proposed %s about %s"):format(proposal.kind, subject(proposal))
  local author = proposal.created_by ~= "" and "\n\nBy " .. proposal.created_by or ""
  window.page(root, text.line(heading) .. "\n\n" .. vim.trim(proposal.content) .. author)
  vim.cmd.redraw()
  vim.ui.select({ "Approve", "Reject", "Edit" }, { prompt = "Verdict" }, function(verdict)
    if verdict == "Edit" then
      window.jump(root_uri, proposal)
    elseif verdict then
      server.ask(root, verdict:lower(), { id = proposal.id }, report)
    end
  end)
end

function M.review()
  local root = roots.of(0)
  server.ask(root, "proposals", {}, function(result)
    for _, problem in ipairs(result.problems) do
      say.warn(("%s:%d: %s"):format(problem.file, problem.line, problem.message))
    end
    if #result.items == 0 then
      return say.info("No proposals await a verdict.")
    end
    vim.ui.select(result.items, { prompt = "Proposals", format_item = describe }, function(proposal)
      if proposal then
        judge(root, result.root, proposal)
      end
    end)
  end)
end

return M
