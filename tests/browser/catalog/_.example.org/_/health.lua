-- A wildcard that the reference version of Argo CD does not have.
return { status = "Healthy", message = "any kind in example.org" }
