--- `:checkhealth ragnav`.
local config = require("ragnav.config")
local sharing = require("ragnav.sharing")
local state = require("ragnav.state")
local text = require("ragnav.ui.text")

local health = vim.health
local M = {}

local function check_program(cmd)
  local program = vim.fs.normalize(cmd[1])
  if vim.fn.executable(program) == 0 then
    return health.error(require("ragnav.server").missing_message(cmd[1]))
  end
  local call = vim.list_extend({ program, unpack(cmd, 2) }, { "--version" })
  local ran, done = pcall(function()
    return vim.system(call, { text = true }):wait(10000)
  end)
  if ran and done and done.code == 0 then
    health.ok(("%s at %s"):format(vim.trim(done.stdout), vim.fn.exepath(program)))
  else
    local why = ran and (done and done.stderr or "") or done
    health.error(("%s does not run. %s"):format(program, why), "Install it again.")
  end
end

local function check_sharing(client)
  local seen = {}
  for buf in vim.spairs(client.attached_buffers) do
    local filetype = vim.bo[buf].filetype
    if not seen[filetype] then
      seen[filetype] = true
      for feature in vim.spairs(sharing.FEATURES) do
        local why = sharing.withheld(feature, buf)
        if why then
          health.info(("%s: %s is %s"):format(filetype, feature, why))
        end
      end
    end
  end
end

local function check_session(session)
  health.start(text.line(session.root or "Files outside a project"))
  if session.failure then
    return health.error(session.failure.message)
  end
  for root, status in vim.spairs(session.statuses) do
    local report = status.rebuild_helps and health.warn or health.ok
    report(text.line(state.summary(root) .. ": " .. status.reason), "Run :RagNav rebuild.")
  end
  check_sharing(session.client)
end

function M.check()
  -- The report quotes paths and messages from repositories.
  vim.bo.modeline = false
  health.start("Setup")
  local options, problems = config.get()
  for feature in vim.spairs(options.features) do
    if not sharing.FEATURES[feature] then
      table.insert(problems, ("vim.g.ragnav.features.%s is not a feature."):format(feature))
    end
  end
  for _, problem in ipairs(problems) do
    health.warn(problem, "See :help ragnav-options.")
  end
  check_program(options.cmd)
  if vim.fn.executable("git") == 0 then
    health.warn("Cannot find git, which tells whether the index is fresh.", "Install git.")
  end
  for _, session in ipairs(state.sessions()) do
    if session.client or session.failure then
      check_session(session)
    end
  end
end

return M
