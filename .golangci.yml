version: "2"
run:
  build-tags: [install, generate]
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
          files: ["!$test", "**/service/*.go", "**/internal/jsonvalue/*.go", "**/internal/suggest/*.go"]
          deny: &upward [{pkg: github.com/gocommerce-mcp/gocommerce-mcp, desc: "imports run one way; see docs/architecture.md"}]
        checking:
          list-mode: lax
          files: ["!$test", "**/internal/schema/*.go", "**/internal/expression/*.go", "**/internal/toolfile/*.go", "**/internal/registry/*.go"]
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/schema
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/expression
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile
          deny: *upward
        store-and-trail:
          list-mode: lax
          files: ["!$test", "**/internal/store/*.go", "**/internal/audit/*.go", "**/internal/httpjson/*.go"]
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
          deny: *upward
        dispatcher:
          list-mode: lax
          files: ["!$test", "**/internal/dispatcher/*.go"]
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/expression
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/audit
          deny: *upward
        doors:
          list-mode: lax
          files: ["!$test", "**/internal/protocol/*.go", "**/internal/stdio/*.go", "**/internal/console/*.go"]
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/audit
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol
          deny: *upward
        below-server:
          files: ["!$test", "**/internal/**", "!**/internal/testkit/*", "!**/internal/tooltest/*"]
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/server, desc: imports run one way}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/cli, desc: imports run one way}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/sandbox, desc: "only the command, examples and tests use the sandbox"}
        server:
          files: ["!$test", "**/server/*.go"]
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/cli, desc: imports run one way}
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp/sandbox, desc: "only the command, examples and tests use the sandbox"}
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
