title: A verdict that depends on order
lesson: The first condition that matches returns, and controllers promise no order.
script: |
  for _, c in ipairs(obj.status and obj.status.conditions or {}) do
    if c.type == "Ready" and c.status == "True" then
      return { status = "Healthy", message = c.message }
    elseif c.type == "Synced" and c.status == "False" then
      return { status = "Degraded", message = c.message }
    end
  end
  return { status = "Progressing", message = "Waiting for the subnet" }
states:
  - name: Ready first
    resource: |
      apiVersion: net.example.com/v1
      kind: Subnet
      metadata:
        name: private-a
      status:
        conditions:
        - type: Ready
          status: "True"
          message: Available
        - type: Synced
          status: "False"
          message: The provider refused the update
  - name: Synced first
    resource: |
      apiVersion: net.example.com/v1
      kind: Subnet
      metadata:
        name: private-a
      status:
        conditions:
        - type: Synced
          status: "False"
          message: The provider refused the update
        - type: Ready
          status: "True"
          message: Available
