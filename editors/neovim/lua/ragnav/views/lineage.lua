--- Callers or callees as a tree that asks for each level when it is opened.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local server = require("ragnav.server")
local snapshot = require("ragnav.snapshot")
local target = require("ragnav.target")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local ask = server.latest()
local view = { name = "lineage" }
local tree

--- A definition's id is `path:line:column`, or a module's path alone.
local function new_node(result, id, symbol, parent)
  local file, line, column = id:match("^(.*):(%d+):(%d+)$")
  local place = file and { file = roots.join(result.root, file), line = tonumber(line), column = tonumber(column) }
  local own = place and target.at(view.root, place, symbol) or { root = view.root, symbol = id }
  return { symbol = symbol, name = text.short(symbol), target = own, sites = {}, parent = parent }
end

--- Gives the node one child for each caller or callee, with all of its call sites.
local function set_children(node, result, items, limit)
  local by_id = {}
  node.children, node.open, node.cut_at = {}, true, result.truncated and limit or nil
  node.has_gaps = #gaps.of(result) > 0
  for _, gap in ipairs(gaps.of(result)) do
    if not vim.iter(tree.gaps):any(function(known) return vim.deep_equal(known, gap) end) then
      table.insert(tree.gaps, gap)
    end
  end
  snapshot.attach(result.root, items)
  for _, site in ipairs(items) do
    local id = site.definition
    if not by_id[id] then
      by_id[id] = new_node(result, id, site.symbol, node)
      table.insert(node.children, by_id[id])
    end
    table.insert(by_id[id].sites, site)
  end
end

local function is_recursive(node)
  local above = node.parent
  while above and above.symbol ~= node.symbol do
    above = above.parent
  end
  return above ~= nil
end

local function site_row(node, site, lead, name)
  return {
    item = { node = node, site = site },
    { lead },
    name,
    { ("  %s:%d"):format(site.file, site.line), "RagNavPath" },
    { site.certainty == "possible" and " (possible)" or "", "RagNavWarning" },
    { site.text and "  " .. vim.trim(site.text) or "", "RagNavNote" },
  }
end

local function add_rows(rows, node, indent)
  local sign = is_recursive(node) and "↻ " or node.open and "▾ " or "▸ "
  table.insert(rows, site_row(node, node.sites[1], indent .. sign, { node.name, "RagNavName" }))
  for index = 2, #node.sites do
    table.insert(rows, site_row(node, node.sites[index], indent .. "  ", { "also", "RagNavNote" }))
  end
  if not node.open then
    return
  end
  for _, child in ipairs(node.children) do
    add_rows(rows, child, indent .. "  ")
  end
  if node.cut_at then
    local note = ("%s  … cut short at %d. <CR> shows more."):format(indent, node.cut_at)
    table.insert(rows, { item = { node = node }, { note, "RagNavWarning" } })
  elseif #node.children == 0 then
    local note = "%s  no %s found" .. (node.has_gaps and " in what was analysed" or "")
    table.insert(rows, { { note:format(indent, tree.direction), "RagNavNote" } })
  end
end

function view.rows()
  local title = ("%s of %s"):format(tree.direction:gsub("^c", "C"), tree.result.symbol)
  local rows = { { { title, "RagNavTitle" }, { "  " .. text.origin(tree.result), "RagNavNote" } } }
  for _, node in ipairs(tree.tops) do
    add_rows(rows, node, "")
  end
  return vim.list_extend(rows, gaps.rows(tree.gaps, function(place) return { site = place } end))
end

local function load(node, limit)
  local own_tree, arguments = tree, { direction = tree.direction, limit = limit }
  target.ask(node.target, server.ask, "lineage", arguments, function(result)
    -- A late answer would add its gaps to the tree that has replaced this one.
    if tree == own_tree then
      set_children(node, result, result.items, limit)
      panel.grow(view)
    end
  end)
end

local function open_tree(start, direction)
  local limit = config.get().limit
  target.ask(start, ask, "lineage", { direction = direction, limit = limit }, function(result)
    view.root = start.root
    tree = { start = start, direction = direction, result = result, tops = {}, gaps = {} }
    snapshot.attach(result.root, result.definitions)
    for _, definition in ipairs(result.definitions) do
      local node = new_node(result, definition.id, definition.symbol)
      node.name, node.sites = definition.symbol, { definition }
      local items = vim.tbl_filter(function(site)
        return site.parent == definition.id
      end, result.items)
      set_children(node, result, items, limit)
      table.insert(tree.tops, node)
    end
    panel.open(view)
  end)
end

local function visit(item)
  if item and item.site then
    window.jump(tree.result.root, item.site)
  elseif item then
    load(item.node, item.node.cut_at * 5)
  end
end

local function toggle(item)
  local node = item and item.node
  if node and node.children then
    node.open = not node.open
    panel.grow(view)
  elseif node and not is_recursive(node) then
    load(node, config.get().limit)
  end
end

local function switch()
  open_tree(tree.start, tree.direction == "callers" and "callees" or "callers")
end

local function collapse(node)
  for _, child in ipairs(node.children or {}) do
    child.open = false
    collapse(child)
  end
end

view.keys = {
  { "<CR>", "jump", visit },
  { "o", "expand", toggle },
  { "O", "collapse all", function() vim.tbl_map(collapse, tree.tops) panel.grow(view) end },
  { "s", "switch", switch },
}

for _, direction in ipairs({ "callers", "callees" }) do
  M[direction] = function(typed)
    target.choose(typed, function(start)
      open_tree(start, direction)
    end)
  end
end

return M
