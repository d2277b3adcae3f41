package measure_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// significant returns the digits of a text, without the zeros at either end.
func significant(text string) string {
	digits := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
	return strings.Trim(digits, "0")
}

// A figure has the digits that were typed, and is read back from the way that it is shown.
func FuzzTypedFigure(f *testing.F) {
	for _, typed := range []string{"$1500", "1.500,00", "1,500", "1'500.5", "1,00,000", "Rs. 5", "１２円", "0.5", "12.5 %", "-1", "999999999999999"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		for _, unit := range []measure.Unit{measure.Money, measure.Percent, measure.Count} {
			for _, currency := range []money.Currency{"USD", "EUR", "JPY", "KWD", "INR", "CHF"} {
				figure, err := unit.Read(typed, currency)
				if err != nil {
					continue
				}
				if figure < 0 || significant(strconv.FormatInt(figure, 10)) != significant(money.Plain(typed)) {
					t.Errorf("as %v in %s it is %d", unit, currency, figure)
				}
				shown := unit.Show(figure, currency)
				if again, err := unit.Read(shown, currency); err != nil || again != figure {
					t.Errorf("%d is shown as %s, which is read as %d: %v", figure, shown, again, err)
				}
			}
		}
	})
}

// The same holds for an amount in a profile's file.
func FuzzWrittenAmount(f *testing.F) {
	for _, text := range []string{"1,000.00 USD", "usd 5", "1,500 KWD", "1.500 KWD", "500JPY", "1.001 EUR", "5 ABC"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := money.Parse(text)
		if err != nil {
			return
		}
		again, err := money.Parse(amount.String())
		if err != nil || again != amount || significant(amount.String()) != significant(text) {
			t.Errorf("it is %s, which is read as %s: %v", amount, again, err)
		}
	})
}
