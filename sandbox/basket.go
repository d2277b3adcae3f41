package sandbox

import (
	"math"
	"net/http"
	"slices"
)

type basketLine struct {
	VariantID      int64  `json:"variant_id"`
	Quantity       int64  `json:"quantity"`
	UnitPriceMinor *int64 `json:"unit_price_minor"`
}

// lineProblem says why a line cannot be sold.
type lineProblem struct {
	VariantID int64  `json:"variant_id"`
	SKU       string `json:"sku"`
	Reason    string `json:"reason"`
	Available *int64 `json:"available,omitempty"`
	Requested int64  `json:"requested,omitempty"`
}

// mergeLines makes one line of those with the same variant.
func mergeLines(given []basketLine) ([]basketLine, error) {
	if len(given) == 0 {
		return nil, invalid("an order needs at least one line")
	}
	var merged []basketLine
	for _, l := range given {
		i := slices.IndexFunc(merged, func(m basketLine) bool { return m.VariantID == l.VariantID })
		switch {
		case l.VariantID <= 0 || l.Quantity <= 0 || l.Quantity > math.MaxInt32:
			return nil, invalid("a line needs a variant_id and a quantity from 1 to %d", math.MaxInt32)
		case l.UnitPriceMinor != nil && *l.UnitPriceMinor < 0:
			return nil, invalid("unit_price_minor cannot be negative")
		case i < 0:
			merged = append(merged, l)
		case !samePrice(merged[i].UnitPriceMinor, l.UnitPriceMinor):
			return nil, invalid("variant %d is listed at two prices", l.VariantID)
		default:
			merged[i].Quantity += l.Quantity
		}
	}
	return merged, nil
}

func samePrice(a, b *int64) bool { return a == b || (a != nil && b != nil && *a == *b) }

// fill gives o its lines and takes their stock. It returns each line's variant.
func (t *tx) fill(o *order, basket []basketLine, groups []group) ([]*variant, error) {
	var variants []*variant
	var problems []lineProblem
	for _, want := range basket {
		v := t.variant(want.VariantID)
		line, problem := t.newLine(o, v, want.Quantity)
		if problem != nil {
			problems = append(problems, *problem)
			continue
		}
		line.UnitPrice = t.priceFor(v, want.Quantity, groups)
		assign(&line.UnitPrice, (*money)(want.UnitPriceMinor))
		o.Lines, variants = append(o.Lines, line), append(variants, v)
	}
	if problems != nil {
		return nil, &basketError{&apiError{http.StatusConflict, "conflict", "some lines cannot be sold"}, problems}
	}
	return variants, o.addUpLines()
}

// newLine takes the stock for a line of o at the catalogue's price, or says why it cannot.
func (t *tx) newLine(o *order, v *variant, quantity int64) (orderLine, *lineProblem) {
	p := t.product(v.ProductID)
	if !v.Active || p.Status != "active" {
		return orderLine{}, &lineProblem{VariantID: v.ID, SKU: v.SKU, Reason: "inactive"}
	}
	line := orderLine{
		ID: t.nextID("order line"), ProductID: p.ID, VariantID: v.ID, goods: goods{v.SKU, p.Title, v.Label},
		Quantity: quantity, UnitPrice: v.Price,
	}
	if !v.TrackInventory {
		return line, nil
	}
	var most int64
	if line.LocationID, most = t.sourceOf(v, quantity); line.LocationID == 0 {
		return orderLine{}, &lineProblem{v.ID, v.SKU, "insufficient_stock", &most, quantity}
	}
	t.moveLineStock(line, o.taking(quantity))
	return line, nil
}

// sourceOf returns the first active location that can cover a whole line, since
// a line is never split. If none can, it returns 0 and the most that one has.
func (t *tx) sourceOf(v *variant, quantity int64) (locationID, most int64) {
	for _, id := range column[int64](t, `SELECT id FROM locations WHERE doc ->> 'active' ORDER BY id`) {
		held := t.stockOf(v, id)
		if held.Available >= quantity {
			return id, 0
		}
		most = max(most, held.Available)
	}
	if v.ContinueSelling {
		return defaultLocation, 0
	}
	return 0, most
}

// taking is the movement by which o takes so many more units, or fewer if negative.
func (o *order) taking(units int64) movement {
	switch {
	case o.Status == pending && units > 0:
		return o.movement("reserve", 0, units)
	case o.Status == pending:
		return o.movement("release", 0, units)
	case units > 0:
		return o.movement("sell", -units, 0)
	}
	return o.movement("restock", -units, 0)
}

// addUpLines sets each line's total and the subtotal.
func (o *order) addUpLines() error {
	o.Subtotal = 0
	for i := range o.Lines {
		line := &o.Lines[i]
		if line.UnitPrice > (maxAmount-o.Subtotal)/money(line.Quantity) {
			return invalid("the order's subtotal is too large")
		}
		line.Total = line.UnitPrice * money(line.Quantity)
		o.Subtotal += line.Total
	}
	return nil
}
