package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// A Size is how large an effect is in one measure.
type Size struct {
	// Amount is that of a sum, and Percent that of a level.
	Amount  int64
	Percent float64
	// Price is set in place of Percent when a price moves, and beside it for a list price.
	Price *PriceMove
}

// A PriceMove is in minor units.
type PriceMove struct {
	From, To int64
	// Group names the prices that belong together, as those of one product do.
	Group string
	// New says that the price is a new one, and From another of its group.
	New bool
}

// IsZero reports whether the effect does nothing in this measure.
func (s Size) IsZero() bool {
	return s.Amount == 0 && s.Percent == 0 && (s.Price == nil || (s.Price.From == s.Price.To && !s.Price.New))
}

// Known reports whether the effect's size can be told at all.
func (e *Effect) Known() bool { return e.fits }

// Size measures the effect. It fails if that takes a record which was not read.
func (e *Effect) Size(name measure.Name) (Size, error) {
	switch {
	case name == measure.Changes:
		return Size{Amount: 1}, nil
	case !e.fits:
		return Size{}, nil
	case name == measure.Offers:
		discount, err := e.Size(measure.Discount)
		if discount.Percent > 0 {
			return Size{Amount: 1}, nil
		}
		return Size{}, err
	}
	program := e.Declared.Measures[name]
	fields := e.Declared.OnlyWith[string(name)]
	isSent := func(field string) bool {
		_, sent := e.Request[field]
		return sent
	}
	if program == nil || (fields != nil && !slices.ContainsFunc(fields, isSent)) {
		return Size{}, nil
	}
	value, _, err := program.Run(e.scope)
	if err != nil {
		return Size{}, cmp.Or(e.Unreadable, err)
	}
	return sizeOf(name, value)
}

func sizeOf(name measure.Name, value any) (Size, error) {
	level := name.Unit() == measure.Percent
	switch value := value.(type) {
	case nil:
		if level {
			return Size{}, nil
		}
	case int:
		if level && value >= 0 {
			return Size{Percent: float64(value)}, nil
		}
		if value >= 0 && value <= registry.MaxAmount {
			return Size{Amount: int64(value)}, nil
		}
	case float64:
		if level && value >= 0 {
			return Size{Percent: value}, nil
		}
	case map[string]any:
		from, hasFrom := value["from"].(int)
		to, hasTo := value["to"].(int)
		if level && hasFrom && hasTo {
			move := &PriceMove{From: int64(from), To: int64(to), New: value["new"] == true}
			if group := value["group"]; group != nil {
				move.Group = jsonvalue.Hash(group)
			}
			if name == measure.Discount {
				return Size{Price: move, Percent: Cut(move.From, move.To)}, nil
			}
			return Size{Price: move}, nil
		}
	}
	return Size{}, fmt.Errorf("it comes to %s, which is no size", jsonvalue.Show(value))
}

// Cut is how far a price lies below another, in percent.
func Cut(from, to int64) float64 {
	if to >= from {
		return 0
	}
	return float64(from-to) * 100 / float64(from)
}
