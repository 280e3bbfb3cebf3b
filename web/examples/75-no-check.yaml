title: A kind with no check
lesson: Argo CD ignores what it has no script for. Write a starter rule, then export it.
states:
  - resource: |
      apiVersion: dns.example.com/v1
      kind: Record
      metadata:
        name: shop
        generation: 2
      status:
        observedGeneration: 2
        conditions:
        - type: Ready
          status: "False"
          reason: ZoneNotFound
          message: There is no zone for shop.example.com
