-- A HorizontalPodAutoscaler is judged by the first condition that decides anything.
-- AbleToScale usually comes first, so when it is "True" it hides a later failure.
local function judge(conditions)
  for _, condition in ipairs(conditions) do
    if condition.type == "AbleToScale" then
      if condition.reason == "FailedGetScale" or condition.reason == "FailedUpdateScale" then
        return { status = "Degraded", message = condition.message }
      elseif condition.status == "True" then
        return { status = "Healthy", message = condition.message }
      end
    elseif condition.type == "ScalingActive" then
      -- Failures to get other kinds of metric, such as external ones, do not count.
      if condition.reason == "FailedGetResourceMetric" or condition.reason == "InvalidSelector" then
        return { status = "Degraded", message = condition.message }
      end
    elseif condition.type == "ScalingLimited" and condition.status == "True" then
      return { status = "Healthy", message = condition.message }
    end
  end
  return { status = "Progressing", message = "Waiting to Autoscale" }
end

if obj.apiVersion ~= "autoscaling/v1" then
  local status = obj.status or {}
  return judge(status.conditions or {})
end

-- The rest is for autoscaling/v1, which keeps its conditions in an annotation, as JSON.

local function utf8(code)
  if code < 0x80 then
    return string.char(code)
  elseif code >= 0xD800 and code <= 0xDFFF then
    code = 0xFFFD -- half of a surrogate pair
  end
  local tail, room = "", 0x40
  repeat
    tail = string.char(0x80 + code % 0x40) .. tail
    code = math.floor(code / 0x40)
    room = room / 2
  until code < room
  return string.char(0x100 - 2 * room + code) .. tail
end

local function unescape(text)
  return (text
    :gsub("\\([^u])", { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ["/"] = "/" })
    :gsub("\\u([dD][89abAB]%x%x)\\u([dD][c-fC-F]%x%x)", function(high, low)
      return utf8(0x10000 + (tonumber(high, 16) - 0xD800) * 0x400 + tonumber(low, 16) - 0xDC00)
    end)
    :gsub("\\u(%x%x%x%x)", function(code)
      return utf8(tonumber(code, 16))
    end))
end

-- Reads the string fields of each object in a JSON list. It trusts the JSON to be well formed.
local function decode(json)
  -- Swap each string for its number, so that the braces and quotes that remain are structure.
  local strings = {}
  local outline = json
    :gsub("\\.", { ['\\"'] = "\\u0022", ["\\\\"] = "\\u005c" })
    :gsub('"([^"]*)"', function(text)
      table.insert(strings, unescape(text))
      return '"' .. #strings .. '"'
    end)
  local objects = {}
  for body in outline:gmatch("%b{}") do
    local object = {}
    for key, value in body:sub(2):gsub("%b{}", "{}"):gmatch('"(%d+)"%s*:%s*"(%d+)"') do
      -- Go matches keys in any case.
      object[strings[tonumber(key)]:upper():lower()] = strings[tonumber(value)]
    end
    table.insert(objects, object)
  end
  return objects
end

local annotations = obj.metadata and obj.metadata.annotations or {}
return judge(decode(annotations["autoscaling.alpha.kubernetes.io/conditions"] or "[]"))
