#!/bin/sh
# Runs every fuzz target in turn. Usage: scripts/fuzz.sh [TIME], 30s each by default.
# Go keeps a failing input under the package's testdata/fuzz; commit it with the fix.
set -eu
cd "$(dirname "$0")/.."

grep -r --include='*_test.go' --exclude-dir=node_modules -o '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=: read -r file match; do
	target=${match#func }
	echo "== $target"
	# Shrinking each new input may take a minute by default, which would use up a short run.
	go -C "$(dirname "$file")" test -run '^$' -fuzz "^$target\$" -fuzztime "${1:-30s}" -fuzzminimizetime 20x -parallel "${FUZZ_WORKERS:-1}"
done
