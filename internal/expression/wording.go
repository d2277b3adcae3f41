package expression

import (
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// lateHelpers came after the first release, so they take no name from a lookup:
// only a call is rewritten to reach them.
var lateHelpers = map[string]helper{
	"money":      formatMoney,
	"untrusted":  masking(mask.Untrusted),
	"addPercent": addPercent,
	"share":      share,
	"fold":       fold,
	"match":      match,
}

const latePrefix = "$"

// formatMoney writes a Money record, or minor units and a currency, for people. It passes nil through.
func formatMoney(args ...any) (any, error) {
	if args[0] == nil {
		return nil, nil
	}
	if record, ok := args[0].(map[string]any); ok {
		args = []any{record["amount_minor"], record["currency"]}
	}
	minor, whole := args[0].(int)
	currency, named := args[len(args)-1].(string)
	if !whole || !named {
		return nil, errors.New("money needs an amount such as data.total, or whole minor units and a currency")
	}
	return money.Currency(currency).Format(int64(minor)), nil
}
