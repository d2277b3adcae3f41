name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install what the tests would skip without
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends postgresql pgbouncer prometheus nginx-light python3-aiosmtpd
          npm ci --prefix e2e/node --no-audit --no-fund
          npm ci --prefix web --no-audit --no-fund
      - name: Test, with the conformance suite
        run: make test test-slow
        env:
          REQUIRE_TEST_TOOLS: "1"
          MCP_INSPECTOR: ${{ github.workspace }}/e2e/node/node_modules/.bin/mcp-inspector
      - run: make dist-check
      - run: make lint
      - run: make lint-web
