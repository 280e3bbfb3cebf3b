-- Stands in for a bundled script. string.upper shows that libraries are open.
if obj.metadata.name ~= nil then
  return { status = "Suspended", message = string.upper("stand-in for ") .. obj.metadata.name }
end
