package sandbox

import (
	"cmp"
	"strings"
)

const (
	defaultLocation  = 1
	defaultThreshold = 5
	maxStockReason   = 200 // bytes, once trimmed
)

type location struct {
	ID     int64  `json:"id"`
	Code   string `json:"code"`
	Name   string `json:"name"`
	Active bool   `json:"active"`
}

type variantStock struct {
	VariantID    int64  `json:"variant_id"`
	LocationID   int64  `json:"location_id"`
	LocationCode string `json:"location_code"`
	LocationName string `json:"location_name"`
	Active       bool   `json:"active"`
	OnHand       int64  `json:"on_hand"`
	Reserved     int64  `json:"reserved"`
	Available    int64  `json:"available"`
}

func (t *tx) location(id int64) *location { return byID[location](t, "locations", "location", id) }

func (t *tx) stockOf(v *variant, locationID int64) *variantStock {
	at := t.location(locationID)
	s := &variantStock{VariantID: v.ID, LocationID: at.ID, LocationCode: at.Code, LocationName: at.Name, Active: at.Active}
	t.scan(`SELECT on_hand, reserved FROM stock WHERE variant_id = ? AND location_id = ?`, []any{v.ID, at.ID}, &s.OnHand, &s.Reserved)
	s.Available = s.OnHand - s.Reserved
	return s
}

// moveStock is the one way stock changes. It adds m's deltas to a location's
// figures and to v's totals, saves v and enters m in the ledger; the caller has
// checked the rules.
func (t *tx) moveStock(v *variant, locationID int64, m movement) {
	v.StockOnHand += m.OnHandDelta
	v.StockReserved += m.ReservedDelta
	v.Available = v.StockOnHand - v.StockReserved
	t.saveVariant(v)
	t.scan(`INSERT INTO stock VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET on_hand = on_hand + excluded.on_hand, reserved = reserved + excluded.reserved RETURNING on_hand, reserved`,
		[]any{v.ID, locationID, m.OnHandDelta, m.ReservedDelta}, &m.OnHandAfter, &m.ReservedAfter)
	t.logMovement(v, locationID, m)
}

// moveOrderStock applies a change per unit to each line that took stock, at the
// location it took it from.
func (t *tx) moveOrderStock(o *order, kind string, onHand, reserved int64) {
	for _, line := range o.Lines {
		t.moveLineStock(line, o.movement(kind, onHand*line.Quantity, reserved*line.Quantity))
	}
}

// moveLineStock skips a line that took no stock, or whose variant is gone.
func (t *tx) moveLineStock(line orderLine, m movement) {
	if line.LocationID != 0 && line.VariantID != 0 {
		t.moveStock(t.variant(line.VariantID), line.LocationID, m)
	}
}

func updateStock(c *call) (reply, error) {
	var in struct {
		Adjust     *int32 `json:"adjust"`
		Set        *int32 `json:"set"`
		LocationID int64  `json:"location_id"`
		Reason     string `json:"reason"`
	}
	id := c.pathBody(&in)
	switch {
	case len(strings.TrimSpace(in.Reason)) > maxStockReason:
		return reply{}, invalid("reason is longer than %d bytes", maxStockReason)
	case (in.Adjust == nil) == (in.Set == nil):
		return reply{}, invalid("give exactly one of adjust and set")
	case in.Set != nil && *in.Set < 0:
		return reply{}, invalid("set cannot be negative")
	}
	v := c.variant(id)
	if in.Adjust != nil && *in.Adjust == 0 {
		return record(v), nil
	}
	held := c.stockOf(v, cmp.Or(in.LocationID, defaultLocation))
	var change int64
	kind := "adjust"
	if in.Set != nil {
		change, kind = int64(*in.Set)-held.OnHand, stockTake
	} else {
		change = int64(*in.Adjust)
	}
	switch after := held.OnHand + change; {
	case change > 0 && !held.Active:
		return reply{}, conflict("location %s is inactive and cannot take stock in", held.LocationCode)
	case after < 0:
		return reply{}, conflict("%s has %d on hand at %s; stock cannot go below zero", v.SKU, held.OnHand, held.LocationCode)
	case after < held.Reserved:
		return reply{}, conflict("%s has %d reserved at %s; stock cannot go below that", v.SKU, held.Reserved, held.LocationCode)
	}
	c.moveStock(v, held.LocationID, movement{Kind: kind, OnHandDelta: change, Reason: in.Reason})
	c.tell("stock."+kind, "", v.ID)
	return record(v), nil
}

func listLowStock(c *call) (reply, error) {
	threshold, locationID := c.intParam("threshold", defaultThreshold, 0), c.intParam("location_id", 0, 1)
	l := &listing{doc: "doc", from: "variants", tiebreak: "id"}
	available := "available"
	if locationID != 0 {
		l.from, available = "variants JOIN stock ON variant_id = id", "on_hand - reserved"
		l.filter("location_id = ?", c.location(locationID).ID)
	}
	l.filter("tracked AND "+available+" <= ?", threshold)
	l.order, l.sorts = available+", id", map[string]string{"available": available, "sku": "sku", "id": "id"}
	return variantPage(c, l, locationID), nil
}

// variantPage adds each variant's figures at a location, unless that is 0.
func variantPage(c *call, l *listing, locationID int64) reply {
	rows, meta := page[*variant](c, l)
	if locationID != 0 {
		for _, v := range rows {
			v.AtLocation = c.stockOf(v, locationID)
		}
	}
	return list(orEmpty(rows), meta)
}
