package measure

import (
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

// Adjustments are those that have not ended, of one profile.
type Adjustments []Adjustment

// On returns the one that gives a limit of the file its figure in a shop with this currency, or nil.
func (all Adjustments) On(l Limit, currency money.Currency) (top *Adjustment) {
	for i, a := range all {
		// The file may have been locked, or the shop's currency changed, since it was made.
		binds := a.Key == l.Key() && (l.Amounts == nil || a.Currency == currency) && (!l.Locked || a.Max <= l.In(currency).Max)
		if binds && (top == nil || !a.Until.IsZero()) {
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
