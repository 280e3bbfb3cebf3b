-- A Pod that should keep running is healthy when it is ready.
-- One that runs to an end, as hooks and Jobs' pods do, is healthy when it has succeeded.
local spec = obj.spec or {}
local status = obj.status or {}
local containers = status.containerStatuses or {}

-- A container that cannot start fails the pod in any phase. Pods that run to an end are
-- spared, so that a late image does not fail a sync. Init containers are not read here.
if spec.restartPolicy == "Always" then
  local problems = {}
  for _, container in ipairs(containers) do
    local waiting = container.state and container.state.waiting
    if waiting ~= nil and waiting.reason ~= nil then
      if waiting.reason:find("^Err") or waiting.reason:find("Error$") or waiting.reason:find("BackOff$") then
        table.insert(problems, waiting.message or "")
      end
    end
  end
  if #problems > 0 then
    return { status = "Degraded", message = table.concat(problems, ", ") }
  end
end

if status.phase == "Pending" then
  return { status = "Progressing", message = status.message }
end

if status.phase == "Succeeded" then
  return { status = "Healthy", message = status.message }
end

if status.phase == "Running" then
  if spec.restartPolicy == "Always" then
    for _, condition in ipairs(status.conditions or {}) do
      if condition.type == "Ready" then
        if condition.status == "True" then
          return { status = "Healthy", message = status.message }
        end
        break
      end
    end
    -- Not ready. That is a failure if any container has ever been restarted.
    for _, container in ipairs(containers) do
      if container.lastState ~= nil and container.lastState.terminated ~= nil then
        return { status = "Degraded", message = status.message }
      end
    end
    return { status = "Progressing", message = status.message }
  end
  if spec.restartPolicy == "OnFailure" or spec.restartPolicy == "Never" then
    return { status = "Progressing", message = status.message }
  end
end

-- Why the first of these containers to give a reason ended, if any does.
local function failure(statuses)
  for _, container in ipairs(statuses) do
    local terminated = container.state and container.state.terminated
    if terminated ~= nil then
      if (terminated.message or "") ~= "" then
        return terminated.message
      elseif terminated.reason == "OOMKilled" then
        return "OOMKilled"
      elseif (terminated.exitCode or 0) ~= 0 then
        return string.format("container %q failed with exit code %d", container.name or "", terminated.exitCode)
      end
    end
  end
  return nil
end

if status.phase == "Failed" then
  if (status.message or "") ~= "" then
    return { status = "Degraded", message = status.message }
  end
  return { status = "Degraded", message = failure(status.initContainerStatuses or {}) or failure(containers) }
end

-- No phase, the phase Unknown, or Running without a restart policy.
return { status = "Unknown", message = status.message }
