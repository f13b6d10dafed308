--- What the uncommitted changes, or one symbol, reach, and the tests to run. It follows the edits.
local config = require("ragnav.config")
local gaps = require("ragnav.ui.gaps")
local page = require("ragnav.ui.page")
local panel = require("ragnav.ui.panel")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local server = require("ragnav.server")
local snapshot = require("ragnav.snapshot")
local target = require("ragnav.target")
local tests = require("ragnav.tests")
local text = require("ragnav.ui.text")
local window = require("ragnav.ui.window")

local M = {}

local REFRESH_DELAY_MS = 700

local ask_latest = server.latest()
local view = { name = "impact" }
--- The subject is a target, or a `root` with the `base` of its changes.
local subject, limit, impact, expanded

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

local function skipped_without_a_gap()
  return vim.tbl_filter(function(skipped)
    return not vim.iter(gaps.of(impact)):any(function(gap)
      return vim.list_contains(gap.files, skipped.file)
    end)
  end, impact.skipped_files)
end

local function test_rows()
  local rows = {}
  for _, in_file in ipairs(text.by_file(impact.tests)) do
    local file = in_file[1].file
    local heading = ("  %s %s (%d)"):format(expanded[file] and "▾" or "▸", file, #in_file)
    table.insert(rows, { item = { tests_of = file }, { heading, "RagNavPath" } })
    for _, test in ipairs(expanded[file] and in_file or {}) do
      table.insert(rows, {
        item = test,
        { "    " .. (test.names[#test.names] or "the whole file"), "RagNavName" },
        { #test.names > 1 and "  " .. table.concat(test.names, " > ", 1, #test.names - 1) or "" },
        { test.certainty == "possible" and " (possible)" or "", "RagNavWarning" },
        { "  " .. chain(test), "RagNavNote" },
      })
    end
  end
  return rows
end

function view.rows()
  local about = subject.base and "the changes since " .. subject.base or impact.symbol
  local rows = { { { "Impact of " .. about, "RagNavTitle" }, { "  " .. text.origin(impact), "RagNavNote" } } }
  local function heading(title, items)
    if #items > 0 then
      table.insert(rows, { { ("%s (%d)"):format(title, #items), "RagNavTitle" } })
    end
  end
  local function section(title, items, row_for)
    heading(title, items)
    vim.list_extend(rows, vim.tbl_map(row_for, items))
  end
  local broken = vim.tbl_filter(function(item) return item.via == "deleted" end, impact.affected)
  local code = vim.tbl_filter(function(item) return item.via ~= "deleted" and not item.test end, impact.affected)
  vim.list_extend(rows, gaps.rows(gaps.of(impact), function(place) return place end))
  section("Left pointing at a deleted definition", broken, function(item)
    return row(item, text.short(item.chain[1]), vim.trim(item.text))
  end)
  section("Changed", impact.changed, function(item)
    local is_untested = vim.iter(impact.untested):any(function(each) return each.id == item.id end)
    return row(item, text.short(item.symbol), item.change .. (is_untested and ", no test reaches it" or ""))
  end)
  section("Decisions and learnings", impact.records, function(item)
    return { item = item, { "  " .. item.kind, "RagNavName" }, { ": " .. item.title } }
  end)
  section("Endpoints", impact.endpoints, function(item)
    return row(item, text.methods(item) .. " " .. item.path, item.name)
  end)
  section("Affected code", code, function(item)
    return row(item, text.short(item.symbol), item.via .. " " .. chain(item))
  end)
  if impact.truncated then
    local note = ("  … cut short, with %d left out. <CR> shows them."):format(impact.total - #impact.affected)
    table.insert(rows, { item = { more = true }, { note, "RagNavWarning" } })
  end
  heading("Tests", impact.tests)
  vim.list_extend(rows, test_rows())
  section("Not analysed", skipped_without_a_gap(), function(item)
    return { { "  " .. item.file, "RagNavPath" }, { "  " .. item.reason, "RagNavWarning" } }
  end)
  local estimate = "A static estimate. It does not replace the full suite."
  table.insert(rows, { { #impact.changed > 0 and estimate or "No definition has changed.", "RagNavNote" } })
  return rows
end

local function ask_about(about, ask, options, on_result)
  if about.base then
    ask(about.root, "impact", vim.tbl_extend("error", options, { base = about.base }), on_result)
  else
    target.ask(about, ask, "impact", options, on_result)
  end
end

local function load(about, most, ask, show)
  ask_about(about, ask, { limit = most }, function(result)
    if ask ~= ask_latest and about ~= subject then
      return
    end
    snapshot.attach(result.root, result.changed, result.affected, result.tests, result.endpoints)
    expanded = about == subject and expanded or {}
    view.root, subject, limit, impact = about.root, about, most, result
    show(view)
  end)
end

local ask_again = server.latest()

local function refresh()
  load(subject, limit, ask_again, panel.grow)
end

local function toggle(item)
  local file = item and item.tests_of
  if file then
    expanded[file] = not expanded[file]
    panel.grow(view)
  end
end

local function visit(item)
  if not item or item.tests_of then
    toggle(item)
  elseif item.more then
    load(subject, impact.total, ask_again, panel.grow)
  elseif item.fetch_ref then
    server.ask(view.root, "fetch", { ref = item.fetch_ref }, function(fetched)
      page.show(view.root, fetched.markdown)
    end)
  else
    window.jump(impact.root, item)
  end
end

local function with_commands(about, options, on_commands)
  ask_about(about, server.ask, options, function(result)
    if #result.commands == 0 then
      return say.warn(#result.tests > 0 and "No runner is known for these tests." or "No test is reached.")
    end
    on_commands(result.commands)
  end)
end

local function run(about, options)
  tests.when_saved(about.root, function()
    with_commands(about, options, function(commands)
      tests.run(about.root, commands)
    end)
  end)
end

local function run_one(item)
  if item and (item.names or item.tests_of) then
    run(subject, { only = item.tests_of or table.concat({ item.file, unpack(item.names) }, "::") })
  else
    say.warn("Put the cursor on a test or its file. T runs all of them.")
  end
end

local function copy(copied, what)
  vim.fn.setreg('"', copied)
  if vim.fn.has("clipboard") == 1 then
    vim.fn.setreg("+", copied)
  end
  say.info(("Copied the %s."):format(what))
end

local function copy_command()
  with_commands(subject, {}, function(commands)
    copy(tests.command_lines(commands), "test command")
  end)
end

local function copy_report()
  ask_about(subject, server.ask, { markdown = true }, function(result)
    copy(result.markdown, "report")
  end)
end

view.keys = {
  { "<CR>", "open", visit },
  { "T", "run tests", function() run(subject, {}) end },
  { "t", "run one", run_one },
  { "c", "copy command", copy_command },
  { "C", "copy report", copy_report },
  { "r", "refresh", refresh },
}

local function changes(base)
  return { root = roots.of(0), base = base ~= "" and base or "HEAD" }
end

function M.ask(typed, flags)
  local function open(about)
    load(about, config.get().limit, ask_latest, panel.open)
  end
  if flags.symbol then
    target.choose(typed, open)
  else
    open(changes(typed))
  end
end

function M.test(base)
  run(changes(base), {})
end

local timer = vim.uv.new_timer()
vim.api.nvim_create_autocmd({ "LspNotify", "BufWritePost", "BufWinEnter", "FocusGained", "ShellCmdPost", "TermLeave" }, {
  group = vim.api.nvim_create_augroup("ragnav.impact", {}),
  callback = function()
    timer:start(REFRESH_DELAY_MS, 0, vim.schedule_wrap(function()
      if view.buf and #vim.fn.win_findbuf(view.buf) > 0 then
        refresh()
      end
    end))
  end,
})

return M
