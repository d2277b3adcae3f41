package bom_test

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/bom"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, data, want string }{
		{"nothing", "", ""},
		{"no mark", "é", "é"},
		{"UTF-8", "\uFEFFé", "é"},
		{"UTF-16 LE", "\xff\xfe\xe9\x00", "é"},
		{"UTF-16 BE", "\xfe\xff\x00\xe9", "é"},
		{"UTF-16 cut short", "\xff\xfea\x00b", "a\uFFFD"},
		{"a later mark stays", "a\uFEFF", "a\uFEFF"},
		{"bad UTF-8 stays", "\xe9a", "\xe9a"},
		{"bad UTF-8 after a mark stays", "\uFEFF\xe9a", "\xe9a"},
	} {
		if got := string(bom.Decode([]byte(c.data))); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
