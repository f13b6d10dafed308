--- Leaves each standard request to a native server wherever the buffer has one that answers it.
---
--- Neovim joins the answers of all servers, so two would double every result. Deciding when a
--- request is made means that it does not matter which server attached first, or has since gone.
local config = require("ragnav.config")

local M = {}

--- The methods of each feature. The first one tells whether a server has the feature.
M.FEATURES = {
  callHierarchy = {
    "textDocument/prepareCallHierarchy",
    "callHierarchy/incomingCalls",
    "callHierarchy/outgoingCalls",
  },
  definition = { "textDocument/definition" },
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

--- Why we do not answer for the feature in this buffer, or nil if we do.
function M.withheld(feature, buf)
  local forced = config.get().features[feature]
  if forced ~= nil then
    return not forced and "switched off in vim.g.ragnav" or nil
  end
  for _, other in ipairs(vim.lsp.get_clients({ bufnr = buf })) do
    if
      other.name ~= "ragnav"
      and not other:is_stopped()
      and other:supports_method(M.FEATURES[feature][1], buf)
    then
      return "left to " .. other.name
    end
  end
end

function M.install(client)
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
