package jsonvalue

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]any{
		`9007199254740993`:   9007199254740993,
		`9007199254740993.0`: 9007199254740993,
		`1e3`:                1000,
		`-0`:                 0,
		`19.99`:              19.99,
		`null`:               nil,
		`[]`:                 []any{},
		`{"a":[true,"é"]}`:   map[string]any{"a": []any{true, "é"}},
	} {
		if got, err := Parse([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%s) = %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		``:                        "not valid JSON",
		`[1,]`:                    "not valid JSON",
		`{"a":1`:                  "not valid JSON",
		`1 2`:                     "text follows",
		`{"a":1,"a":2}`:           `"a" is given twice`,
		"\"\xe9\"":                "UTF-8",
		`{"n":1e9999999}`:         "n: the number 1e9999999 is too large",
		`9223372036854775808`:     "must fit 64 bits",
		`1.000000000000000000001`: "fraction would be lost",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s): %v; want %q", text, err, want)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, ok := range map[int]bool{MaxDepth: true, MaxDepth + 1: false} {
		if _, err := Parse([]byte(strings.Repeat("[", depth) + strings.Repeat("]", depth))); (err == nil) != ok {
			t.Errorf("depth %d: %v", depth, err)
		}
	}
}

func TestIntegersStayExactInEverySpelling(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		n := int(r.Uint64())
		for _, suffix := range []string{"", ".0", "e0", "0e-1"} {
			if got, err := Number(strconv.Itoa(n) + suffix); got != n {
				t.Fatalf("%d%s = %v, %v", n, suffix, got, err)
			}
		}
	}
}

func TestDecode(t *testing.T) {
	got, err := Decode([]byte(`{"a":[1,1e999]}`))
	if want := (map[string]any{"a": []any{1, json.Number("1e999")}}); err != nil || !reflect.DeepEqual(got, want) || Bounded(got) {
		t.Errorf("got %#v, %v; bounded = %t", got, err, Bounded(got))
	}
	if got, err := Decode(nil); got != nil || err != nil {
		t.Errorf("no bytes gave %v, %v", got, err)
	}
	if _, err := Decode([]byte(`{}<html>`)); err == nil {
		t.Error("trailing text was accepted")
	}
}

func TestLongListsAndWideObjectsAreReadWhole(t *testing.T) {
	for _, size := range []int{longRun - 1, longRun, longRun + 1, 2 * longRun, 2*longRun + 1} {
		list, object := []any{}, map[string]any{}
		for i := range size {
			list, object[strconv.Itoa(i)] = append(list, i), map[string]any{"i": i}
		}
		for _, want := range []any{list, object} {
			if got, err := Parse(MustEncode(want)); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("a %T of %d came back otherwise: %v", want, size, err)
			}
		}
		repeated := strings.TrimSuffix(string(MustEncode(object)), "}") + `,"0":1}`
		if _, err := Parse([]byte(repeated)); err == nil {
			t.Errorf("a key was repeated after %d others", size)
		}
	}
}

func TestMarksInATextHaveNoWeight(t *testing.T) {
	for text, extra := range map[string]int64{`"{[,:\"{"`: 0, `["\\",{}]`: costs['['] + costs[','] + costs['{']} {
		if got, want := Weight([]byte(text), 0), int64(len(text))+extra; got != want {
			t.Errorf("Weight(%s) = %d, want %d", text, got, want)
		}
	}
}

func TestText(t *testing.T) {
	if got := Show(map[string]any{"b": "<&>", "a": 1}); got != `{"a":1,"b":"<&>"}` {
		t.Errorf("Show = %s", got)
	}
	if got := Clip("aéb", 2); got != "a…" {
		t.Errorf("Clip = %q", got)
	}
}

func TestCloneSharesNothing(t *testing.T) {
	inner := []any{1}
	clone := Clone(map[string]any{"a": inner})
	inner[0] = 2
	if got := Show(clone); got != `{"a":[1]}` {
		t.Errorf("clone = %s", got)
	}
}

// FuzzDecode holds Decode and Valid to encoding/json.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-0.50,1e999,true,null,{}],"a":"\u00e9\ud800\n"}`, "\"\xe9\"", `[1,]`, `{"a"}`, `{1:2}`, `[}`, `]`, `[,]`, `1 2`, ` `,
		strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000), strings.Repeat("[", 10_001) + strings.Repeat("]", 10_001),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		valid := json.Valid(data)
		got, err := Decode(data)
		if len(data) > 0 && (err == nil) != valid || Valid(data) != (valid && utf8.Valid(data)) {
			t.Fatalf("encoding/json says valid = %t; Decode: %v; Valid: %t", valid, err, Valid(data))
		}
		var want any
		if json.Unmarshal(data, &want) != nil {
			return
		}
		for _, text := range [][]byte{MustEncode(got), AppendValue(nil, got)} {
			var again any
			if err := json.Unmarshal(text, &again); err != nil || !reflect.DeepEqual(again, want) {
				t.Errorf("got %#v, %v; want %#v", again, err, want)
			}
		}
	})
}
