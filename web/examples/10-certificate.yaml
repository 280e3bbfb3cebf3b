title: A Certificate's life cycle
lesson: A new certificate is briefly not Ready, and this script calls that Degraded.
script: |
  local hs = { status = "Progressing", message = "Not issued yet" }
  if obj.status == nil or obj.status.conditions == nil then
    return hs
  end
  for _, c in ipairs(obj.status.conditions) do
    if c.type == "Ready" then
      hs.message = c.message
      if c.status == "True" then
        hs.status = "Healthy"
      elseif c.status == "False" then
        hs.status = "Degraded"
      end
    end
  end
  return hs
states:
  - name: No status
    resource: |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata:
        name: shop-tls
      spec:
        secretName: shop-tls
  - name: Issuing
    resource: |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata:
        name: shop-tls
      spec:
        secretName: shop-tls
      status:
        conditions:
        - type: Issuing
          status: "True"
          reason: DoesNotExist
  - name: Not ready
    opens: true
    resource: |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata:
        name: shop-tls
      spec:
        secretName: shop-tls
      status:
        conditions:
        - type: Issuing
          status: "True"
          reason: DoesNotExist
        - type: Ready
          status: "False"
          reason: DoesNotExist
          message: Issuing certificate as Secret does not exist
  - name: Ready
    resource: |
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata:
        name: shop-tls
      spec:
        secretName: shop-tls
      status:
        conditions:
        - type: Ready
          status: "True"
          reason: Ready
          message: Certificate is up to date and has not expired
