--- What is known about each server: its client, its freshness and why it is not running.
local roots = require("ragnav.roots")

local M = {}

local sessions = {}

--- A project has a server to itself. Files outside any project share one.
function M.session(root)
  local key = roots.is_project(root) and root or ""
  sessions[key] = sessions[key] or { root = key ~= "" and root or nil, statuses = {}, waiting = {} }
  return sessions[key]
end

function M.sessions()
  return vim.tbl_values(sessions)
end

function M.status(root)
  return M.session(root).statuses[root]
end

--- Such as "FRESH (graph)" or "indexing 12/340". Nil if no server was started for the root.
function M.summary(root)
  local session, status = M.session(root), M.status(root)
  if session.failure then
    return session.failure.summary
  elseif session.progress or status and status.indexing then
    return vim.trim("indexing " .. (session.progress or ""))
  elseif status then
    local source = status.source == "RAG_GRAPH" and "graph" or "live scan"
    return ("%s (%s)"):format(status.freshness_state, source)
  elseif session.client and session.root then
    return "starting"
  end
end

function M.changed()
  vim.api.nvim_exec_autocmds("User", { pattern = "RagNavStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

return M
