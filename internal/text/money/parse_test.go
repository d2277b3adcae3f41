package money

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"100.00 USD": "100.00 USD", "100 usd": "100.00 USD", "USD 1,000.5": "1,000.50 USD", "100\u00a0EUR": "100.00 EUR", "15000JPY": "15,000 JPY", "1.250 KWD": "1.250 KWD",
		"100": "code of its currency", "$100": "code of its currency", "-1 USD": "code of its currency", "USD 1 EUR": "code of its currency",
		"100,00 EUR": "more than one way", "1.000,00 EUR": "more than one way", "1,500 KWD": "more than one way",
		"1.000 EUR": "2 decimals", "1.5 JPY": "0 decimals", "1 UDS": "not the code", "99999999999999 USD": "15 digits",
	} {
		amount, err := Parse(text)
		if (err == nil && amount.String() != want) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: got %v, %v; want %s", text, amount, err, want)
		}
	}
}
