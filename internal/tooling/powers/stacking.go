package powers

import (
	"math"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// deepestCut returns what a price cut, a sale and a code take off together, in
// hundredths of a percent. It is 0 if they do not stack, or one has no bound.
func deepestCut(p *registry.Profile, currency money.Currency) int64 {
	discount := worstDay(p, measure.Discount, currency)
	// Each is measured together with the others, for as long as a limit remembers prices.
	if discount == nil || remembersPricesForADay(p) {
		return 0
	}
	var cut, sale, code int64
	if movers(p, measure.PriceChange) != nil {
		bound := worstDay(p, measure.PriceChange, currency)
		if bound == nil {
			return 0
		}
		cut = bound.Max
	}
	hasSales, hasCodes := kindsOfDiscount(p)
	if hasSales {
		sale = discount.Max
	}
	if hasCodes {
		code = discount.Max
	}
	deepest := stack(cut, sale, code)
	if deepest <= max(cut, sale, code) {
		return 0
	}
	return deepest
}

// kindsOfDiscount reports which kinds the profile can give without a person.
func kindsOfDiscount(p *registry.Profile) (sales, codes bool) {
	for _, t := range p.Tools {
		for _, w := range p.Writes(t) {
			effect, _ := w.Service.CompiledEffect()
			if effect == nil || !movesFreely(p, t, w, measure.Discount) {
				continue
			}
			sale, code := effect.DiscountKinds()
			sales, codes = sales || sale, codes || code
		}
	}
	return sales, codes
}

func remembersPricesForADay(p *registry.Profile) bool {
	return slices.ContainsFunc(p.Limits, func(l measure.Limit) bool {
		return l.Measure == measure.PriceChange && (l.Per == 0 || l.Per >= measure.Day)
	})
}

// stack takes each cut off what the one before has left.
func stack(cuts ...int64) int64 {
	kept := 1.0
	for _, cut := range cuts {
		kept *= max(0, 1-float64(cut)/1e4)
	}
	return int64(math.Round((1 - kept) * 1e4))
}
