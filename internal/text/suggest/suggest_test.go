package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"total", "order_id", "amount_minor", "status"}
	for word, want := range map[string]string{
		"totl": "total", "ttoal": "total", "tötal": "total", "STATUS": "status", "orderId": "order_id",
		"amount": "amount_minor", "id": "order_id", "total_minor": "total",
		"colour": "", "": "", strings.Repeat("total_", 50): "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	for _, c := range []struct{ word, known, want string }{
		{"totl", "total id", `; did you mean "total"?`},
		{"colour", "total id", "; expected one of id, total"},
		{"colour", "", ""},
		{"colour", "a b c d e f g h i j k l m n o", "; expected one of a, b, c, d, e, f, g, h, i, j, k, l, m, n, …"},
	} {
		if got := Hint(c.word, strings.Fields(c.known)); got != c.want {
			t.Errorf("Hint(%q, %q) = %q, want %q", c.word, c.known, got, c.want)
		}
	}
}
