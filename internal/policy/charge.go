package policy

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Charge is what a plan takes from one limit of a profile. Its figures are in
// the measure's unit: minor units, or hundredths of a percent.
type Charge struct {
	// Subject names the limit, as in "refunds a day".
	Subject string       `json:"limit"`
	Measure measure.Name `json:"measure"`
	// Record is set if the limit is judged for each one.
	Record string `json:"record,omitempty"`
	Amount int64  `json:"amount"`
	// Used is what was taken before. Decide fills it in.
	Used int64 `json:"used"`
	Max  int64 `json:"max"`

	// Move is set if Amount is the distance between two prices. The agent's mask may hide those.
	Move      *Move           `json:"-"`
	Limit     measure.Limit   `json:"-"`
	RecordKey string          `json:"-"`
	Price     *plan.PriceMove `json:"-"`
	// Lookback is how far back the moves of Price count; 0 is for ever.
	Lookback time.Duration `json:"-"`
	currency money.Currency
}

// A Move is in minor units. From may be older than the price that the record has now.
type Move struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

// A Tally is what the ledger has on a Charge, within its limit's period.
type Tally struct {
	Used   int64
	Oldest time.Time
	// Moves are the profile's changes to the prices of the same group, newest first.
	Moves []Use
}

func newCharge(limit measure.Limit, size plan.Size, e *plan.Effect, currency money.Currency) Charge {
	limit = limit.In(currency)
	c := Charge{Subject: limit.Subject(), Measure: limit.Measure, Amount: size.Amount, Max: limit.Max, Limit: limit, Price: size.Price, Lookback: limit.Per, currency: currency}
	if c.IsLevel() {
		c.Amount = hundredths(size.Percent)
	}
	if c.IsLevel() || limit.By == measure.ByRecord {
		c.Record, c.RecordKey = e.Record, e.RecordKey
	}
	return c
}

// IsLevel reports whether the charge is judged alone, and not added to earlier ones.
func (c Charge) IsLevel() bool { return c.Measure.Unit() == measure.Percent }

// hundredths rounds up, so that a limit is never passed by a fraction.
func hundredths(percent float64) int64 { return int64(math.Ceil(min(percent, 1e9)*100 - 1e-9)) }

func (c Charge) with(t Tally) Charge {
	c.Used = t.Used
	if c.Price != nil {
		starts := startingPrices(*c.Price, c.RecordKey, t.Moves)
		if !c.Price.New {
			// A new variant is known only by its price, so an old one can pass for it. Its own moves count too.
			own := slices.DeleteFunc(slices.Clone(t.Moves), func(use Use) bool { return use.Price.New })
			starts = append(starts, startingPrices(*c.Price, c.RecordKey, own)...)
		}
		for _, start := range starts {
			if distance := c.distanceFrom(start); distance >= c.Amount {
				c.Amount, c.Move = distance, &Move{start, c.Price.To}
			}
		}
	}
	return c
}

// forEachPrice has each price of a discount measured from where price_change measures.
func (c Charge) forEachPrice(offered []plan.PriceMove, limits []measure.Limit) (charges []Charge) {
	at := slices.IndexFunc(limits, func(l measure.Limit) bool { return l.Measure == measure.PriceChange })
	if at < 0 || len(offered) == 0 {
		return []Charge{c}
	}
	for _, move := range offered {
		each := c
		each.Price, each.Lookback = &move, limits[at].Per
		each.RecordKey = cmp.Or(move.RecordKey, c.RecordKey)
		each.Amount = hundredths(plan.Cut(move.From, move.To))
		charges = append(charges, each)
	}
	return charges
}

func (c Charge) distanceFrom(from int64) int64 {
	to := c.Price.To
	if c.Measure == measure.Discount {
		return hundredths(plan.Cut(from, to))
	}
	switch from {
	case to:
		return 0
	case 0:
		return hundredths(100)
	}
	return hundredths(math.Abs(float64(to-from)) * 100 / float64(from))
}

// startingPrices follows a price back through the profile's own moves, to where
// it stood before them. A new price stems from the one that it was measured
// against. A price that somebody else set meanwhile is a start too.
func startingPrices(move plan.PriceMove, record string, earlier []Use) (starts []int64) {
	at, isNew := move.From, move.New
	for _, use := range earlier {
		own := use.Record == record && !isNew && !use.Price.New
		stems := (isNew || use.Price.New) && use.Price.To == at
		if !own && !stems {
			continue
		}
		if use.Price.To != at {
			starts = append(starts, at)
		}
		at, record, isNew = use.Price.From, use.Record, use.Price.New
	}
	return append(starts, at)
}

// Over reports whether the charge passes its limit.
func (c Charge) Over() bool { return c.Amount > 0 && c.Used+c.Amount > c.Max }

func (c Charge) key() [2]string { return [2]string{c.Subject, c.Record} }

// describeExcess says which limit, how much is left, and when it renews.
func (c Charge) describeExcess(t Tally) string {
	show := func(figure int64) string { return c.Measure.Show(figure, c.currency) }
	if len(c.Limit.Amounts) > 0 && !slices.ContainsFunc(c.Limit.Amounts, func(a money.Amount) bool { return a.Currency == c.currency }) {
		return fmt.Sprintf("the limit on %s has no amount in %s, so %s needs a person", c.Subject, c.currency, show(c.Amount))
	}
	text := fmt.Sprintf("%s would pass the limit of %s on %s", show(c.Amount), show(c.Max), c.Subject)
	if c.Record != "" {
		text += " (" + c.Record + ")"
	}
	switch {
	case c.Price != nil && !t.Oldest.IsZero() && c.Limit.Per > 0:
		return text + ", measured from where the price stood before your earlier changes; those stop counting from " + renewal(t, c.Limit)
	case c.Price != nil && !t.Oldest.IsZero():
		return text + ", measured from where the price stood before your earlier changes"
	case c.IsLevel():
		return text
	}
	text += ", of which " + show(max(0, c.Max-c.Used)) + " is left"
	switch {
	case c.Limit.Per == 0:
		return text + " (it does not renew)"
	case c.Amount > c.Max:
		return text + " (waiting will not help)"
	}
	return text + " (it renews from " + renewal(t, c.Limit) + ")"
}

func renewal(t Tally, limit measure.Limit) string {
	return t.Oldest.Add(limit.Per).UTC().Format(time.RFC3339)
}
