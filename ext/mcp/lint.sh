#!/bin/sh
# Lints this module against the stand-in: lint.sh golangci-lint
# The linter cannot take -modfile, so it gets a copy whose go.mod is standin.mod.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -R "$root/ext/mcp/." "$root/.golangci.yml" "$copy"
cd "$copy"
# A shared cache would name files of an earlier copy, where no nolint can be read.
export GOLANGCI_LINT_CACHE="$copy/.cache"
mv standin.mod go.mod
mv standin.sum go.sum
go mod edit -replace "github.com/gocommerce-mcp/gocommerce-mcp=$root"
# The example and the test programs join the copy, where they can be compiled.
mkdir example
cp "$root/examples/gocommerce/main.go" example
"$@" run ./... ./testdata/upstream ./testdata/standin
cp -R testdata/gocommerce/core standin
"$@" run ./standin
