package measure

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

var typedPercent = regexp.MustCompile(`^(\d{1,6}(?:[.,]\d{1,2})?) ?(%?)$`)

// Read returns a figure that a person has typed, as Show takes it.
func (u Unit) Read(typed string, currency money.Currency) (int64, error) {
	switch u {
	case Money:
		return currency.Read(typed)
	case Percent:
		return readPercent(typed)
	default:
		return money.ReadNumber(money.Plain(typed), 0)
	}
}

func readPercent(typed string) (int64, error) {
	parts := typedPercent.FindStringSubmatch(money.Plain(typed))
	if parts == nil {
		return 0, fmt.Errorf("%q is not a percentage with at most two decimals, such as 20 or 12.5", typed)
	}
	hundredths, err := money.ReadNumber(parts[1], 2)
	if hundredths > 0 && hundredths < 100 && parts[2] == "" {
		return 0, fmt.Errorf("%q could mean %s or %d %%; add a %% sign", strings.TrimSpace(typed), Percent.Show(hundredths, ""), hundredths)
	}
	return hundredths, err
}
