package policy

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Charge is what a plan takes from one limit. Its figures are in its Unit:
// minor units, hundredths of a percent, or a count.
type Charge struct {
	// Subject names the limit, as in "refunds a day".
	Subject string       `json:"limit"`
	Measure measure.Name `json:"measure"`
	Unit    measure.Unit `json:"unit"`
	// Record is set if the limit is judged for each one.
	Record string `json:"record,omitempty"`
	// Label is what people call that record.
	Label  string `json:"label,omitempty"`
	Amount int64  `json:"amount"`
	// Used is what was taken before. Decide fills it in.
	Used int64 `json:"used"`
	Max  int64 `json:"max"`
	// Move is set if Amount is the distance between two prices. The agent's mask may hide those.
	Move *Move `json:"move,omitempty"`
	// With is the other kind of reduction that Amount includes, as Stack says.
	With  int64 `json:"with,omitempty"`
	Stack Stack `json:"stack,omitempty"`

	Limit   measure.Limit `json:"-"`
	Counter Counter       `json:"-"`
	// Price is set if the amount depends on how that price has moved within the Counter's period.
	Price *plan.PriceMove `json:"-"`

	// effects are the places of those that a charge for one record is made of.
	effects   []int
	recordKey string
	// inFile is the limit before any adjustment.
	inFile   *measure.Limit
	currency money.Currency
	oldest   time.Time
}

// A Counter selects the uses that a limit adds up.
type Counter struct {
	// Scope is a profile's name, or a budget's measure.
	Scope string
	// Measure is "" if nothing adds up. For a budget, it is the hash of a bucket.
	Measure measure.Name
	// Per is the rolling period; 0 is for ever.
	Per time.Duration
	// ByCaller selects only the caller's uses, and Record only that record's.
	ByCaller bool
	Record   string
}

// CounterOf returns that of a profile's limit or of a budget, for all records together.
func CounterOf(profile string, limit measure.Limit) Counter {
	if limit.Measure.Budget() != "" {
		return BudgetCounter(limit, "")
	}
	return Counter{Scope: profile, Measure: limit.Measure, Per: limit.Per, ByCaller: limit.By == measure.ByCaller}
}

// A Tally is what a Counter stands at.
type Tally struct {
	Used   int64
	Oldest time.Time
	// Moves are the changes to the prices of a charge's PriceGroup, newest first.
	Moves   []Use
	Deepest Deepest
}

func newCharge(limit *measure.Limit, currency money.Currency) Charge {
	c := Charge{Subject: limit.Subject(), Measure: limit.Measure, Unit: limit.Means().Unit, inFile: limit, currency: currency}
	return c.adjusted(nil)
}

func (c Charge) adjusted(adjustments measure.Adjustments) Charge {
	if c.inFile != nil {
		c.Limit = adjustments.Apply(*c.inFile, c.currency).In(c.currency)
		c.Max = c.Limit.Max
	}
	return c
}

// IsOf reports whether the charge is on this limit of its profile.
func (c Charge) IsOf(limit measure.Limit) bool {
	return c.inFile != nil && c.inFile.Key() == limit.Key()
}

// Currency is that of its figures, if they are money.
func (c Charge) Currency() money.Currency { return c.currency }

// IsLevel reports whether the charge is judged alone, and not added to earlier ones.
func (c Charge) IsLevel() bool { return c.Unit == measure.Percent }

// IsOfPrices reports whether the charge depends on what has been done to prices.
func (c Charge) IsOfPrices() bool { return c.Price != nil || c.Stack != 0 }

// PriceGroup names the prices whose moves bear on a charge that has a Price.
func (c Charge) PriceGroup() string { return cmp.Or(c.Price.Group, c.recordKey) }

// A Move is in minor units. From may be older than the price that the record has now.
type Move struct {
	From int64 `json:"from"`
	To   int64 `json:"to"`
	// Present is the price before the change, if the distance is measured from an earlier one.
	Present *int64 `json:"present,omitempty"`
}

// Hundredths rounds up, so that a limit is never passed by a fraction.
func Hundredths(percent float64) int64 { return int64(math.Ceil(min(percent, 1e9)*100 - 1e-9)) }

func (c Charge) with(t Tally) Charge {
	c.Used, c.oldest = t.Used, t.Oldest
	if c.Price != nil {
		starts := startingPrices(*c.Price, c.recordKey, t.Moves)
		if !c.Price.New {
			// A new variant is known only by its price, so an old one can pass for it. Its own moves count too.
			own := slices.DeleteFunc(slices.Clone(t.Moves), func(use Use) bool { return use.Price.New })
			starts = append(starts, startingPrices(*c.Price, c.recordKey, own)...)
		}
		for _, start := range starts {
			if distance := c.distanceFrom(start); distance >= c.Amount {
				c.Amount, c.Move = distance, &Move{From: start, To: c.Price.To}
			}
		}
		if c.Move != nil && c.Move.From != c.Price.From && !c.Price.New {
			c.Move.Present = new(c.Price.From)
		}
	}
	return c.stacked(t.Deepest)
}

func (c Charge) distanceFrom(from int64) int64 {
	to := c.Price.To
	if c.Measure == measure.Discount {
		return Hundredths(plan.Cut(from, to))
	}
	switch from {
	case to:
		return 0
	case 0:
		return Hundredths(100)
	}
	return Hundredths(math.Abs(float64(to-from)) * 100 / float64(from))
}

// startingPrices follows a price back through agents' moves, to where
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
