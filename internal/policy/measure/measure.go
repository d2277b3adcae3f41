// Package measure names the ways in which an effect's size is told.
package measure

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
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

// A Meaning is a measure's unit, and what people call it and its records.
type Meaning struct {
	Unit   Unit   `json:"unit"`
	Noun   string `json:"noun"`
	Record string `json:"record"`
}

// AnyValue is the Record of a budget that is split by something other than a record's id.
const AnyValue = "value"

const budgetPrefix = "budget:"

// OfBudget returns the measure that a tool file's budget counts.
func OfBudget(name string) Name { return Name(budgetPrefix + name) }

// Budget returns the name of the budget that n is of, or "".
func (n Name) Budget() string {
	if name, isBudget := strings.CutPrefix(string(n), budgetPrefix); isBudget {
		return name
	}
	return ""
}

var meanings = map[Name]Meaning{
	Changes:          {Count, "changes", "record"},
	"refunded":       {Money, "refunds", "order"},
	"marked_paid":    {Money, "orders marked paid", "order"},
	"marked_unpaid":  {Money, "orders marked unpaid", "order"},
	"ordered":        {Money, "goods ordered", "order"},
	"shipped_unpaid": {Money, "goods shipped unpaid", "order"},
	"redirected":     {Money, "orders redirected", "order"},
	"cancellations":  {Count, "cancellations", "order"},
	"published":      {Count, "products put on sale", "product"},
	Offers:           {Count, "offers", "record"},
	"identifiers":    {Count, "SKUs and barcodes changed", "variant"},
	"removals":       {Count, "removals", "record"},
	"stock_change":   {Units, "units of stock moved", "record"},
	"messages":       {Count, "messages to customers", "order"},
	"outbound_text":  {Count, "texts sent or published", "record"},
	PriceChange:      {Percent, "price moves", "variant"},
	Discount:         {Percent, "discounts", "offer"},
}

// IsLevel reports whether the measure is judged for each record, and not summed. No file can declare such a one.
func (n Name) IsLevel() bool { return meanings[n].Unit == Percent }

// Show writes a figure. A percentage is given in hundredths.
func (u Unit) Show(figure int64, currency money.Currency) string {
	switch u {
	case Money:
		return currency.Format(figure)
	case Percent:
		return strconv.FormatFloat(float64(figure)/100, 'f', -1, 64) + " %"
	default:
		return strconv.FormatInt(figure, 10)
	}
}

// A Table has the measures that files declare. Its methods know the built-in ones too.
type Table map[Name]Meaning

// Builtin is the table of a folder that declares none.
var Builtin Table

// Of returns a measure's meaning, which is zero if there is no such measure.
func (t Table) Of(name Name) Meaning { return cmp.Or(t[name], meanings[name]) }

// All lists every measure, by name.
func (t Table) All() []Name {
	names := slices.AppendSeq(slices.Collect(maps.Keys(meanings)), maps.Keys(t))
	slices.Sort(names)
	return slices.Compact(names)
}

// Names is All as text.
func (t Table) Names() (names []string) {
	for _, name := range t.All() {
		names = append(names, string(name))
	}
	return names
}
