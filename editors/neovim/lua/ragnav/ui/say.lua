--- Messages and prompts.
local text = require("ragnav.ui.text")

local M = {}

for name, level in pairs({ info = "INFO", warn = "WARN", error = "ERROR" }) do
  -- Shown at once, an error would abort the command or autocommand that is running.
  M[name] = vim.schedule_wrap(function(message)
    vim.notify("RagNav: " .. text.line(message), vim.log.levels[level])
  end)
end

--- Calls back with `given`, or with what the user types if that is empty.
function M.prompt(prompt, given, on_text)
  if given ~= "" then
    return on_text(given)
  end
  vim.ui.input({ prompt = text.line(prompt) }, function(typed)
    if typed and vim.trim(typed) ~= "" then
      on_text(vim.trim(typed))
    end
  end)
end

return M
