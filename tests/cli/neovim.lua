-- Runs in Neovim behind the manual's setup: makes a fault by an edit, sees the finding, applies the fix, sees it go.

local answered_version = nil
local show = vim.lsp.handlers["textDocument/publishDiagnostics"]
vim.lsp.handlers["textDocument/publishDiagnostics"] = function(failure, params, context)
  show(failure, params, context)
  answered_version = params.version
end

---@param what string
---@param holds fun(): boolean
local function wait_for(what, holds)
  assert(vim.wait(120000, holds, 10), "waited in vain for " .. what)
end

--- The diagnostics of the buffer's text as it is now.
---@return vim.Diagnostic[]
local function diagnostics()
  wait_for("the server's answer", function()
    return answered_version ~= nil and answered_version == vim.lsp.util.buf_versions[vim.api.nvim_get_current_buf()]
  end)
  return vim.diagnostic.get(0)
end

vim.cmd("filetype on")
vim.cmd.edit("saxpy.cpp")
assert(#diagnostics() == 0, vim.inspect(diagnostics()))

local main = vim.fn.search("^int main")
local host_only = { "#ifndef __SYCL_DEVICE_ONLY__", "  auto log = [](sycl::id<1>) {};", "#endif" }
vim.api.nvim_buf_set_lines(0, main, main, true, host_only)
local found = diagnostics()
assert(#found == 1 and found[1].code == "U0102", vim.inspect(found))

local faulty = vim.b.changedtick
vim.api.nvim_win_set_cursor(0, { found[1].lnum + 1, found[1].col })
vim.lsp.buf.code_action({ apply = true })
wait_for("the fix", function()
  return vim.b.changedtick ~= faulty
end)
assert(#diagnostics() == 0, vim.inspect(diagnostics()))
assert(vim.bo.modified, "the file was saved")
print("the fix removed U0102")
