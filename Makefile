GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2

.PHONY: build test lint

build:
	go build -o bin/mcpctl ./cmd/mcpctl

test:
	go test -race ./...

lint:
	go vet ./...
	$(GOLANGCI_LINT) run ./...
