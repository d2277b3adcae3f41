package testkit

import "testing"

// A matcher that accepted too much would let every test built on it pass.
func TestFits(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		got, pattern JSON
		want         bool
	}{
		{`{"a":1,"b":2}`, `{"a":1}`, true},
		{`{"a":1}`, `{"a":2}`, false},
		{`{"a":1}`, `{"a":"1"}`, false},
		{`{}`, `{"a":0}`, false},
		{`{}`, `{"a":null}`, true},
		{`{"a":{}}`, `{"a":null}`, false},
		{`null`, `{}`, false},
		{`null`, `[]`, false},
		{`[1,2]`, `[1]`, false},
		{`[{"a":1,"b":2}]`, `[{"a":1}]`, true},
		{`9007199254740993`, `9007199254740992`, false},
	} {
		Equal(t, string(c.got+" fits "+c.pattern), fits(c.got.decode(t), c.pattern.decode(t)), c.want)
	}
}
