package policy

import (
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Footprint is what a call asked of its profile's limits, and the verdict. With it, the
// call can be judged by other limits without the store. It is a stored format.
type Footprint struct {
	Verdict  Verdict        `json:"verdict"`
	Currency money.Currency `json:"currency,omitempty"`
	// Target is the tool that a batch named.
	Target string `json:"target,omitempty"`
	// Besides is the verdict of all but the profile's limits, such as its rules and the tool's budgets. It is "" for Run.
	Besides Verdict `json:"besides,omitempty"`
	Sums    []Sum   `json:"sums,omitempty"`
	Levels  []Level `json:"levels,omitempty"`
	// Stood has what the counters of the limits stood at, but for those of one record.
	Stood []Stood `json:"stood,omitempty"`
}

// A Sum is what a call came to in one measure, on one record. Record is "" for a new one.
type Sum struct {
	Measure measure.Name `json:"measure"`
	Record  string       `json:"record,omitempty"`
	Amount  int64        `json:"amount"`
}

// A Level is a call's largest percentage in one measure, in hundredths.
type Level struct {
	Measure measure.Name `json:"measure"`
	// Judged says that a limit with this period measured it, together with earlier changes. Otherwise it is the call's own.
	Judged bool          `json:"judged,omitempty"`
	Per    time.Duration `json:"per,omitempty"`
	Amount int64         `json:"amount"`
}

// A Stood is what one counter had before a call.
type Stood struct {
	Measure measure.Name  `json:"measure"`
	By      measure.Split `json:"by,omitempty"`
	Per     time.Duration `json:"per,omitempty"`
	Used    int64         `json:"used"`
}

// FootprintOf returns that of a claim whose limits were weighed.
func FootprintOf(claim Claim, d Decision) Footprint {
	p := claim.Records.plan
	f := Footprint{Verdict: d.Verdict, Currency: p.Currency}
	if p.Batch != nil {
		f.Target = p.Batch.Tool.Name
	}
	if len(d.Holds) > 0 {
		f.Besides = Held
	}
	f.addUses(claim.Uses)
	for _, c := range d.Charges {
		stood := Stood{c.Measure, c.Limit.By, c.Limit.Per, c.Used}
		switch {
		case c.Measure.Budget() != "" && c.Over() && !c.Limit.Approvable:
			f.Besides = Refuse
		case c.Measure.Budget() != "" && c.Over() && f.Besides == "":
			f.Besides = Held
		case c.Measure.Budget() != "":
		case c.IsLevel():
			f.addLevel(Level{c.Measure, true, c.Limit.Per, c.Amount})
		case c.Limit.By != measure.ByRecord && !slices.Contains(f.Stood, stood):
			f.Stood = append(f.Stood, stood)
		}
	}
	return f
}

func (f *Footprint) addUses(uses []Use) {
	places := map[Sum]int{}
	for _, use := range uses {
		key := Sum{Measure: use.Measure, Record: use.Record}
		switch at, found := places[key]; {
		case measure.Name(use.Scope).Budget() != "":
		case use.Measure.IsLevel():
			f.addLevel(Level{Measure: use.Measure, Amount: ownLevel(use)})
		case found && use.Record != "":
			f.Sums[at].Amount += use.Amount
		default:
			places[key] = len(f.Sums)
			f.Sums = append(f.Sums, Sum{use.Measure, use.Record, use.Amount})
		}
	}
}

func ownLevel(use Use) int64 {
	return Charge{Measure: use.Measure, Amount: Hundredths(use.Percent), Price: use.Price}.with(Tally{}).Amount
}

func (f *Footprint) addLevel(level Level) {
	isAlike := func(l Level) bool {
		return l.Measure == level.Measure && l.Judged == level.Judged && l.Per == level.Per
	}
	if at := slices.IndexFunc(f.Levels, isAlike); at >= 0 {
		f.Levels[at].Amount = max(f.Levels[at].Amount, level.Amount)
	} else {
		f.Levels = append(f.Levels, level)
	}
}

// Claim returns what the call asks of these limits, with its charges in their order. isRough says that
// a percentage lacks the earlier changes that one of the limits would have measured it with.
func (f Footprint) Claim(profile string, limits []measure.Limit) (claim Claim, isRough bool) {
	switch f.Besides {
	case Refuse:
		claim.Refusal = Refusef(OverBudget, "it was over a budget of its tool")
	case Held:
		claim.hold(Hold{Kind: ByRule, Text: "a rule, or a budget of its tool, needed a person"})
	default:
	}
	for i, limit := range limits {
		c := newCharge(&limits[i], f.Currency)
		c.Counter = CounterOf(profile, limit)
		if !c.IsLevel() {
			f.chargeSums(&claim, i, c)
		} else if level := f.levelFor(limit); level != nil {
			c.Amount, c.Counter.Measure = level.Amount, ""
			claim.Charges, isRough = append(claim.Charges, c), isRough || !level.Judged
		}
	}
	return claim, isRough
}

func (f Footprint) chargeSums(claim *Claim, place int, c Charge) {
	for _, sum := range f.Sums {
		if sum.Measure != c.Measure {
			continue
		}
		each := c
		if each.Amount = sum.Amount; c.Limit.By == measure.ByRecord {
			each.recordKey, each.Counter.Record = sum.Record, sum.Record
			if sum.Record == "" {
				each.Counter.Measure = ""
			}
		}
		claim.addCharge(chargeKey{place, each.recordKey}, each)
	}
}

// levelFor returns nil if the call did not move the limit's measure.
func (f Footprint) levelFor(limit measure.Limit) (found *Level) {
	for i, level := range f.Levels {
		switch {
		case level.Measure != limit.Measure:
		case level.Judged && level.Per == limit.Per:
			return &f.Levels[i]
		case !level.Judged:
			found = &f.Levels[i]
		}
	}
	return found
}

// Used returns what a charge's counter stood at, if a limit had that counter then.
func (f Footprint) Used(c Charge) (used int64, isKnown bool) {
	for _, s := range f.Stood {
		if s.Measure == c.Measure && s.By == c.Limit.By && s.Per == c.Limit.Per {
			return s.Used, true
		}
	}
	return 0, false
}
