--- What the uncommitted changes, or one symbol, reach, and the tests to run.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local server = require("ragnav.server")
local target = require("ragnav.target")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local ask = server.latest()
local view = { name = "impact" }
local question, impact

local function chain(item)
  local steps = vim.iter(item.chain):rev():skip(1):map(text.short):totable()
  return #steps > 0 and "→ " .. table.concat(steps, " → ") or ""
end

local function row(item, name, note)
  return {
    item = item.change ~= "deleted" and item or nil,
    { "  " .. name, "RagNavName" },
    { ("  %s:%d"):format(item.file, item.line), "RagNavPath" },
    { item.certainty == "possible" and " (possible)" or "", "RagNavWarning" },
    { "  " .. note, "RagNavNote" },
  }
end

local function affected(is_broken)
  return vim.tbl_filter(function(item)
    return (item.via == "deleted") == is_broken
  end, impact.affected)
end

local function skipped_without_a_gap()
  return vim.tbl_filter(function(skipped)
    return not vim.iter(gaps.of(impact)):any(function(gap)
      return vim.list_contains(gap.files, skipped.file)
    end)
  end, impact.skipped_files)
end

function view.rows()
  local about = question.base and "the changes since " .. question.base or impact.symbol
  local rows = { { { "Impact of " .. about, "RagNavTitle" }, { "  " .. text.origin(impact), "RagNavNote" } } }
  local function section(title, items, make)
    if #items > 0 then
      table.insert(rows, { { ("%s (%d)"):format(title, #items), "RagNavTitle" } })
      vim.list_extend(rows, vim.tbl_map(make, items))
    end
  end
  vim.list_extend(rows, gaps.rows(gaps.of(impact), function(place) return place end))
  section("Left pointing at a deleted definition", affected(true), function(item)
    return row(item, text.short(item.chain[1]), vim.trim(item.text))
  end)
  section("Changed", impact.changed, function(item)
    return row(item, text.short(item.symbol), item.change)
  end)
  section("Tests", impact.tests, function(item)
    return row(item, #item.names > 0 and table.concat(item.names, " > ") or "all", chain(item))
  end)
  section("Affected", affected(false), function(item)
    return row(item, text.short(item.symbol), item.via .. " " .. chain(item))
  end)
  if impact.truncated then
    local note = ("  … cut short, with %d left out. <CR> shows them."):format(impact.total - #impact.affected)
    table.insert(rows, { item = { more = true }, { note, "RagNavWarning" } })
  end
  section("Decisions and learnings", impact.records, function(item)
    return { item = item, { "  " .. item.kind, "RagNavName" }, { ": " .. item.title } }
  end)
  section("Not analysed", skipped_without_a_gap(), function(item)
    return { { "  " .. item.file, "RagNavPath" }, { "  " .. item.reason, "RagNavWarning" } }
  end)
  local estimate = "A static estimate. It does not replace the full suite."
  table.insert(rows, { { #impact.changed > 0 and estimate or "No definition has changed.", "RagNavNote" } })
  return rows
end

local function load(root, arguments, limit)
  ask(root, "impact", vim.tbl_extend("error", arguments, { limit = limit }), function(result)
    local named = { definitions = result.definitions, items = {}, suggestions = result.suggestions }
    if arguments.base or target.is_defined(vim.tbl_extend("keep", named, result)) then
      view.root, question, impact = root, arguments, result
      panel.open(view)
    end
  end)
end

local function visit(item)
  if item and item.more then
    load(view.root, question, impact.total)
  elseif item and item.fetch_ref then
    server.ask(view.root, "fetch", { ref = item.fetch_ref }, function(page)
      window.page(view.root, page.markdown)
    end)
  elseif item then
    window.jump(impact.root, item)
  end
end

view.keys = {
  { "<CR>", "open", visit },
  { "r", "refresh", function() load(view.root, question, config.get().limit) end },
}

function M.ask(typed, flags)
  if not flags.symbol then
    return load(roots.of(0), { base = typed ~= "" and typed or "HEAD" }, config.get().limit)
  end
  target.choose(typed, function(root, named)
    load(root, named, config.get().limit)
  end)
end

return M
