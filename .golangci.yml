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
            - "**/internal/suggest/*.go"
            - "**/internal/money/*.go"
            - "**/internal/delivery/*.go"
            - "**/internal/tracing/*.go"
          deny: &upward [{pkg: github.com/gocommerce-mcp/gocommerce-mcp, desc: "imports run one way; see docs/architecture.md"}]
        measure:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/measure/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
          deny: *upward
        mask:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/mask/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/schema
          deny: *upward
        paging:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/paging/*.go"
            - "**/internal/inflight/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
          deny: *upward
        checking:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/schema/*.go"
            - "**/internal/expression/*.go"
            - "**/internal/sentence/*.go"
            - "**/internal/toolfile/*.go"
            - "**/internal/registry/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/schema
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/expression
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/mask
          deny: *upward
        store-and-trail:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/store/*.go"
            - "**/internal/db/*.go"
            - "**/internal/trail/*.go"
            - "**/internal/httpjson/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/db
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/mask
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/inflight
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/paging
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing
          deny: *upward
        plan:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/plan/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/expression
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/schema
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/paging
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/inflight
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/mask
          deny: *upward
        policy:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/policy/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/plan
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp, desc: "imports run one way; see docs/architecture.md"}
            - {pkg: context, desc: the decision does no I/O}
            - {pkg: database/sql, desc: the decision does no I/O}
            - {pkg: io, desc: the decision does no I/O}
            - {pkg: log, desc: the decision does no I/O}
            - {pkg: net, desc: the decision does no I/O}
            - {pkg: os, desc: the decision does no I/O}
        powers:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/powers/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/mask
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/expression
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
          deny: *upward
        no-io:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/mask/*.go"
            - "**/internal/measure/*.go"
            - "**/internal/powers/*.go"
          deny:
            - {pkg: context, desc: "masks, measures and powers do no I/O"}
            - {pkg: database/sql, desc: "masks, measures and powers do no I/O"}
            - {pkg: io, desc: "masks, measures and powers do no I/O"}
            - {pkg: log, desc: "masks, measures and powers do no I/O"}
            - {pkg: net, desc: "masks, measures and powers do no I/O"}
            - {pkg: os, desc: "masks, measures and powers do no I/O"}
        ledger:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/ledger/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/plan
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/policy
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/db
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/trail
          deny: *upward
        self:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/self/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/trail
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
          deny: *upward
        auth:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/auth/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/store
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
          deny: *upward
        oauth:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/oauth/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/store
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/powers
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/auth
          deny: *upward
        dispatcher:
          list-mode: lax
          files:
            - "!$test"
            - "**/dispatcher/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/audit
            - github.com/gocommerce-mcp/gocommerce-mcp/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/delivery
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/plan
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/policy
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/trail
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/auth
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/schema
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/mask
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/paging
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/powers
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/self
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/inflight
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing
          deny:
            - {pkg: github.com/gocommerce-mcp/gocommerce-mcp, desc: "imports run one way; see docs/architecture.md"}
            - {pkg: net/http, desc: the dispatcher knows neither HTTP nor MCP}
            - {pkg: github.com/mark3labs/mcp-go, desc: the dispatcher knows neither HTTP nor MCP}
        doors:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/protocol/*.go"
            - "**/stdio/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/dispatcher
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/suggest
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/delivery
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/policy
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/trail
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/auth
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing
          deny: *upward
        console:
          list-mode: lax
          files:
            - "!$test"
            - "**/internal/console/*.go"
          allow:
            - github.com/gocommerce-mcp/gocommerce-mcp/dispatcher
            - github.com/gocommerce-mcp/gocommerce-mcp/service
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/money
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/measure
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/sentence
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/registry
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/plan
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/policy
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/powers
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/store
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/trail
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger
            - github.com/gocommerce-mcp/gocommerce-mcp/internal/auth
          deny: *upward
        below-server:
          files:
            - "!$test"
            - "**/internal/**"
            - "**/audit/*.go"
            - "**/registry/*.go"
            - "**/schema/*.go"
            - "!**/internal/testkit/*"
            - "!**/internal/tooltest/*"
            - "!**/internal/modeltest/*"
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
