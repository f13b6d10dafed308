--- A route: its stops in the panel, and stepping through them.
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local ask = server.latest()
local fetch, drop_fetch = server.latest()
local view = { name = "route", wrap = true }
local intent, route, current

local function label(stop)
  local title = route.titles[stop.id]
  if stop.kind == "file" then
    local line = stop.location and ":" .. stop.location.line or ""
    return { stop.id .. line, "RagNavPath" }, { stop.symbol and "  " .. stop.symbol or "" }
  elseif stop.kind == "room" then
    return { "room " .. stop.id, "RagNavName" }, { title and ": " .. title or "" }
  end
  return { stop.kind, "RagNavName" }, { ": " .. (title or stop.id) }
end

function view.rows()
  local summary = ("  %s %s"):format(text.count(#route.nodes, "stop"), text.origin(route))
  local rows = { { { "Route: " .. intent, "RagNavTitle" }, { summary, "RagNavNote" } } }
  for _, stop in ipairs(route.nodes) do
    local mark = { stop.order == current and "▶" or " ", "RagNavCurrent" }
    table.insert(rows, { item = stop, mark, { ("%2d. "):format(stop.order) }, label(stop) })
    table.insert(rows, { item = stop, { "     " .. stop.reason, "RagNavNote" } })
  end
  for _, problem in ipairs(route.problems) do
    local line = ("%s:%d: %s"):format(problem.file, problem.line, problem.message)
    table.insert(rows, { item = { location = problem }, { line, "RagNavWarning" } })
  end
  return rows
end

local function open(stop, as_page)
  local root = view.root
  if stop.order then
    current = stop.order
    panel.draw(view)
    panel.point(view, stop)
  end
  local is_code = stop.kind == "file" and not as_page
  if not stop.fetch_ref or is_code and stop.location then
    drop_fetch()
    return window.jump(route.root, stop.location)
  end
  fetch(root, "fetch", { ref = stop.fetch_ref }, function(page)
    if is_code and page.location then
      window.jump(page.root, page.location)
    else
      window.page(root, page.markdown)
    end
  end)
end

view.keys = {
  { "<CR>", "open", function(stop) return stop and open(stop) end },
  { "o", "outline", function(stop) return stop and open(stop, true) end },
}

local function has_route()
  if not route then
    say.warn("There is no route yet. Ask for one with :RagNav route.")
  end
  return route ~= nil
end

local function step(by, edge)
  if not has_route() then
    return
  end
  local stop = route.nodes[current + by]
  if not stop then
    return say.info(("This is the %s of the route."):format(edge))
  end
  open(stop)
  if #vim.fn.win_findbuf(view.buf) == 0 then
    local message = ("%d/%d %s"):format(stop.order, #route.nodes, stop.reason)
    say.info(vim.fn.strcharpart(text.line(message), 0, vim.v.echospace - #"RagNav: "))
  end
end

function M.next()
  step(1, "end")
end

function M.prev()
  step(-1, "start")
end

function M.show()
  if has_route() then
    panel.open(view)
    panel.point(view, route.nodes[math.max(current, 1)])
  end
end

function M.ask(given, flags)
  local root, file = roots.of(0), flags.here and roots.relative(0)
  say.prompt("Route to: ", given, function(typed)
    local arguments = { intent = typed, scope = file and "file" or nil, scopePath = file or nil }
    ask(root, "getRoute", arguments, function(result)
      if #result.nodes == 0 then
        return say.warn(result.message)
      end
      view.root, intent, route, current = root, typed, result, 0
      M.show()
    end)
  end)
end

return M
