package measure

import (
	"fmt"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Limit caps one measure for the holders of a profile.
type Limit struct {
	Measure Name `json:"measure"`
	// Amounts has the cap of a money measure, and Max that of any other. A
	// percentage is in hundredths.
	Amounts []money.Amount `json:"amounts,omitempty"`
	Max     int64          `json:"max,omitempty"`
	// Per is the rolling period; 0 is for ever.
	Per time.Duration `json:"per,omitempty"`
	By  Split         `json:"by,omitempty"`
	// Approvable holds a call that goes over, instead of refusing it.
	Approvable bool `json:"approvable,omitempty"`
}

// A Split gives each record, or each caller, a counter of its own.
type Split string

// The splits.
const (
	Shared   Split = ""
	ByRecord Split = "record"
	ByCaller Split = "caller"
)

// In returns the limit as it binds a shop with this currency, in Max. Without
// an amount in that currency, every call needs a person.
func (l Limit) In(currency money.Currency) Limit {
	if l.Measure.Unit() != Money {
		return l
	}
	at := slices.IndexFunc(l.Amounts, func(a money.Amount) bool { return a.Currency == currency })
	if at < 0 {
		l.Max, l.Approvable = 0, true
	} else {
		l.Max = l.Amounts[at].Minor
	}
	return l
}

// Subject says what is counted, as in "refunds a day".
func (l Limit) Subject() string {
	text := l.Measure.Noun()
	if l.Per > 0 {
		text += " " + Period(l.Per)
	}
	switch {
	case l.By == ByRecord:
		text += " for each " + meanings[l.Measure].record
	case l.By == ByCaller:
		text += " for each caller"
	case l.Per == 0 && l.Measure.Unit() != Percent:
		text += " in all"
	}
	return text
}

// Figure writes the cap, and says whether a person can approve more. If the
// currency is not known, it takes the limit's first.
func (l Limit) Figure(currency money.Currency) (figure string, approvable bool) {
	currency = l.orFirst(currency)
	l = l.In(currency)
	return l.Measure.Show(l.Max, currency), l.Approvable
}

func (l Limit) orFirst(currency money.Currency) money.Currency {
	if currency == "" && len(l.Amounts) > 0 {
		return l.Amounts[0].Currency
	}
	return currency
}

// Describe puts the limit into words.
func (l Limit) Describe(currency money.Currency) string {
	figure, _ := l.Figure(currency)
	switch l = l.In(l.orFirst(currency)); {
	case l.Max == 0 && l.Approvable:
		return l.Measure.Noun() + " only with approval"
	case l.Max == 0:
		return "no " + l.Measure.Noun()
	case l.Approvable:
		return l.Subject() + " up to " + figure + ", more with approval"
	default:
		return l.Subject() + " up to " + figure
	}
}

// Day is the period of a profile's worst day.
const Day = 24 * time.Hour

// Period writes a length of time as in "a day" or "in 3 hours".
func Period(d time.Duration) string {
	for _, unit := range []struct {
		length    time.Duration
		one, many string
	}{{7 * Day, "a week", "weeks"}, {Day, "a day", "days"}, {time.Hour, "an hour", "hours"}, {time.Minute, "a minute", "minutes"}} {
		if d == unit.length {
			return unit.one
		}
		if d%unit.length == 0 {
			return fmt.Sprintf("in %d %s", d/unit.length, unit.many)
		}
	}
	return "in " + d.String()
}
