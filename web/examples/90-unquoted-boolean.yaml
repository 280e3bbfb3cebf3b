title: True without quotes
lesson: YAML reads a bare True as a boolean, which never equals the script's string.
script: |
  for _, c in ipairs(obj.status and obj.status.conditions or {}) do
    if c.type == "Ready" and c.status == "True" then
      return { status = "Healthy", message = c.message }
    end
  end
  return { status = "Progressing", message = "Waiting for the topic" }
states:
  - name: Unquoted
    resource: |
      apiVersion: mq.example.com/v1
      kind: Topic
      metadata:
        name: refunds
      status:
        conditions:
        - type: Ready
          status: True
          message: Accepting messages
  - name: Quoted
    resource: |
      apiVersion: mq.example.com/v1
      kind: Topic
      metadata:
        name: refunds
      status:
        conditions:
        - type: Ready
          status: "True"
          message: Accepting messages
