--- The public functions. Everything else is reached through `:RagNav`.
local M = {}

--- The server's last status for the buffer's repository, or nil if it has sent none.
function M.status(buf)
  return require("ragnav.state").status(require("ragnav.roots").of(buf or 0))
end

--- A few words on freshness. They never hold a `%`, so they are safe in any kind of statusline.
function M.statusline(buf)
  local summary = require("ragnav.state").summary(require("ragnav.roots").of(buf or 0))
  return summary and "RagNav: " .. summary or ""
end

return M
