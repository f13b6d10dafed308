--- Leaves each standard request to a native server wherever the buffer has one that answers it.
---
--- Neovim joins the answers of all servers, so two would double every result. Deciding when a
--- request is made means that it does not matter which server attached first, or has since gone.
local config = require("ragnav.config")

local M = {}

--- The methods of each feature. The first one tells whether a server has the feature.
M.FEATURES = {
  -- No native server has our lenses, or the decisions in our hover.
  codeLens = { "textDocument/codeLens", is_ours = true },
  hover = { "textDocument/hover", is_ours = true },
  callHierarchy = {
    "textDocument/prepareCallHierarchy",
    "callHierarchy/incomingCalls",
    "callHierarchy/outgoingCalls",
  },
  definition = { "textDocument/definition" },
  documentHighlight = { "textDocument/documentHighlight" },
  documentSymbol = { "textDocument/documentSymbol" },
  implementation = { "textDocument/implementation" },
  references = { "textDocument/references" },
  typeHierarchy = {
    "textDocument/prepareTypeHierarchy",
    "typeHierarchy/subtypes",
    "typeHierarchy/supertypes",
  },
  workspaceSymbol = { "workspace/symbol" },
}

local feature_of = {}
for feature, methods in pairs(M.FEATURES) do
  for _, method in ipairs(methods) do
    feature_of[method] = feature
  end
end

local function native_server(feature, buf)
  return vim.iter(vim.lsp.get_clients({ bufnr = buf })):find(function(other)
    return other.name ~= "ragnav"
      and not other:is_stopped()
      and other:supports_method(M.FEATURES[feature][1], buf)
  end)
end

--- Why we do not answer for the feature in this buffer, or nil if we do.
function M.withheld(feature, buf)
  local forced = config.get().features[feature]
  if forced ~= nil then
    return not forced and "switched off in vim.g.ragnav" or nil
  end
  local native = not M.FEATURES[feature].is_ours and native_server(feature, buf)
  return native and "left to " .. native.name or nil
end

--- Beside a native server, our hover has only the decisions. The switch is one for all buffers, so
--- it follows the current one.
local function follow_hover(client)
  local is_alone = config.get().features.hover or not native_server("hover", 0)
  local switch = { ragnav = { features = { hoverSignature = is_alone } } }
  local is_on = vim.tbl_get(client.settings, "ragnav", "features", "hoverSignature") ~= false
  if is_on ~= is_alone and client.attached_buffers[vim.api.nvim_get_current_buf()] then
    client.settings = vim.tbl_deep_extend("force", client.settings, switch)
    client:notify("workspace/didChangeConfiguration", { settings = client.settings })
  end
end

function M.install(client)
  if vim.tbl_get(client.settings, "ragnav", "features", "hoverSignature") == nil then
    vim.api.nvim_create_autocmd({ "LspAttach", "LspDetach", "BufEnter" }, {
      callback = function()
        vim.schedule(function() follow_hover(client) end)
        return client:is_stopped()
      end,
    })
  end
  local supports = client.supports_method
  client.supports_method = function(...)
    -- Older plugins call this without `self`, and give the buffer in a table.
    local method, buf = select(... == client and 2 or 1, ...)
    if type(buf) == "table" then
      buf = buf.bufnr
    end
    local feature = feature_of[method]
    return not (feature and M.withheld(feature, buf or 0)) and supports(client, method, buf)
  end
end

return M
