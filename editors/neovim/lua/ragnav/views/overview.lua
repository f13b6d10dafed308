--- The overview of the repository or a folder, and its HTTP endpoints.
local page = require("ragnav.ui.page")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local server = require("ragnav.server")
local snapshot = require("ragnav.snapshot")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local MAX_ENDPOINTS = 10000

local ask = server.latest()
local view = { name = "endpoints" }
local endpoints

--- The page, with a list in place of the picture and of the paragraph that explains that.
local function in_words(overview)
  local rows = { "## Main imports", "" }
  for index, arrow in ipairs(overview.arrows) do
    if index > 1 and overview.arrows[index - 1].user == arrow.user then
      rows[#rows] = ("%s, `%s/`"):format(rows[#rows], text.line(arrow.used))
    else
      table.insert(rows, ("- `%s/` uses `%s/`"):format(text.line(arrow.user), text.line(arrow.used)))
    end
  end
  return (overview.markdown:gsub("[^\n]+\n\n```mermaid\n.-\n```", function() return table.concat(rows, "\n") end))
end

function M.show(path)
  local root = roots.of(0)
  ask(root, "overview", { path = path ~= "" and path or nil }, function(overview)
    page.show(root, in_words(overview), { folder = overview.path })
  end)
end

function view.rows()
  local title = (endpoints.truncated and ("The first %d of "):format(#endpoints.items) or "")
    .. text.count(endpoints.total, "endpoint")
  local rows = { { { title, "RagNavTitle" }, { "  " .. text.origin(endpoints), "RagNavNote" } } }
  for _, endpoint in ipairs(endpoints.items) do
    table.insert(rows, {
      item = endpoint,
      { ("%-6s "):format(text.methods(endpoint)) },
      { endpoint.path, "RagNavName" },
      { "  " .. text.short(endpoint.symbol) },
      { ("  %s:%d"):format(endpoint.file, endpoint.line), "RagNavPath" },
    })
  end
  for _, skipped in ipairs(endpoints.skipped_files) do
    local line = ("Not seen: %s: %s"):format(skipped.file, skipped.reason)
    table.insert(rows, { item = skipped, { line, "RagNavWarning" } })
  end
  return rows
end

view.keys = {
  { "<CR>", "open", function(item) return item and window.jump(endpoints.root, item) end },
}

function M.endpoints(query)
  local root = roots.of(0)
  ask(root, "endpoints", { query = query ~= "" and query or nil, limit = MAX_ENDPOINTS }, function(result)
    snapshot.attach(result.root, result.items)
    view.root, endpoints = root, result
    panel.open(view)
  end)
end

return M
