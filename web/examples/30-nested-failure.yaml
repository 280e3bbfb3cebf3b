title: A failure that is nested
lesson: Ready is True at the top, so the script never sees the service that failed below it.
script: |
  for _, c in ipairs(obj.status and obj.status.conditions or {}) do
    if c.type == "Ready" and c.status == "True" then
      return { status = "Healthy", message = c.message }
    end
  end
  return { status = "Progressing", message = "Waiting for the cluster" }
states:
  - resource: |
      apiVersion: fleet.example.com/v1
      kind: Cluster
      metadata:
        name: edge-eu
      status:
        conditions:
        - type: Ready
          status: "True"
          message: Control plane is up
        services:
        - name: ingress
          conditions:
          - type: Installed
            status: "False"
            message: Chart version 4.12.9 was not found
