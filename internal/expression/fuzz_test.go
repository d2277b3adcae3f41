package expression

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func FuzzExpression(f *testing.F) {
	for _, source := range slices.Sorted(maps.Keys(values)) {
		f.Add(source)
	}
	f.Add(`v.s matches "^a+" && v.s[1:] != "" ? pick(v, "xs") : omit(v, "xs")`)
	f.Fuzz(func(t *testing.T, source string) {
		p, problems := new(Effort).Compile(source, Types{"v": schema.Unknown()})
		if (p == nil) != slices.ContainsFunc(problems, func(p Problem) bool { return !p.Warning }) {
			t.Fatalf("compiled = %t with %+v", p != nil, problems)
		}
		for _, problem := range problems {
			if problem.Offset < 0 || problem.Offset > utf8.RuneCountInString(source) || problem.Message == "" {
				t.Errorf("outside the source, or empty: %+v", problem)
			}
		}
		if p == nil {
			return
		}
		input := map[string]any{"max": math.MaxInt, "min": math.MinInt, "xs": []any{3, 1, 2}, "s": "aé", "o": map[string]any{"n": nil}}
		given := jsonvalue.Clone(input)
		value, present, err := p.Run(Scope{"v": given})
		if !reflect.DeepEqual(given, any(input)) {
			t.Errorf("the input became %v", given)
		}
		if err != nil {
			if strings.Contains(err.Error(), "expression.meter") {
				t.Errorf("the meter was taken for a value: %v", err)
			}
			return
		}
		if text, err := jsonvalue.Encode(value); err != nil || !json.Valid(text) || (!present && value != nil) {
			t.Errorf("gave %#v, present = %t: %v", value, present, err)
		}
	})
}

func TestMeteringKeepsTheMeaning(t *testing.T) {
	for source, want := range map[string]string{
		`[1, v.gone?.Year()]`:          `[1,null]`,
		`[1, v.gone?.[1:], v?.xs[1:]]`: `[1,null,[1,2]]`,
		`["ab" matches "^a.$", "ab" not matches "b", "b" matches "^" + "a", v.gone matches "a"]`: `[true,false,false,false]`,
		`[split("a,b,c", ",", 2), trim("xax", "x")]`:                                             `[["a","b,c"],"a"]`,
	} {
		if got, err := run(t, source); got != want || err != nil {
			t.Errorf("%s: %s, %v; want %s", source, got, err, want)
		}
	}
}
