name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # .ci/run installs Argo CD with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # A newer Clippy brings new warnings, so the toolchain moves only with a commit.
      - run: rustup default 1.95.0
      - run: .ci/run
