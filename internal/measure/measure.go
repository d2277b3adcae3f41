// Package measure names the ways in which an effect's size is told.
package measure

import (
	"maps"
	"slices"
)

// A Name is what effects and limits call a measure.
type Name string

// The measures that code must know. The others are only data.
const (
	Changes     Name = "changes"
	Offers      Name = "offers"
	PriceChange Name = "price_change"
	Discount    Name = "discount"
)

// A Unit is what a measure counts in.
type Unit string

// The units. Percent is a level, judged for each record; the others are sums.
const (
	Count   Unit = "count"
	Units   Unit = "units"
	Money   Unit = "money"
	Percent Unit = "percent"
)

var units = map[Name]Unit{
	Changes:          Count,
	"refunded":       Money,
	"marked_paid":    Money,
	"marked_unpaid":  Money,
	"ordered":        Money,
	"shipped_unpaid": Money,
	"redirected":     Money,
	"cancellations":  Count,
	"published":      Count,
	Offers:           Count,
	"removals":       Count,
	"stock_change":   Units,
	"messages":       Count,
	"outbound_text":  Count,
	PriceChange:      Percent,
	Discount:         Percent,
}

// Unit returns the measure's unit, or "" if there is no such measure.
func (n Name) Unit() Unit { return units[n] }

// Names lists every measure.
func Names() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(units)) {
		names = append(names, string(name))
	}
	return names
}
