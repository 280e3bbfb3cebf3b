title: A missing useOpenLibs
lesson: Lua's string library is closed by default. Tick useOpenLibs to see the script work.
script: |
  if obj.status == nil or obj.status.state == nil then
    return { status = "Progressing", message = "No state yet" }
  end
  if string.lower(obj.status.state) == "active" then
    return { status = "Healthy", message = "Serving" }
  end
  return { status = "Degraded", message = obj.status.state }
states:
  - resource: |
      apiVersion: storage.example.com/v1
      kind: Bucket
      metadata:
        name: invoices
      status:
        state: ACTIVE
