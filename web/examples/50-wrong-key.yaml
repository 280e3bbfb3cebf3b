title: A wrong key in argocd-cm
lesson: The script is fine, but its key names another group, so Argo CD never runs it.
states:
  - name: Wrong key
    resource: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: argocd-cm
      data:
        resource.customizations.health.example.com_Database: |
          if obj.status ~= nil and obj.status.phase == "Failed" then
            return { status = "Degraded", message = obj.status.reason }
          end
          return { status = "Healthy", message = "Running" }
      ---
      apiVersion: db.example.com/v1
      kind: Database
      metadata:
        name: ledger
      status:
        phase: Failed
        reason: The volume is full
  - name: Corrected
    resource: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: argocd-cm
      data:
        resource.customizations.health.db.example.com_Database: |
          if obj.status ~= nil and obj.status.phase == "Failed" then
            return { status = "Degraded", message = obj.status.reason }
          end
          return { status = "Healthy", message = "Running" }
      ---
      apiVersion: db.example.com/v1
      kind: Database
      metadata:
        name: ledger
      status:
        phase: Failed
        reason: The volume is full
