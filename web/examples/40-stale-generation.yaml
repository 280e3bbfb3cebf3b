title: A stale generation
lesson: The controller has not seen the new spec yet, and the script trusts its old status.
script: |
  for _, c in ipairs(obj.status and obj.status.conditions or {}) do
    if c.type == "Ready" and c.status == "True" then
      return { status = "Healthy", message = c.message }
    end
  end
  return { status = "Progressing", message = "Waiting for the queue" }
states:
  - name: Just changed
    resource: |
      apiVersion: mq.example.com/v1
      kind: Queue
      metadata:
        name: orders
        generation: 5
      spec:
        partitions: 12
      status:
        observedGeneration: 4
        conditions:
        - type: Ready
          status: "True"
          message: 6 partitions in service
  - name: Caught up
    resource: |
      apiVersion: mq.example.com/v1
      kind: Queue
      metadata:
        name: orders
        generation: 5
      spec:
        partitions: 12
      status:
        observedGeneration: 5
        conditions:
        - type: Ready
          status: "True"
          message: 12 partitions in service
