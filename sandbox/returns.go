package sandbox

import (
	"cmp"
	"fmt"
	"slices"
)

const (
	returnReceived  = "received"
	returnWithdrawn = "withdrawn"
)

type returnInput struct {
	Lines    []returnLineInput `json:"lines"`
	Reason   string            `json:"reason"`
	Metadata metadata          `json:"metadata"`
}

type returnLineInput struct {
	LineID     int64 `json:"line_id"`
	Quantity   int64 `json:"quantity"`
	Restock    bool  `json:"restock"`
	LocationID int64 `json:"location_id"`
}

func recordReturn(c *call) (reply, error) {
	var in returnInput
	id := c.pathBody(&in)
	if len(in.Lines) == 0 {
		return reply{}, invalid("lines must name what came back")
	}
	o := c.order(id)
	r, err := c.takeBack(o, in)
	if err != nil {
		return reply{}, err
	}
	c.saveEntry(o, timelineEntry{
		Action: "order.return", Name: "order.returned", Summary: fmt.Sprintf("Recorded return %d", r.ID), Reason: r.Reason,
	})
	return created(jsonObject{"order": o, "return": r}), nil
}

// takeBack adds a return to o. Neither its status nor its payment changes.
func (t *tx) takeBack(o *order, in returnInput) (*orderReturn, error) {
	if o.Status != partial && o.Status != shipped && o.Status != delivered {
		return nil, conflict("order %s is %s; only goods that have shipped can come back", o.Number, o.Status)
	}
	r := orderReturn{
		ID: t.nextID("return"), OrderID: o.ID, Status: returnReceived, Reason: in.Reason,
		Metadata: in.Metadata, CreatedAt: t.now, UpdatedAt: t.now,
	}
	for _, want := range in.Lines {
		line := o.line(want.LineID)
		switch {
		case line == nil:
			return nil, invalid("order %s has no line %d", o.Number, want.LineID)
		case slices.ContainsFunc(r.Lines, func(l returnLine) bool { return l.OrderLineID == line.ID }):
			return nil, invalid("line %d is listed twice", line.ID)
		case want.Quantity < 1:
			return nil, invalid("the quantity of line %d must be at least 1", line.ID)
		case want.Quantity > line.ShippedQuantity-line.ReturnedQuantity:
			return nil, invalid("line %d has %d left to return, not %d", line.ID, line.ShippedQuantity-line.ReturnedQuantity, want.Quantity)
		}
		worth := t.worth(o, line, want.Quantity)
		back := returnLine{
			ID: t.nextID("return line"), OrderLineID: line.ID, goods: line.goods,
			Quantity: want.Quantity, Restocked: want.Restock && line.VariantID != 0, Refundable: worth,
		}
		if back.Restocked {
			back.LocationID = cmp.Or(want.LocationID, line.LocationID, defaultLocation)
			if err := t.moveReturned(o, back, "restock", back.Quantity); err != nil {
				return nil, err
			}
			r.RestockedUnits += back.Quantity
		}
		line.ReturnedQuantity += back.Quantity
		r.Units += back.Quantity
		r.Refundable += back.Refundable
		r.Lines = append(r.Lines, back)
	}
	o.Returns = append(o.Returns, r)
	return &r, nil
}

func (o *order) line(id int64) *orderLine {
	if i := slices.IndexFunc(o.Lines, func(l orderLine) bool { return l.ID == id }); i >= 0 {
		return &o.Lines[i]
	}
	return nil
}

// worth is the units' price, less their share of the discount, plus their tax
// if the price leaves that out. Only the lines that the discount covered share it.
func (t *tx) worth(o *order, line *orderLine, units int64) money {
	worth := line.UnitPrice * money(units)
	if covered, sum := t.coveredLines(o, t.discountOf(o)); slices.Contains(covered, line) {
		worth -= portion(o.Discount, worth, sum)
	}
	if !o.TaxInclusive {
		worth += money(line.Tax.AmountMinor * units / line.Quantity)
	}
	return worth
}

// moveReturned puts a return's units on their shelf, or takes them off again.
func (t *tx) moveReturned(o *order, back returnLine, kind string, change int64) error {
	v := t.variant(o.line(back.OrderLineID).VariantID)
	switch held := t.stockOf(v, back.LocationID); {
	case change > 0 && !held.Active:
		return conflict("location %s is inactive and cannot take stock in", held.LocationCode)
	case change < 0 && held.Available < -change && !v.ContinueSelling:
		return conflict("the restocked units of %s are no longer available at %s", v.SKU, held.LocationCode)
	}
	t.moveStock(v, back.LocationID, o.movement(kind, change, 0))
	return nil
}

func withdrawReturn(c *call) (reply, error) {
	id := c.pathInt("return_id")
	o := c.order(c.pathID())
	i := slices.IndexFunc(o.Returns, func(r orderReturn) bool { return r.ID == id })
	if i < 0 {
		return reply{}, notFound("return %d not found on order %s", id, o.Number)
	}
	r := &o.Returns[i]
	if r.Status == returnWithdrawn {
		return record(o), nil
	}
	for _, back := range r.Lines {
		o.line(back.OrderLineID).ReturnedQuantity -= back.Quantity
		if !back.Restocked || o.line(back.OrderLineID).VariantID == 0 {
			continue
		}
		if err := c.moveReturned(o, back, "sell", -back.Quantity); err != nil {
			return reply{}, err
		}
	}
	r.Status, r.UpdatedAt = returnWithdrawn, c.now
	c.saveChange(o, "order.return_withdraw", "order.unreturned", fmt.Sprintf("Withdrew return %d", r.ID))
	return record(o), nil
}
