# The tests use a stand-in and the sandbox. This holds both to the real engine.
name: Real GoCommerce

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  engine:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        engine:
          # The oldest that the module supports, and the newest, under its new name.
          - github.com/itswadesh/gocommerce@e235edd6c864ead5a283bce75e673b5be42ae5ea
          - github.com/misiki-in/gocommerce@HEAD
    services:
      postgres:
        image: postgres:17
        env:
          POSTGRES_PASSWORD: throw-away
        ports: ["5432:5432"]
        options: --health-cmd "pg_isready -h 127.0.0.1" --health-interval 2s --health-retries 30
    env:
      ENGINE: ${{ matrix.engine }}
      STORE: http://127.0.0.1:8080
      GOCOMMERCE_ADMIN_TOKEN: throw-away-admin-token-for-this-job
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: "1.27"

      - name: Import the engine by its new name
        if: contains(matrix.engine, 'misiki-in')
        run: scripts/use-renamed-engine.sh

      - name: Build and vet the module
        working-directory: ext/mcp
        run: |
          # These tests run only against the stand-in.
          rm -- *_test.go
          go get "$ENGINE"
          go mod tidy
          go build ./...
          go vet ./...

      - name: Build and vet the example
        working-directory: examples/gocommerce
        run: |
          go get "$ENGINE"
          go mod tidy
          go vet ./...
          go build -o "$RUNNER_TEMP/shop" .

      - name: Start the store
        env:
          DATABASE_URL: postgres://shop:shop@127.0.0.1:5432/shop?sslmode=disable
        run: |
          # An ordinary role, since a superuser bypasses row security.
          psql postgres://postgres:throw-away@127.0.0.1:5432/postgres -v ON_ERROR_STOP=1 \
            -c "CREATE ROLE shop LOGIN PASSWORD 'shop'" -c "CREATE DATABASE shop OWNER shop"
          "$RUNNER_TEMP/shop" >"$RUNNER_TEMP/shop.log" 2>&1 &
          curl --fail --silent --show-error --retry 60 --retry-delay 1 --retry-all-errors "$STORE/health/ready"

      - name: Write through the module, and find the row on its trail
        shell: bash
        run: |
          admin() { curl --fail-with-body --silent --show-error -H "Authorization: Bearer $GOCOMMERCE_ADMIN_TOKEN" "$@"; }
          admin "$STORE/api/admin/x/mcp" --json '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":
            {"name":"create_product","arguments":{"title":"Probe","sku":"PROBE-1","price_minor":100}}}'
          admin "$STORE/api/admin/x/mcp/audit" | jq -e '.data[0] | .tool == "create_product" and .outcome == "ok"'

      - name: Check that reports cannot read the module's tables
        shell: bash
        run: |
          psql postgres://shop:shop@127.0.0.1:5432/shop -At -c "
            SELECT bool_and(tablename IN (SELECT table_name FROM report_withheld WHERE column_name = ''))
            FROM pg_policies WHERE starts_with(tablename, 'mcp_')" | grep -x t

      - name: Contract tests
        run: GOCOMMERCE_CONTRACT_URL="$STORE" GOCOMMERCE_CONTRACT_TOKEN="$GOCOMMERCE_ADMIN_TOKEN" make contract

      - name: Doctor
        run: go run ./cmd/mcpctl doctor --store "$STORE"

      - name: The store's log
        if: failure()
        run: cat "$RUNNER_TEMP/shop.log"
