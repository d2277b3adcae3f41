package sandbox

import (
	"cmp"
	"strconv"
	"strings"
)

// locationTotals is a location as the list shows it.
type locationTotals struct {
	location
	Priority  int64 `json:"priority"`
	IsDefault bool  `json:"is_default"`
	OnHand    int64 `json:"on_hand"`
	Reserved  int64 `json:"reserved"`
	SKUs      int64 `json:"skus"`
}

func listLocations(c *call) (reply, error) {
	rows := documents[locationTotals](c.tx, `SELECT doc FROM locations ORDER BY id`)
	for i := range rows {
		l := &rows[i]
		l.Priority, l.IsDefault = int64(i), l.ID == defaultLocation
		c.scan(`SELECT coalesce(sum(on_hand), 0), coalesce(sum(reserved), 0), count(*)
			FROM stock WHERE location_id = ? AND (on_hand OR reserved)`, []any{l.ID}, &l.OnHand, &l.Reserved, &l.SKUs)
	}
	return wholeList(rows), nil
}

// listLocationStock is the count sheet: only variants ever stocked there.
func listLocationStock(c *call) (reply, error) {
	at := c.location(c.pathID())
	nonzero, err := strconv.ParseBool(cmp.Or(c.query.Get("nonzero"), "true"))
	if err != nil {
		return reply{}, invalid("nonzero must be true or false")
	}
	l := &listing{doc: "doc", from: "variants JOIN stock ON variant_id = id", order: "on_hand DESC, variant_id"}
	l.filter("location_id = ?", at.ID)
	l.filter("on_hand OR reserved OR NOT ?", nonzero)
	return variantPage(c, l, at.ID), nil
}

func listVariantStock(c *call) (reply, error) {
	v := c.variant(c.pathID())
	var rows []*variantStock
	for _, id := range column[int64](c.tx, `SELECT id FROM locations ORDER BY id`) {
		rows = append(rows, c.stockOf(v, id))
	}
	return wholeList(rows), nil
}

func transferStock(c *call) (reply, error) {
	var in struct {
		From     int64  `json:"from_location_id"`
		To       int64  `json:"to_location_id"`
		Quantity int64  `json:"quantity"`
		Reason   string `json:"reason"`
	}
	id := c.pathBody(&in)
	in.To = cmp.Or(in.To, defaultLocation)
	switch {
	case len(strings.TrimSpace(in.Reason)) > maxStockReason:
		return reply{}, invalid("reason is longer than %d bytes", maxStockReason)
	case in.From <= 0:
		return reply{}, invalid("from_location_id is required")
	case in.Quantity < 1:
		return reply{}, invalid("quantity must be at least 1")
	case in.From == in.To:
		return reply{}, invalid("a transfer needs two different locations")
	}
	v := c.variant(id)
	switch from, to := c.stockOf(v, in.From), c.stockOf(v, in.To); {
	case !to.Active:
		return reply{}, conflict("location %s is inactive and cannot take stock in", to.LocationCode)
	case in.Quantity > from.Available:
		return reply{}, conflict("%s has %d available at %s, not %d", v.SKU, from.Available, from.LocationCode, in.Quantity)
	}
	c.moveStock(v, in.From, movement{Kind: "transfer_out", OnHandDelta: -in.Quantity, Reason: in.Reason})
	c.moveStock(v, in.To, movement{Kind: "transfer_in", OnHandDelta: in.Quantity, Reason: in.Reason})
	c.tell("stock.transfer", "", v.ID)
	return record(v), nil
}
