#!/bin/sh
# Runs every fuzz target in turn. Usage: scripts/fuzz.sh [TIME [TARGET]], 30s each by default.
# TARGET is a pattern for the names to run.
# Go keeps a failing input under the package's testdata/fuzz; commit it with the fix.
set -eu
cd "$(dirname "$0")/.."
time=${1:-30s}
output=$(mktemp)
trap 'rm -f "$output"' EXIT

fuzz() {
	status=0
	# Shrinking each new input may take a minute by default, which would use up a short run.
	go -C "$1" test -run '^$' -fuzz "^$2\$" -fuzztime "$time" -fuzzminimizetime 20x -parallel "${FUZZ_WORKERS:-1}" >"$output" 2>&1 || status=$?
	cat "$output"
	return "$status"
}

# Go 1.26 sometimes reports the end of its own time as a failure, with no input (go.dev/issue/75804).
failed_without_input() {
	grep -qx ' *context deadline exceeded' "$output" && ! grep -q 'Failing input' "$output"
}

grep -r --include='*_test.go' --exclude-dir=node_modules -o '^func Fuzz[A-Za-z0-9_]*' . | sort | while IFS=: read -r file match; do
	target=${match#func }
	echo "$target" | grep -Eq "${2:-}" || continue
	echo "== $target"
	if ! fuzz "$(dirname "$file")" "$target"; then
		failed_without_input || exit 1
		fuzz "$(dirname "$file")" "$target"
	fi
done
