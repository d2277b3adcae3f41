package money

import "testing"

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		currency Currency
		minor    int64
		want     string
	}{
		{"USD", 15000, "$150.00"},
		{"USD", 5, "$0.05"},
		{"USD", 0, "$0.00"},
		{"EUR", -123456789, "-€1,234,567.89"},
		{"JPY", 15000, "¥15,000"},
		{"KRW", 999, "999 KRW"},
		{"KWD", 1250, "1.250 KWD"},
		{"IQD", 7, "0.007 IQD"},
		{"CAD", 100000, "1,000.00 CAD"},
		{"", 1999, "1999 minor units"},
	} {
		if got := c.currency.Format(c.minor); got != c.want {
			t.Errorf("%d of %q is %s, want %s", c.minor, c.currency, got, c.want)
		}
	}
}
