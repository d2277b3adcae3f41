package measure

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Limit caps one measure, for the holders of a profile or the callers of a tool.
type Limit struct {
	Measure Name `json:"measure"`
	// Meaning is zero for a built-in measure.
	Meaning Meaning `json:"meaning,omitzero"`
	// Amounts has a profile's cap on money, and Max any other. A percentage is in hundredths.
	Amounts []money.Amount `json:"amounts,omitempty"`
	Max     int64          `json:"max,omitempty"`
	// Per is the rolling period; 0 is for ever.
	Per time.Duration `json:"per,omitempty"`
	By  Split         `json:"by,omitempty"`
	// Approvable holds a call that goes over, instead of refusing it.
	Approvable bool `json:"approvable,omitempty"`
	// Locked forbids an adjustment that raises it.
	Locked bool `json:"locked,omitempty"`
	// Overlay is set on a limit that is shown with an adjusted figure.
	Overlay *Overlay `json:"-"`
}

// A Split gives each record, or each caller, a counter of its own.
type Split string

// The splits.
const (
	Shared   Split = ""
	ByRecord Split = "record"
	ByCaller Split = "caller"
)

// Means returns the meaning of the limit's measure.
func (l Limit) Means() Meaning { return cmp.Or(l.Meaning, meanings[l.Measure]) }

// Show writes a figure in the limit's unit.
func (l Limit) Show(figure int64, currency money.Currency) string {
	return l.Means().Unit.Show(figure, currency)
}

// In returns the limit as it binds a shop with this currency, in Max. Without
// an amount for that currency, every call needs a person.
func (l Limit) In(currency money.Currency) Limit {
	if l.Amounts != nil {
		var covered bool
		l.Max, covered = l.amountIn(currency)
		l.Approvable = l.Approvable || !covered
	}
	return l
}

// Covers reports whether the limit has a figure for a shop with this currency.
func (l Limit) Covers(currency money.Currency) bool {
	_, covered := l.amountIn(currency)
	return covered || l.Amounts == nil
}

func (l Limit) amountIn(currency money.Currency) (minor int64, found bool) {
	for _, a := range l.Amounts {
		switch {
		case a.Currency == currency:
			return a.Minor, true
		case a.About && !found:
			minor, found = a.Like(currency), true
		}
	}
	return minor, found
}

// Subject says what is counted, as in "refunds a day".
func (l Limit) Subject() string {
	text := l.Means().Noun
	if l.Measure.Budget() != "" {
		return text
	}
	return text + l.span()
}

// span says over what the limit counts, after a space.
func (l Limit) span() (text string) {
	if l.Per > 0 {
		text = " " + Period(l.Per)
	}
	switch {
	case l.By == ByRecord:
		text += " for each " + l.Means().Record
	case l.By == ByCaller:
		text += " for each agent"
	case l.Per == 0 && l.Means().Unit != Percent:
		text += " in all"
	}
	return text
}

// Figure writes the cap, and says whether a person can approve more. If the
// currency is not known, it takes the limit's first.
func (l Limit) Figure(currency money.Currency) (figure string, approvable bool) {
	currency = l.orFirst(currency)
	l = l.In(currency)
	return l.Show(l.Max, currency), l.Approvable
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
	if l.Measure.Budget() != "" {
		figure += l.span()
	}
	switch l = l.In(l.orFirst(currency)); {
	case l.Max == 0 && l.Approvable:
		return l.Means().Noun + " only with approval"
	case l.Max == 0 && l.Measure.Budget() == "":
		return "no " + l.Means().Noun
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
