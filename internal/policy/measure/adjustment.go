package measure

import (
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

// A Key tells one limit of a profile from the others.
type Key struct {
	Measure    Name          `json:"measure"`
	By         Split         `json:"by,omitempty"`
	Per        time.Duration `json:"per,omitempty"`
	Approvable bool          `json:"approvable"`
}

// Key returns the limit's.
func (l Limit) Key() Key { return Key{l.Measure, l.By, l.Per, l.Approvable} }

// An Adjustment is a person's figure for a limit, which lies over that of the profile's file.
type Adjustment struct {
	Profile string `json:"profile"`
	Key
	// Max is in the limit's unit. Currency is set for money.
	Max      int64          `json:"max"`
	Currency money.Currency `json:"currency,omitempty"`
	// Until is zero if it does not end. One that ends lies over one that does not.
	Until  time.Time `json:"until,omitzero"`
	MadeBy string    `json:"made_by"`
	MadeAt time.Time `json:"made_at"`
}

// Limit returns the one that it is of, without a figure.
func (k Key) Limit() Limit {
	return Limit{Measure: k.Measure, By: k.By, Per: k.Per, Approvable: k.Approvable}
}

// Binds reports whether it is of this limit of a file. The file may have been locked, or the shop's currency changed, since it was made.
func (a Adjustment) Binds(l Limit, currency money.Currency) bool {
	return a.Key == l.Key() && (l.Amounts == nil || a.Currency == currency) && (!l.Locked || a.Max <= l.In(currency).Max)
}

// An Overlay is an adjustment with the figures beneath it.
type Overlay struct {
	Adjustment
	// Afterwards is the figure once it has ended.
	InFile, Afterwards int64
}

// Adjustments are those that have not ended, of one profile.
type Adjustments []Adjustment

// On returns the one that gives a limit of the file its figure in a shop with this currency, or nil.
func (all Adjustments) On(l Limit, currency money.Currency) (top *Adjustment) {
	for i, a := range all {
		if a.Binds(l, currency) && (top == nil || !a.Until.IsZero()) {
			top = &all[i]
		}
	}
	return top
}

// Apply returns a limit of the file as it binds a shop with this currency.
func (all Adjustments) Apply(l Limit, currency money.Currency) Limit {
	switch a := all.On(l, currency); {
	case a == nil:
	case l.Amounts != nil:
		l.Amounts = []money.Amount{{Minor: a.Max, Currency: currency}}
	default:
		l.Max = a.Max
	}
	return l
}

// Shown is Apply for a limit that is put into words, which then has an Overlay if it is adjusted.
func (all Adjustments) Shown(l Limit, currency money.Currency) Limit {
	shown := all.Apply(l, currency)
	if top := all.On(l, currency); top != nil {
		lasting := slices.DeleteFunc(slices.Clone(all), func(a Adjustment) bool { return !a.Until.IsZero() })
		shown.Overlay = &Overlay{*top, l.In(currency).Max, lasting.Apply(l, currency).In(currency).Max}
	}
	return shown
}

// DescribeBoth is Describe with the figure of the file, if the limit is adjusted.
func (l Limit) DescribeBoth(currency money.Currency) string {
	if l.Overlay == nil {
		return l.Describe(currency)
	}
	note := "adjusted from " + l.Show(l.Overlay.InFile, currency)
	if until := l.Overlay.Until; !until.IsZero() {
		note += " until " + until.UTC().Format(time.RFC3339)
		if l.Overlay.Afterwards != l.Overlay.InFile {
			note += ", then " + l.Show(l.Overlay.Afterwards, currency)
		}
	}
	return l.Describe(currency) + " (" + note + ")"
}
