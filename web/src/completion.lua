-- Lists the keys under `path` in the resource, one a line, each with a tab and its value.
-- The step "*" stands for every item of a list.
local nodes = { obj }
for _, step in ipairs(path) do
  local inner = {}
  for _, node in ipairs(nodes) do
    for _, child in ipairs(step == "*" and node or { node[step] }) do
      if type(child) == "table" and #inner < 50 then inner[#inner + 1] = child end
    end
  end
  nodes = inner
end

local lines, seen = {}, {}
for _, node in ipairs(nodes) do
  for key, value in pairs(node) do
    if type(key) == "string" and not key:find("%c") and not seen[key] and #lines < 200 then
      seen[key] = true
      if type(value) == "table" then
        value = #value > 0 and "list of " .. #value or "map"
      elseif type(value) == "string" then
        value = '"' .. value:sub(1, 200):gsub("%c", " ") .. '"'
      end
      lines[#lines + 1] = key .. "\t" .. tostring(value)
    end
  end
end
return { status = "Healthy", message = table.concat(lines, "\n") }
