--- Starts, stops and asks the language server.
local config = require("ragnav.config")
local lenses = require("ragnav.lenses")
local roots = require("ragnav.roots")
local say = require("ragnav.ui.say")
local state = require("ragnav.state")

local M = {}

local SIGTERM = 15
local SHUTDOWN_MS = 2000

function M.missing_message(program)
  return (
    "Cannot find the program %s. Run `pipx install .` in a clone of ragnav-lsp, or give its path "
    .. "in vim.g.ragnav.cmd. Then run :RagNav restart."
  ):format(program)
end

local function fail(session, summary, message)
  session.failure, session.waiting = { summary = summary, message = message }, {}
  say.error(message)
  state.changed()
end

--- A client that was replaced may still be heard from while it shuts down.
local function is_current(session, id)
  return session.client ~= nil and session.client.id == id
end

local function handlers(session)
  return {
    ["ragnav/status"] = function(_, status, context)
      if is_current(session, context.client_id) then
        session.statuses[vim.uri_to_fname(status.root)] = status
        state.changed()
      end
    end,
    ["$/progress"] = function(err, params, context)
      if is_current(session, context.client_id) then
        local files = (params.value.message or ""):match("%d+/%d+") or ""
        session.progress = params.value.kind ~= "end" and files or nil
        state.changed()
      end
      return vim.lsp.handlers["$/progress"](err, params, context)
    end,
  }
end

local function initialized(session, client)
  session.client, session.failure = client, nil
  require("ragnav.sharing").install(client)
  -- Neovim sends the open buffers only after this callback, and questions must come after them.
  vim.schedule(function()
    local waiting = session.waiting
    session.waiting = {}
    for _, send in ipairs(waiting) do
      send(client)
    end
  end)
end

local function exited(session, id, code, signal)
  if not is_current(session, id) or vim.v.exiting ~= vim.NIL then
    return
  end
  session.client, session.progress, session.statuses = nil, nil, {}
  if code == 0 and (signal == 0 or signal == SIGTERM) then
    session.waiting = {}
    return state.changed()
  end
  local how = signal ~= 0 and "signal " .. signal or "exit code " .. code
  local advice = "See why with :RagNav log, and start it again with :RagNav restart."
  fail(session, "stopped", ("The server stopped with %s. %s"):format(how, advice))
end

local function running(session)
  return session.client and not session.client:is_stopped()
end

local function start(session)
  local options, problems = config.get()
  vim.tbl_map(say.warn, problems)
  local program = vim.fs.normalize(options.cmd[1])
  if vim.fn.executable(program) == 0 then
    return fail(session, "not installed", M.missing_message(options.cmd[1]))
  end
  local id = vim.lsp.start({
    name = "ragnav",
    cmd = { vim.fn.exepath(program), unpack(options.cmd, 2) },
    root_dir = session.root,
    init_options = { codeActions = { pages = false } },
    settings = next(options.settings) and { ragnav = options.settings } or nil,
    handlers = handlers(session),
    commands = lenses.commands,
    on_attach = lenses.attach,
    on_init = function(client)
      initialized(session, client)
    end,
    on_exit = vim.schedule_wrap(function(code, signal, client_id)
      exited(session, client_id, code, signal)
    end),
  }, {
    attach = false,
    reuse_client = function()
      return false
    end,
  })
  if not id then
    return fail(session, "stopped", ("Cannot run %s. See :checkhealth ragnav."):format(program))
  end
  session.client, session.failure = vim.lsp.get_client_by_id(id), nil
  session.progress, session.statuses = nil, {}
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if config.covers(buf) and state.session(roots.of(buf)) == session then
      vim.lsp.buf_attach_client(buf, id)
    end
  end
  state.changed()
end

--- A server that failed is not tried again here, or each new buffer would repeat the message.
function M.attach(buf)
  local session = state.session(roots.of(buf))
  for _, client in ipairs(vim.lsp.get_clients({ name = "ragnav", bufnr = buf })) do
    if client ~= session.client and not client:is_stopped() then
      vim.lsp.buf_detach_client(buf, client.id)
    end
  end
  if running(session) then
    vim.lsp.buf_attach_client(buf, session.client.id)
  elseif not session.failure then
    start(session)
  end
end

--- Restarts every server, with the options and the project folders as they are now.
function M.restart()
  for _, session in ipairs(state.sessions()) do
    local client = session.client
    session.client, session.failure, session.progress, session.statuses = nil, nil, nil, {}
    if client then
      client:stop()
      vim.defer_fn(function()
        client:stop(true)
      end, SHUTDOWN_MS)
    end
  end
  roots.forget()
  start(state.session(roots.of(0)))
  vim.tbl_map(M.attach, vim.tbl_filter(config.covers, vim.api.nvim_list_bufs()))
end

--- The server trusts a buffer over the disk, and Neovim rereads a hidden one only when it is shown.
local function reload_changed_files(client)
  for buf in pairs(vim.o.autoread and client.attached_buffers or {}) do
    if not vim.bo[buf].modified then
      vim.cmd("silent! checktime " .. buf)
    end
  end
end

--- Runs `ragnav.COMMAND` on a root, starting the server if need be. A failure is shown, and
--- `on_result` is then not called. Returns a function that cancels the request.
function M.ask(root, command, arguments, on_result)
  local session, cancelled, cancel = state.session(root), false, nil
  local params = {
    command = "ragnav." .. command,
    arguments = { vim.tbl_extend("keep", arguments, { root = vim.uri_from_fname(root) }) },
  }
  local function send(client)
    if cancelled then
      return
    end
    reload_changed_files(client)
    -- Given no buffer, Neovim first sends the edits that it is holding back for all of them.
    local _, id = client:request("workspace/executeCommand", params, function(err, result)
      cancel = nil
      if cancelled then
        return
      elseif err then
        return say.error(err.message)
      end
      on_result(result)
    end)
    cancel = id and function()
      client:cancel_request(id)
    end
  end

  if not running(session) then
    start(session)
  end
  if running(session) and session.client.initialized then
    send(session.client)
  elseif running(session) then
    table.insert(session.waiting, send)
  end
  return function()
    cancelled = true
    if cancel then
      cancel()
    end
  end
end

--- An `ask` that cancels its last request, so that a slow answer never replaces a newer one.
--- The second function only cancels.
function M.latest()
  local cancel
  local function drop()
    if cancel then
      cancel()
    end
    cancel = nil
  end
  local function ask(...)
    drop()
    cancel = M.ask(...)
  end
  return ask, drop
end

return M
