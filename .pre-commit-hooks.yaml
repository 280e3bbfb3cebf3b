# pre-commit's own `language: rust` cannot install from a workspace, so a script does the building.
- id: healthtrace-lint
  name: Lint Argo CD health checks
  entry: .ci/pre-commit-hook lint
  language: script
  files: '(health[^/]*(/[^/]*)?\.lua|argocd-cm[^/]*\.ya?ml)$'
  require_serial: true
- id: healthtrace-test
  name: Test Argo CD health checks
  entry: .ci/pre-commit-hook test
  args: [.]
  language: script
  files: '\.(lua|ya?ml|json|tf)$'
  pass_filenames: false
