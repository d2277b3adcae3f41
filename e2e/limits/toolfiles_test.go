//go:build linux

package limits

import (
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	tooDeep      = "nested more than 64 levels"
	numberLimit  = "64 characters and an exponent of ±64"
	tooIntricate = "more than 2 million steps to check"
	// lastFault ends a file that is only heavy, to show that all of it was checked.
	lastFault = "\ntests: 1"
	checked   = "tests must be a list"
)

func arguments(keywords string) string {
	return "input: {}\narguments: {type: object, " + keywords + "}"
}

var (
	refBomb     = "$defs: {d0: {type: integer}" + series(40, ", d@: {allOf: [{$ref: '#/$defs/d~'}, {$ref: '#/$defs/d~'}]}")
	sharedTypes = "let a0 = {n: 1}; " + series(60, "let a@ = {l: a~, r: a~}; ")
	manyNames   = "properties: {" + series(990, "name_@: {}, ") + "}"
)

var badFiles = []struct{ name, rest, want string }{
	{"size", "# " + strings.Repeat("x", 256<<10), "limit of 256 KiB"},
	{"alias bomb", "x0: &a0 [1, 1]\n" + series(40, "x@: &a@ [*a~, *a~]\n"), "more than 100000 values"},
	{"merge bomb", "x0: &a0 {k: 1}\n" + series(40, "x@: &a@ {<<: [*a~, *a~]}\n"), "more than 100000 values"},
	{"alias in itself", "x: &a [*a]", tooDeep},
	{"deep YAML", "x: " + nest(65, "[", "", "]"), tooDeep},
	{"deepest YAML", "x: " + nest(100_000, "[", "", "]"), "exceeded max depth"},
	{"one long line", arguments("title: 'a! b', examples: ["+strings.Repeat("a,", 90_000)+"]") + lastFault, checked},
	{"long block", "title: |\n" + strings.Repeat(" \u00a0\n", 60_000) + lastFault, checked},
	{"exponent", arguments("properties: {n: {maximum: 1e300}}"), numberLimit},

	{"deep schema", arguments("not: " + nest(100, "{not: ", "{}", "}")), tooDeep},
	{"$ref bomb", arguments("properties: {n: {$ref: '#/$defs/d40'}}, " + refBomb + "}"), "more than 1 MiB"},
	{"unused $ref bomb", arguments(refBomb + ", e: {default: 1, $ref: '#/$defs/d40'}}"), "more than 1 MiB"},
	{"$ref circle", arguments("properties: {n: {$ref: '#'}}"), "circular"},
	{"nested choices", arguments("properties: {n: "+nest(14, "{anyOf: [{properties: {p: ", "{}", "}}"+strings.Repeat(", {properties: {p: {}}}", 4)+"]}")+"}") + lastFault, checked},
	{"many choices", arguments("anyOf: [" + series(4000, "{properties: {p: {properties: {q@: {}}}}}, ") + "]"), "more than 1,000 schemas"},
	{"many defaults", arguments("properties: {"+series(990, "p@: {default: 1}, ")+"}") + lastFault, checked},
	{"many misspelt required", arguments(manyNames + ", required: [" + series(9000, "nome_@, ") + "]"), "is not under properties"},
	{"many misspelt sensitive", arguments(manyNames) + "\nsensitive: [" + series(9000, "nome_@, ") + "]", "is not an argument"},

	{"many nodes", result("[" + strings.Repeat("1,", 10_001) + "]"), "more than 10,000 parts"},
	{"parentheses", result(nest(100_000, "(", "1", ")")), "levels deep"},
	{"nested calls", result(nest(300, "map(1..2, ", "1", ")")) + lastFault, checked},
	{"let chain", result(series(4900, "let a@ = 1; ") + "1"), tooIntricate},
	{"&& chain", result("let v = fromJSON('1'); " + series(1500, "v.f@ != nil && ") + "true"), tooIntricate},
	{"field chain", result("fromJSON('1') == nil ? 1 : let v = now(); v" + strings.Repeat(".field", 4900)), tooIntricate},
	{"shared types", result(sharedTypes+"a60") + "\noutput: {type: object}", tooIntricate},
	{"growing union", result("[" + series(2400, "{f@: 1}, ") + "]"), tooIntricate},
	{"repeated expression", "guards: [&g {message: m, require: '" + series(150, "let a@ = 1; ") + "true'}" + strings.Repeat(", *g", 700) + "]", tooIntricate},
	{"long pattern", result("'a' matches '" + strings.Repeat("a{1000}", 1000) + "'"), "limit of 4 KiB"},
}

func (c capped) toolFiles(t *testing.T) {
	home := c.home(t, kit.NewStore(t, kit.StoreConfig{}), nil)
	server := home.Serve(t, "--no-watch")
	for _, file := range badFiles {
		t.Run(file.name, func(t *testing.T) {
			kit.WriteFile(t, filepath.Join(home.Tools, "bad.yaml"), tool("bad", file.rest))
			home.Run(t, "validate", home.Tools).Want(t, 1, file.want)
			if t.Failed() {
				return // the log would be awaited in vain
			}
			server.Hangup(t)
			server.AwaitLog(t, file.want)
			wantAlive(t, server)
		})
	}
}
