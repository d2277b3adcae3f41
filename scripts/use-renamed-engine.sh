#!/bin/sh
# Makes this clone's ext/mcp and its example import the engine by its new path,
# github.com/misiki-in/gocommerce. A replace line in go.mod cannot do that: Go
# would take the two paths for two engines, each with its own types.
set -eu
cd "$(dirname "$0")/.."

find ext/mcp examples/gocommerce -name '*.go' -o -name '*.mod' | while read -r file; do
	# A line with an @ names a commit that has the old path. sed -i is not portable.
	sed '/@/!s|github\.com/itswadesh/gocommerce|github.com/misiki-in/gocommerce|g' "$file" >"$file.new"
	mv "$file.new" "$file"
done
echo "ext/mcp now imports github.com/misiki-in/gocommerce"
