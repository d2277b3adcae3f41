version: "2"
run:
  build-tags: [install, generate, mutations]
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    depguard:
      rules:
        base:
          list-mode: lax
          files:
            - "!$test"
            - "**/service/*.go"
            - "**/internal/jsonvalue/*.go"
            - "**/internal/tracing/*.go"
            - "**/internal/version/*.go"
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp, desc: imports run one way}
        no-io:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/policy/**"
            - "**/internal/mask/*.go"
            - "**/internal/tooling/powers/*.go"
          deny:
            - {pkg: context, desc: it does no I/O}
            - {pkg: database/sql, desc: it does no I/O}
            - {pkg: io, desc: it does no I/O}
            - {pkg: log, desc: it does no I/O}
            - {pkg: net, desc: it does no I/O}
            - {pkg: os, desc: it does no I/O}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/internal/db, desc: it does no I/O}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger, desc: it does no I/O}
        without-a-trail:
          list-mode: lax
          files:
            - "!$test"
            - "**/registry/**"
            - "**/schema/*.go"
            - "**/internal/plan/*.go"
            - "**/internal/store/**"
            - "**/internal/expression/*.go"
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/audit, desc: loading and planning need no trail}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/internal/db, desc: loading and planning need no trail}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger, desc: loading and planning need no trail}
        dispatcher:
          list-mode: lax
          files:
            - "!$test"
            - "**/dispatcher/*.go"
          deny:
            - {pkg: net/http, desc: the dispatcher knows neither HTTP nor MCP}
            - {pkg: github.com/mark3labs/mcp-go, desc: the dispatcher knows neither HTTP nor MCP}
        below-server:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/**"
            - "**/audit/*.go"
            - "**/registry/*.go"
            - "**/schema/*.go"
            - "**/dispatcher/*.go"
            - "!**/internal/testing/**"
            - "!**/internal/tooling/tooltest/*"
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/server, desc: imports run one way}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/cli, desc: imports run one way}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/sandbox, desc: imports run one way}
        server:
          list-mode: lax
          files:
            - "!$test"
            - "**/server/*.go"
          deny:
            - {pkg: github.com/mark3labs/mcp-go, desc: its types stay in internal/protocol}
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/gocommerce-mcp/gocommerce-mcp]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
