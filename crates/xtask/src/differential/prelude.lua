-- Turns values into a message. It uses no locals at the top, which would shift the script's
-- registers, and no library that may be closed.
trail, turns = {}, 0
function show(value, depth)
  local kind = type(value)
  if kind == "string" then return #value .. "'" .. value .. "'" end
  if kind == "number" or kind == "boolean" or kind == "nil" then return tostring(value) end
  if kind ~= "table" or depth > 2 or rawequal(value, _G) then return kind end
  local entries = {}
  for key, item in next, value, nil do
    entries[#entries + 1] = show(key, 3) .. "=" .. show(item, depth + 1)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end
function log(...)
  local text = ""
  for index = 1, select("#", ...) do text = text .. show((select(index, ...)), 1) .. " " end
  if #trail < 500 then trail[#trail + 1] = text end
end
function spent() turns = turns + 1 return turns > 40 end
function report(hs)
  if hs then log(hs) end
  return { status = "Healthy", message = table.concat(trail, " ~~ ") }
end
