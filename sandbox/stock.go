package sandbox

import (
	"cmp"
	"database/sql"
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

func (t *tx) location(id int64) (*location, error) {
	return byID[location](t, "locations", "location", id)
}

func (t *tx) stockAt(variantID int64, at *location) (*variantStock, error) {
	s := &variantStock{VariantID: variantID, LocationID: at.ID, LocationCode: at.Code, LocationName: at.Name, Active: at.Active}
	err := t.each(`SELECT on_hand, reserved FROM stock WHERE variant_id = ? AND location_id = ?`, []any{variantID, at.ID},
		func(row *sql.Rows) error { return row.Scan(&s.OnHand, &s.Reserved) })
	s.Available = s.OnHand - s.Reserved
	return s, err
}

// moveStock is the one way stock changes. It adds m's deltas to a location's
// figures and to v's totals, saves v and enters m in the ledger; the caller has
// checked the rules.
func (t *tx) moveStock(v *variant, locationID int64, m movement) error {
	v.StockOnHand += m.OnHandDelta
	v.StockReserved += m.ReservedDelta
	v.Available = v.StockOnHand - v.StockReserved
	if err := t.saveVariant(v); err != nil {
		return err
	}
	err := t.each(`INSERT INTO stock VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET on_hand = on_hand + excluded.on_hand, reserved = reserved + excluded.reserved RETURNING on_hand, reserved`,
		[]any{v.ID, locationID, m.OnHandDelta, m.ReservedDelta},
		func(row *sql.Rows) error { return row.Scan(&m.OnHandAfter, &m.ReservedAfter) })
	if err != nil {
		return err
	}
	return t.logMovement(v, locationID, m)
}

// moveOrderStock applies a change per unit to each line that took stock, at the
// location it took it from.
func (t *tx) moveOrderStock(o *order, kind string, onHand, reserved int64) error {
	for _, line := range o.Lines {
		if err := t.moveLineStock(line, o.movement(kind, onHand*line.Quantity, reserved*line.Quantity)); err != nil {
			return err
		}
	}
	return nil
}

// moveLineStock skips a line that took no stock, or whose variant is gone.
func (t *tx) moveLineStock(line orderLine, m movement) error {
	if line.LocationID == 0 || line.VariantID == 0 {
		return nil
	}
	v, err := t.variant(line.VariantID)
	if err != nil {
		return err
	}
	return t.moveStock(v, line.LocationID, m)
}

func updateStock(c *call) (reply, error) {
	id, err := c.pathID()
	if err != nil {
		return reply{}, err
	}
	var in struct {
		Adjust     *int32 `json:"adjust"`
		Set        *int32 `json:"set"`
		LocationID int64  `json:"location_id"`
		Reason     string `json:"reason"`
	}
	if err := c.decode(&in); err != nil {
		return reply{}, err
	}
	switch {
	case len(strings.TrimSpace(in.Reason)) > maxStockReason:
		return reply{}, invalid("reason is longer than %d bytes", maxStockReason)
	case (in.Adjust == nil) == (in.Set == nil):
		return reply{}, invalid("give exactly one of adjust and set")
	case in.Set != nil && *in.Set < 0:
		return reply{}, invalid("set cannot be negative")
	}
	v, err := c.variant(id)
	if err != nil || (in.Adjust != nil && *in.Adjust == 0) {
		return record(v), err
	}
	at, err := c.location(cmp.Or(in.LocationID, defaultLocation))
	if err != nil {
		return reply{}, err
	}
	held, err := c.stockAt(v.ID, at)
	if err != nil {
		return reply{}, err
	}
	var change int64
	kind := "adjust"
	if in.Set != nil {
		change, kind = int64(*in.Set)-held.OnHand, stockTake
	} else {
		change = int64(*in.Adjust)
	}
	switch after := held.OnHand + change; {
	case change > 0 && !at.Active:
		return reply{}, conflict("location %s is inactive and cannot take stock in", at.Code)
	case after < 0:
		return reply{}, conflict("%s has %d on hand at %s; stock cannot go below zero", v.SKU, held.OnHand, at.Code)
	case after < held.Reserved:
		return reply{}, conflict("%s has %d reserved at %s; stock cannot go below that", v.SKU, held.Reserved, at.Code)
	}
	return record(v), c.moveStock(v, at.ID, movement{Kind: kind, OnHandDelta: change, Reason: in.Reason})
}

func listLowStock(c *call) (reply, error) {
	threshold, err := c.intParam("threshold", defaultThreshold, 0)
	if err != nil {
		return reply{}, err
	}
	locationID, err := c.intParam("location_id", 0, 1)
	if err != nil {
		return reply{}, err
	}
	l := &listing{doc: "doc", from: "variants", tiebreak: "id"}
	available := "available"
	var at *location
	if locationID != 0 {
		if at, err = c.location(locationID); err != nil {
			return reply{}, err
		}
		l.from, available = "variants JOIN stock ON variant_id = id", "on_hand - reserved"
		l.filter("location_id = ?", locationID)
	}
	l.filter("tracked AND "+available+" <= ?", threshold)
	l.order, l.sorts = available+", id", map[string]string{"available": available, "sku": "sku", "id": "id"}
	return variantPage(c, l, at)
}

// variantPage adds each variant's figures at a location, unless that is nil.
func variantPage(c *call, l *listing, at *location) (reply, error) {
	rows, meta, err := page[variant](c, l)
	if err != nil {
		return reply{}, err
	}
	if at != nil {
		for i := range rows {
			if rows[i].AtLocation, err = c.stockAt(rows[i].ID, at); err != nil {
				return reply{}, err
			}
		}
	}
	return list(orEmpty(rows), meta), nil
}
