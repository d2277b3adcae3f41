package expression

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

func TestShapingHelpers(t *testing.T) {
	for source, want := range map[string]string{
		`map(["jane.doe@example.com", "élise@b.co.uk", "a@b", "nonsense", "", nil], maskEmail(#))`: `["j•••@e•••.com","é•••@b•••.uk","a•••@b•••","•••","",null]`,
		`map(["+31 6 1234 5642", "112", nil], maskPhone(#))`:                                       `["•••42","•••",null]`,
		`pick({a: 1, b: 2, c: 3}, "a", "c")`:                                                       `{"a":1,"c":3}`,
		`omit([{a: 1, b: 2}, {a: 3, b: 4}], "a")`:                                                  `[{"b":2},{"b":4}]`,
		`let o = {a: 1, b: 2}; [omit(o, "a"), o]`:                                                  `[{"b":2},{"a":1,"b":2}]`,
	} {
		program, problems := new(Effort).Compile(source, Types{})
		if program == nil {
			t.Fatalf("%s: %v", source, problems)
		}
		if got, _, err := program.Run(Scope{}); err != nil || string(jsonvalue.MustEncode(got)) != want {
			t.Errorf("%s = %s, %v; want %s", source, jsonvalue.MustEncode(got), err, want)
		}
	}
}

func TestShapingHelpersAreChecked(t *testing.T) {
	for source, want := range map[string]string{
		`omit({email: 1}, "emial")`:          `did you mean "email"`,
		`pick([{id: 1, b: 2}], "id")[0].b`:   `no field "b"`,
		`omit({a: 1, b: 2}, "a").a`:          `no field "a"`,
		`let name = "a"; pick({a: 1}, name)`: "in quotes",
		`pick(1, "a")`:                       "has no field",
		`maskEmail({a: 1})`:                  "needs a string",
	} {
		if program, problems := new(Effort).Compile(source, Types{}); program != nil || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: %v, want %q", source, problems, want)
		}
	}
}
