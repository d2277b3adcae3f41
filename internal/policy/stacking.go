package policy

import (
	"cmp"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A code takes its share off a price that may have been cut, or be in a sale. So each
// of the two is measured together with the deepest that agents have made of the other.

// A Stack says which other kind of reduction a charge comes on top of.
type Stack int

// The kinds. A charge of the zero kind stands alone.
const (
	OnCuts Stack = iota + 1
	OnCodes
)

// Deepest has, in hundredths of a percent, the largest reductions that agents have made
// by themselves within a period, and that have not been undone.
type Deepest struct{ Cut, Code int64 }

// stacked adds the other kind of reduction to a charge that lowers what shoppers pay.
func (c Charge) stacked(deepest Deepest) Charge {
	other, own := deepest.Cut, c.Amount
	if c.Stack == OnCodes {
		other, own = deepest.Code, 0
		if c.Move != nil && c.Price.To < c.Price.From {
			own = Hundredths(plan.Cut(c.Move.From, c.Move.To))
		}
	}
	const whole = 100 * 100
	if c.Stack == 0 || other == 0 || own == 0 || own >= whole {
		return c
	}
	if together := whole - (whole-own)*(whole-other)/whole; together > c.Amount {
		c.Amount, c.With = together, other
	}
	return c
}

// pricePeriod is how far back the profile's limits follow a price, if they do.
func pricePeriod(limits []measure.Limit) (per time.Duration, follows bool) {
	at := slices.IndexFunc(limits, func(l measure.Limit) bool { return l.Measure == measure.PriceChange })
	if at < 0 {
		return 0, false
	}
	return limits[at].Per, true
}

// ofDiscount has each price of a sale measured from where price_change measures, and a code on top of the cuts since.
func (c Charge) ofDiscount(offered []plan.PriceMove, limits []measure.Limit) (charges []Charge) {
	per, follows := pricePeriod(limits)
	if !follows {
		return []Charge{c}
	}
	if c.Counter.Per = per; len(offered) == 0 {
		c.Stack = OnCuts
		return []Charge{c}
	}
	for _, move := range offered {
		each := c
		each.Price, each.Stack = &move, OnCodes
		each.recordKey = cmp.Or(move.RecordKey, c.recordKey)
		each.Amount = Hundredths(plan.Cut(move.From, move.To))
		charges = append(charges, each)
	}
	return charges
}
