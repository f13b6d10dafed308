--- What is known about each server: its client, its freshness and why it is not running.
local roots = require("ragnav.roots")
local text = require("ragnav.ui.text")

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

--- Such as "Graph (index FRESH)" or "indexing 12/340". Nil if no server was started for the root.
function M.summary(root)
  local session, status = M.session(root), M.status(root)
  if session.failure then
    return session.failure.summary
  elseif session.progress or status and status.indexing then
    return vim.trim("indexing " .. (session.progress or ""))
  elseif status then
    return text.origin(status)
  elseif session.client and session.root then
    return "starting"
  end
end

function M.changed()
  vim.api.nvim_exec_autocmds("User", { pattern = "RagNavStatus", modeline = false })
  vim.cmd.redrawstatus({ bang = true })
end

return M
