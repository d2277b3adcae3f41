package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Size is how large an effect is in one measure.
type Size struct {
	// Amount is that of a sum, and Percent that of a level.
	Amount  int64
	Percent float64
	// Price is set in place of Percent when a price moves.
	Price *PriceMove
	// Offered are the prices behind a discount, which leave each record's own price where it is.
	Offered []PriceMove
}

// A PriceMove is in minor units.
type PriceMove struct {
	From, To int64
	// Group names the prices that belong together, as those of one product do.
	Group string
	// New says that the price is a new one, and From another of its group.
	New bool
	// RecordKey is set if the price is not that of the effect's own record.
	RecordKey string
}

// IsZero reports whether the effect does nothing in this measure.
func (s Size) IsZero() bool {
	return s.Amount == 0 && s.Percent == 0 && len(s.Offered) == 0 && (s.Price == nil || (s.Price.From == s.Price.To && !s.Price.New))
}

// Sizes has an effect's size in each measure that it moves, or why that cannot be told.
type Sizes struct {
	Known  map[measure.Name]Size
	Faults map[measure.Name]error
}

// Sizes measures the effect in every way.
func (e *Effect) Sizes() Sizes {
	if e.packed != nil {
		return e.packed.unpackSizes()
	}
	if e.sizes != nil {
		return *e.sizes
	}
	e.sizes = &Sizes{Known: map[measure.Name]Size{}, Faults: map[measure.Name]error{}}
	names := []measure.Name{measure.Changes, measure.Offers}
	if e.Declared != nil {
		names = slices.AppendSeq(names, maps.Keys(e.Declared.Measures))
	}
	for _, name := range names {
		size, err := e.Size(name)
		switch {
		case err != nil && e.HasLateIDs():
			// It is judged again in its turn, when its record is known.
		case err != nil:
			e.sizes.Faults[name] = err
		case !size.IsZero():
			e.sizes.Known[name] = size
		}
	}
	return *e.sizes
}

// Size measures the effect. It fails if that takes a record which was not read.
func (e *Effect) Size(name measure.Name) (Size, error) {
	switch {
	case e.isChecked():
		return e.packed.size(name)
	case name == measure.Changes:
		return Size{Amount: 1}, nil
	case e.Declared == nil:
		return Size{}, nil
	case name == measure.Offers:
		discount, err := e.Size(measure.Discount)
		if !discount.IsZero() {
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
	value, _, err := program.Run(e.view())
	if err != nil {
		return Size{}, cmp.Or(e.Unreadable, err)
	}
	return sizeOf(name, value)
}

func sizeOf(name measure.Name, value any) (Size, error) {
	level := name.IsLevel()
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
		if name == measure.Discount {
			return sizeOf(name, []any{value})
		}
		if move, isMove := moveOf(value); level && isMove {
			return Size{Price: &move}, nil
		}
	case []any:
		if size, areMoves := offerOf(value); name == measure.Discount && areMoves {
			return size, nil
		}
	}
	return Size{}, fmt.Errorf("it comes to %s, which is no size", jsonvalue.Show(value))
}

func offerOf(prices []any) (size Size, areMoves bool) {
	for _, price := range prices {
		fields, _ := price.(map[string]any)
		move, isMove := moveOf(fields)
		if !isMove {
			return Size{}, false
		}
		size.Offered = append(size.Offered, move)
		size.Percent = max(size.Percent, Cut(move.From, move.To))
	}
	return size, true
}

func moveOf(fields map[string]any) (move PriceMove, isMove bool) {
	from, hasFrom := fields["from"].(int)
	to, hasTo := fields["to"].(int)
	move = PriceMove{From: int64(from), To: int64(to), New: fields["new"] == true}
	if group := fields["group"]; group != nil {
		move.Group = jsonvalue.Hash(group)
	}
	if record, named := fields["record"].(string); named {
		move.RecordKey = recordKey(record, fields["id"])
	}
	return move, hasFrom && hasTo
}

func recordKey(record string, id any) string { return jsonvalue.Hash(record, fmt.Sprint(id)) }

// Cut is how far a price lies below another, in percent.
func Cut(from, to int64) float64 {
	if to >= from {
		return 0
	}
	return float64(from-to) * 100 / float64(from)
}
