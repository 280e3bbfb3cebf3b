title: A stuck Deployment
lesson: With no script of your own, Argo CD's check runs, and shows its path like any other.
states:
  - resource: |
      apiVersion: v1
      kind: Service
      metadata:
        name: checkout
      spec:
        type: ClusterIP
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: checkout-settings
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: checkout
        generation: 7
      spec:
        replicas: 3
      status:
        observedGeneration: 7
        replicas: 4
        updatedReplicas: 1
        availableReplicas: 3
        conditions:
        - type: Available
          status: "True"
          reason: MinimumReplicasAvailable
        - type: Progressing
          status: "False"
          reason: ProgressDeadlineExceeded
