GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
# gotestsum lists what was skipped, and why.
GOTEST = go run gotest.tools/gotestsum@v1.13.0 --format standard-quiet --
STANDIN = -modfile=standin.mod
FUZZTIME ?= 30s
KILLS ?= 200
SOAKTIME ?= 15m
NODE_MODULES = e2e/node/node_modules/.package-lock.json

.PHONY: web lint-web build test test-slow lint tidy contract conformance fuzz faults soak bench dist dist-check

build:
	go build -o bin/mcpctl ./cmd/mcpctl

# The quick loop. The slow suites are SLOW and every other package of e2e.
SLOW = ./internal/tooling/doctor ./internal/tooling/powers ./internal/testing/modeltest
QUICK_E2E = ./manual ./week ./wire
except = $$(go list ./... | grep -vxF "$$(go list $(1))")

test:
	$(GOTEST) $(call except,$(SLOW))
	cd e2e && $(GOTEST) $(QUICK_E2E)
	cd ext/mcp && $(GOTEST) $(STANDIN) ./...
	cd bench && $(GOTEST) ./...

# Memory can only be judged without the race detector, so e2e runs without it.
test-slow:
	$(GOTEST) -timeout 30m $(SLOW)
	cd e2e && $(GOTEST) -timeout 30m $(call except,$(QUICK_E2E))
	$(GOTEST) -race -timeout 30m ./dispatcher ./server ./stdio ./internal/auth ./internal/db ./internal/store/inflight \
		./internal/jsonvalue ./internal/ledger ./internal/protocol ./audit

lint:
	go vet -tags mutations ./...
	go -C e2e vet -tags install,generate ./...
	go -C ext/mcp vet $(STANDIN) ./...
	go -C bench vet ./...
	$(GOLANGCI_LINT) run ./...
	cd e2e && $(GOLANGCI_LINT) run --config ../.golangci.yml ./...
	ext/mcp/lint.sh $(GOLANGCI_LINT)
	cd bench && $(GOLANGCI_LINT) run --config ../.golangci.yml ./...

# The pages need Node. What this builds is committed, so that "go install" does not.
web: web/node_modules/.package-lock.json
	npm run --prefix web build

lint-web: web
	npm run --prefix web check
	git diff --exit-code --stat -- internal/console/assets/built

web/node_modules/.package-lock.json: web/package-lock.json
	npm ci --prefix web --no-audit --no-fund

tidy:
	go mod tidy
	go -C e2e mod tidy
	go -C ext/mcp mod tidy $(STANDIN)
	go -C bench mod tidy

# Changes the store it is pointed at: use a throw-away one.
contract:
	@test -n "$$GOCOMMERCE_CONTRACT_URL" -a -n "$$GOCOMMERCE_CONTRACT_TOKEN" || \
		{ echo "set GOCOMMERCE_CONTRACT_URL and GOCOMMERCE_CONTRACT_TOKEN to a throw-away store"; exit 2; }
	go test -count=1 -v -run '^TestContract' ./sandbox

# Needs Node 22. Once the modules are installed, "make test-slow" runs these tests too.
conformance: $(NODE_MODULES)
	REQUIRE_TEST_TOOLS=1 go -C e2e test -count=1 -v ./conformance -real-time

$(NODE_MODULES): e2e/node/package-lock.json
	npm ci --prefix e2e/node --no-audit --no-fund

fuzz:
	scripts/fuzz.sh $(FUZZTIME)

faults:
	go test -count=1 -tags mutations ./internal/testing/modeltest -seeds=30
	go -C e2e test -count=1 -v -timeout 2h ./faults -kills=$(KILLS)

soak:
	go -C e2e test -count=1 -v -timeout 0 ./soak -soak=$(SOAKTIME)

# ONLY=writes runs one part; see bench/main.go for the others. ROUNDS=1 shortens a run.
# EARLIER is a binary to compare with, in place of the last release, which is built from git.
bench:
	go -C bench run . -only '$(ONLY)' -rounds '$(or $(ROUNDS),0)' -earlier '$(abspath $(EARLIER))'

# Takes VERSION, PLATFORMS and DIST; see the script.
dist:
	scripts/dist.sh

# The clone has only what is committed.
dist-check:
	go -C e2e test -count=1 -v -timeout 20m -tags install -run '^TestInstall' ./release
