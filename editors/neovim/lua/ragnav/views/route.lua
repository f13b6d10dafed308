--- A route: its stops in the panel, and stepping through them. It outlasts the session.
local gaps = require("ragnav.ui.gaps")
local page = require("ragnav.ui.page")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local snapshot = require("ragnav.snapshot")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local ask = server.latest()
local fetch, drop_fetch = server.latest()
local view = { name = "route", wrap = true }
local question, route, current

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
  local summary = ("  %s, %s"):format(text.count(#route.nodes, "stop"), text.origin(route))
  local rows = { { { "Route: " .. question.intent, "RagNavTitle" }, { summary, "RagNavNote" } } }
  for _, stop in ipairs(route.nodes) do
    local mark = { stop.order == current and "▶" or " ", "RagNavCurrent" }
    table.insert(rows, { item = stop, mark, { ("%2d. "):format(stop.order) }, label(stop) })
    table.insert(rows, { item = stop, { "     " .. stop.reason, "RagNavNote" } })
  end
  for _, problem in ipairs(route.problems) do
    local line = ("%s:%d: %s"):format(problem.file, problem.line, problem.message)
    table.insert(rows, { item = { location = problem }, { line, "RagNavWarning" } })
  end
  return vim.list_extend(rows, gaps.rows(gaps.of(route), function(place) return { location = place } end))
end

--- Neovim keeps a variable in capitals between sessions, in its ShaDa file.
local function remember()
  vim.g.RAGNAV_ROUTE = { root = view.root, question = question, current = current }
end

local function open(stop, as_page)
  local root = view.root
  if stop.order then
    current = stop.order
    remember()
    panel.draw(view)
    panel.point(view, stop)
  end
  local is_code = stop.kind == "file" and not as_page
  if not stop.fetch_ref or is_code and stop.location then
    drop_fetch()
    return window.jump(route.root, stop.location)
  end
  fetch(root, "fetch", { ref = stop.fetch_ref }, function(fetched)
    if is_code and fetched.location then
      window.jump(fetched.root, fetched.location)
    else
      page.show(root, fetched.markdown)
    end
  end)
end

view.keys = {
  { "<CR>", "open", function(stop) return stop and open(stop) end },
  { "o", "outline", function(stop) return stop and open(stop, true) end },
}

local function load(root, arguments, reached, on_route)
  ask(root, "getRoute", arguments, function(result)
    if #result.nodes == 0 then
      return say.warn(result.message)
    end
    snapshot.attach(result.root, vim.iter(result.nodes):map(function(stop) return stop.location end):totable())
    view.root, question, route, current = root, arguments, result, math.min(reached, #result.nodes)
    remember()
    panel.draw(view)
    on_route()
  end)
end

local function with_route(on_route)
  local saved = vim.g.RAGNAV_ROUTE
  if route then
    on_route()
  elseif saved and saved.root == roots.of(0) then
    load(saved.root, saved.question, saved.current, on_route)
  else
    say.warn("There is no route yet. Ask for one with :RagNav route.")
  end
end

local function step(by, edge)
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
  with_route(function() step(1, "end") end)
end

function M.prev()
  with_route(function() step(-1, "start") end)
end

function M.show()
  with_route(function()
    panel.open(view)
    panel.point(view, route.nodes[math.max(current, 1)])
  end)
end

function M.clear()
  route = nil
  -- A variable that is merely unset would be merged back from the ShaDa file.
  vim.g.RAGNAV_ROUTE = false
  panel.close()
end

function M.ask(given, flags)
  local root, file = roots.of(0), flags.here and roots.relative(0)
  say.prompt("Route to: ", given, function(typed)
    load(root, { intent = typed, scope = file and "file" or nil, scopePath = file or nil }, 0, M.show)
  end)
end

return M
