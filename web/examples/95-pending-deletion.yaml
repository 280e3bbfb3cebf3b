title: A deletion that never ends
lesson: Once deletionTimestamp is set, Argo CD says Progressing and runs no check.
states:
  - resource: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: uploads
        deletionTimestamp: "2025-03-04T09:30:00Z"
        finalizers:
        - kubernetes.io/pvc-protection
      status:
        phase: Bound
