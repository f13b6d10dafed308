--- Which folder a buffer's questions are about.
local M = {}

local MARKERS = {
  ".ragnav.toml", ".palace", "pyproject.toml", "setup.py", "package.json", "go.mod", "Cargo.toml",
}

-- The statusline asks on every redraw, which must not touch the disk.
local roots, projects = {}, {}

local function around(folder)
  if not roots[folder] then
    local project = vim.fs.root(folder, ".git") or vim.fs.root(folder, MARKERS)
    roots[folder] = project or folder
    projects[roots[folder]] = project ~= nil
  end
  return roots[folder]
end

--- The buffer's path, or nil if it does not stand for a local file.
function M.file(buf)
  local name = vim.api.nvim_buf_get_name(buf)
  if vim.bo[buf].buftype == "" and name ~= "" and not name:find("^%a[%w+.-]+://") then
    return vim.fs.normalize(name, { expand_env = false })
  end
end

--- The project around the buffer's file, or else its folder. Other buffers use the current folder.
function M.of(buf)
  local file = M.file(buf)
  return file and around(vim.fs.dirname(file)) or vim.b[buf].ragnav_root or around(vim.fn.getcwd())
end

--- The buffer's path from its root, or nil if it has no file.
function M.relative(buf)
  local file = M.file(buf)
  return file and (file:sub(#M.of(buf) + 1):gsub("^/", ""))
end

--- False for a mere folder, such as the home folder, which must not be indexed whole.
function M.is_project(root)
  return projects[root] == true
end

function M.forget()
  roots = {}
end

--- The path of a result's `file`, given the result's `root` URI.
function M.join(root_uri, file)
  -- What a library defines lies outside the root, and is named by its whole path.
  local absolute = file:find("^/") or file:find("^%a:[/\\]")
  return absolute and file or vim.fs.joinpath(vim.uri_to_fname(root_uri), file)
end

return M
