package expression

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func run(t *testing.T, source string) (string, error) {
	t.Helper()
	p, problems := new(Effort).Compile(source, Types{"v": schema.Unknown()})
	if p == nil {
		t.Errorf("%s: %+v", source, problems)
		return "", nil
	}
	value, present, err := p.Run(Scope{"v": map[string]any{"max": math.MaxInt, "min": math.MinInt, "xs": []any{3, 1, 2}}})
	if !present {
		return "absent", err
	}
	return jsonvalue.Show(value), err
}

// values gives the JSON that each expression evaluates to.
var values = map[string]string{
	`nil`: `absent`, `v.gone`: `absent`, `v.gone?.x`: `absent`, `null()`: `null`, `v.gone ?? 0`: `0`,
	`{a: nil, b: null(), c: [nil]}`: `{"b":null,"c":[null]}`,
	`v.max - 1`:                     `9223372036854775806`,
	`[6 / 2, 7 / 2, 7 % 2, -v.xs[0], -1.5, 2 ** 3]`: `[3,3.5,1,-3,-1.5,8]`,
	`let a = 2; a * a`: `4`,

	`[all(v.xs, # > 0), any(v.xs, # > 3), none(v.xs, # > 3), one(v.xs, # > 2), count(v.xs, # > 1)]`:                 `[true,false,true,true,2]`,
	`[find(v.xs, # < 3), findLast(v.xs, # < 3), findIndex(v.xs, # < 3), findLastIndex(v.xs, # < 3)]`:                `[1,2,1,2]`,
	`[filter(v.xs, # > 1), sort(v.xs), sortBy(v.xs, #, "desc"), reverse(v.xs), take(v.xs, 1), v.xs]`:                `[[3,2],[1,2,3],[3,2,1],[2,1,3],[3],[3,1,2]]`,
	`[first(v.xs), last(v.xs), first([]), uniq([1, "1", 1]), filter(v.xs, # > 9)]`:                                  `[3,2,null,[1,"1"],[]]`,
	`[map(v.xs, #index), sum(v.xs), sum(v.xs, # * 2), sum([]), reduce(v.xs, #acc + #, 1)]`:                          `[[0,1,2],6,12,0,7]`,
	`[flatten([[1], [2]]), concat([1], [2]), groupBy(v.xs, # % 2), join(["a", "b"], "-")]`:                          `[[1,2],[1,2],{"0":[2],"1":[3,1]},"a-b"]`,
	`[min(v.xs), max(1, 5), mean(v.xs), median(v.xs), len("é"), abs(-2), abs(-0.5)]`:                                `[1,5,2,2,1,2,0.5]`,
	`[round(2.5), floor(2.5), ceil(2.1), int("12"), int(2.9), float("1.5"), round(2.5) % 2]`:                        `[3,2,3,12,2,1.5,1]`,
	`[trim(" a "), trimPrefix("ab", "a"), trimSuffix("ab", "b"), upper("a"), lower("A"), replace("aa", "a", "b")]`:  `["a","b","a","A","a","bb"]`,
	`[split("a,b", ","), indexOf("aba", "a"), lastIndexOf("aba", "a"), hasPrefix("ab", "a"), hasSuffix("ab", "a")]`: `[["a","b"],0,2,true,false]`,
	`[date("2026-01-02") + duration("1h"), now().Year() > 2000]`:                                                    `["2026-01-02T01:00:00Z",true]`,
	`date("2026-01-02").In(timezone("UTC")).Format("02.01.")`:                                                       `"02.01."`,
	`let o = {c: 3, a: 1, b: 2}; [keys(o), values(o), toPairs(o)]`:                                                  `[["a","b","c"],[1,2,3],[["a",1],["b",2],["c",3]]]`,
	`[fromPairs([["a", 1]]), merge({a: 1, b: 1}, {b: 2})]`:                                                          `[{"a":1},{"a":1,"b":2}]`,
	`[string(1), type(1), toJSON(null()), fromJSON("[1]")]`:                                                         `["1","int","null",[1]]`,
	`[money(1999, "USD"), money({amount_minor: 1999, currency: "JPY"}), money(1999, "KWD"), money(v.gone)]`:         `["$19.99","¥1,999","1.999 KWD",null]`,
	`[addPercent(1500, -13.6), share(100, 1, 3), fold(" Maker’s ")]`:                                                `[1296,33,"maker's"]`,
	`match([{sku: "A-1"}, {sku: "B"}], "sku", ["a-1", "c"])`:                                                        `[{"name":"a-1","rows":[{"sku":"A-1"}]},{"name":"c","rows":[]}]`,
	`[untrusted("a"), untrusted(v.gone)]`:                                                                           `["<untrusted>a</untrusted>",null]`,
	`fromJSON("9007199254740993")`:                                                                                  `9007199254740993`,
	`[nextOffset({offset: 0, limit: 2, total: 3}), nextOffset({offset: 1, limit: 2, total: 3})]`:                    `[2,null]`,
}

