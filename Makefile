GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
# gotestsum lists what was skipped, and why.
GOTEST = go run gotest.tools/gotestsum@v1.13.0 --format standard-quiet --
STANDIN = -modfile=standin.mod

.PHONY: build test lint tidy contract

build:
	go build -o bin/mcpctl ./cmd/mcpctl

test:
	$(GOTEST) -race -timeout 20m ./...
	cd ext/mcp && $(GOTEST) -race $(STANDIN) ./...

lint:
	go vet ./...
	go -C ext/mcp vet $(STANDIN) ./...
	$(GOLANGCI_LINT) run ./...
	ext/mcp/lint.sh $(GOLANGCI_LINT)

tidy:
	go mod tidy
	go -C ext/mcp mod tidy $(STANDIN)

# Changes the store it is pointed at: use a throw-away one.
contract:
	@test -n "$$GOCOMMERCE_CONTRACT_URL" -a -n "$$GOCOMMERCE_CONTRACT_TOKEN" || \
		{ echo "set GOCOMMERCE_CONTRACT_URL and GOCOMMERCE_CONTRACT_TOKEN to a throw-away store"; exit 2; }
	go test -count=1 -v -run '^TestContract' ./sandbox
