title: A script that crashes at first
lesson: A new resource has no status, and reading a field of nil is an error.
script: |
  if obj.status.phase == "Completed" then
    return { status = "Healthy", message = "Backed up" }
  end
  return { status = "Progressing", message = "Backing up" }
states:
  - name: Just created
    resource: |
      apiVersion: backup.example.com/v1
      kind: Backup
      metadata:
        name: nightly
      spec:
        retention: 7d
  - name: Completed
    resource: |
      apiVersion: backup.example.com/v1
      kind: Backup
      metadata:
        name: nightly
      spec:
        retention: 7d
      status:
        phase: Completed