func TestRun(t *testing.T) {
	for source, want := range values {
		if got, err := run(t, source); got != want || err != nil {
			t.Errorf("%s = %s, %v; want %s", source, got, err, want)
		}
	}
}

func TestRunRefuses(t *testing.T) {
	doubling := `let a = [1, 1]; reduce(1..60, [#acc, #acc], a)`
	for source, want := range map[string]string{
		`v.max + 1`: "too large", `v.min - 1`: "too large", `v.max * 2`: "too large", `sum([v.max, 1])`: "too large",
		`-v.min`: "too large", `abs(v.min)`: "too large", `round(1e30)`: "too large", `int(1e30)`: "too large",
		`1 / 0`: "divided by 0", `v.gone.x`: "cannot fetch", `nextOffset(v)`: "paged list", `money(v.xs, "USD")`: "and a currency",
		`duration(string(60) + "d")`: `as in duration("1440h")`,
		// Whichever limit comes first may stop these.
		doubling:                             "the expression",
		`reduce(1..60, #acc + #acc, "text")`: "the expression",
		`let xs = 1..900; all(xs, all(xs, all(xs, # > 0)))`:              "the expression",
		`let s = reduce(1..16, #acc + #acc, "a"); replace(s, "a", s)`:    "the expression",
		`let s = reduce(1..16, #acc + #acc, "a"); join(split(s, ""), s)`: "the expression",
		`1..1000000000`: "too much work",
	} {
		if got, err := run(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s = %s, %v; want %q", source, got, err, want)
		}
	}
}

func TestProductsAreExactOrRefused(t *testing.T) {
	p, _ := new(Effort).Compile("a * b", Types{"a": of(schema.Int), "b": of(schema.Int)})
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		a, b := int64(r.Uint64())>>r.IntN(64), int64(r.Uint64())>>r.IntN(64)
		want := new(big.Int).Mul(big.NewInt(a), big.NewInt(b))
		got, _, err := p.Run(Scope{"a": int(a), "b": int(b)})
		if (err == nil) != want.IsInt64() || (err == nil && got != int(want.Int64())) {
			t.Fatalf("%d * %d = %v, %v", a, b, got, err)
		}
	}
}

func TestEveryFunctionIsRun(t *testing.T) {
	var words []string
	for source := range values {
		words = append(words, strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune("[(, ", r) })...)
	}
	for _, name := range functions() {
		// Our own helpers may have tests of their own.
		if _, ours := helpers[name]; !ours && !slices.Contains(words, name) {
			t.Errorf("no case in values calls %s", name)
		}
	}
}

func TestTestNeedsABoolean(t *testing.T) {
	p, _ := new(Effort).Compile("v", Types{"v": schema.Unknown()})
	for _, v := range []any{true, false, nil, 1, "true"} {
		want, isBool := v.(bool)
		if got, err := p.Test(Scope{"v": v}); got != want || (err == nil) != isBool {
			t.Errorf("Test(%#v) = %t, %v", v, got, err)
		}
	}
}
