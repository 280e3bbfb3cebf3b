-- A Deployment is healthy once every replica is updated and available.
-- Kubernetes leaves out counts that are zero, hence each "or 0".
local metadata = obj.metadata or {}
local spec = obj.spec or {}
local status = obj.status or {}

local function waiting(reason, ...)
  return { status = "Progressing", message = "Waiting for rollout to finish: " .. string.format(reason, ...) }
end

if spec.paused == true then
  return { status = "Suspended", message = "Deployment is paused" }
end

-- Until the controller has seen the latest spec, the status describes an older one.
if (status.observedGeneration or 0) < (metadata.generation or 0) then
  return waiting("observed deployment generation less than desired generation")
end

-- A missed deadline is the only failure. ReplicaFailure and Available are not read.
for _, condition in ipairs(status.conditions or {}) do
  if condition.type == "Progressing" then
    if condition.reason == "ProgressDeadlineExceeded" then
      return {
        status = "Degraded",
        message = string.format("Deployment %q exceeded its progress deadline", metadata.name or ""),
      }
    end
    break
  end
end

local updated = status.updatedReplicas or 0

if spec.replicas ~= nil and (status.updatedReplicas or 0) < spec.replicas then
  return waiting("%d out of %d new replicas have been updated...", updated, spec.replicas)
end

if (status.replicas or 0) > (status.updatedReplicas or 0) then
  return waiting("%d old replicas are pending termination...", (status.replicas or 0) - updated)
end

if (status.availableReplicas or 0) < (status.updatedReplicas or 0) then
  return waiting("%d of %d updated replicas are available...", status.availableReplicas or 0, updated)
end

return { status = "Healthy" }
