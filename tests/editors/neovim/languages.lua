local t = require("driver")

for suffix in ("py pyi ts mts tsx js mjs cjs jsx go rs java c h cpp cc hpp cs rb php kt kts lua sh bash vue svelte html jinja"):gmatch("%S+") do
  t.edit("new." .. suffix)
  t.expect(function() return { suffix, t.client() ~= nil } end, { suffix, true })
end
t.edit("README.md")
t.equal(t.client(), nil)

-- The plugin has views of its own, so the actions that open pages would double them.
t.edit("shop/tax.py", 1, 6)
t.fresh()
local params = vim.lsp.util.make_range_params(0, "utf-16")
params.context = { diagnostics = {}, triggerKind = vim.lsp.protocol.CodeActionTriggerKind.Invoked }
local answer = t.client():request_sync("textDocument/codeAction", params, 30000, 0)
t.equal(answer.err, nil)
t.equal(answer.result or {}, {})
