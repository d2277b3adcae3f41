package sandbox

import (
	"fmt"
	"slices"
)

// lineInput names a line that the order has by id, or else a variant to add.
type lineInput struct {
	ID        int64 `json:"id"`
	VariantID int64 `json:"variant_id"`
	Quantity  int32 `json:"quantity"`
}

// lineChanges has null for an empty list, as the engine's has.
type lineChanges struct {
	Added        []string `json:"lines_added"`
	Removed      []string `json:"lines_removed"`
	Changed      []string `json:"lines_changed"`
	TotalBefore  money    `json:"total_before"`
	TotalAfter   money    `json:"total_after"`
	BalanceMinor int64    `json:"balance_minor"` // positive if the customer owes more
}

// replaceLines takes the whole new set: a line that is left out is removed.
func replaceLines(c *call) (reply, error) {
	var in struct {
		Lines []lineInput `json:"lines"`
	}
	o := c.order(c.pathBody(&in))
	if err := o.checkEdit(in.Lines); err != nil {
		return reply{}, err
	}
	changed := &lineChanges{TotalBefore: o.Total}
	if err := c.resizeLines(o, in.Lines, changed); err != nil {
		return reply{}, err
	}
	if err := c.addLines(o, in.Lines, changed); err != nil {
		return reply{}, err
	}
	if err := c.reprice(o); err != nil {
		return reply{}, err
	}
	changed.TotalAfter, changed.BalanceMinor = o.Total, int64(o.Total-changed.TotalBefore)
	if changed.Added == nil && changed.Removed == nil && changed.Changed == nil {
		c.saveOrder(o)
	} else {
		c.saveEntry(o, timelineEntry{Action: "order.edit_lines", Name: "order.edited", Summary: "Changed the lines", Change: changed})
	}
	return record(jsonObject{"order": o, "changed": changed}), nil
}

func (o *order) checkEdit(lines []lineInput) error {
	switch {
	case o.Status != pending && o.Status != confirmed:
		return conflict("order %s is %s; only a pending or confirmed order can be edited", o.Number, o.Status)
	case o.Refunded > 0:
		return conflict("order %s has a refund and cannot be edited", o.Number)
	case slices.ContainsFunc(o.Returns, func(r orderReturn) bool { return r.Status == returnReceived }):
		return conflict("order %s has a return and cannot be edited", o.Number)
	}
	for i, l := range lines {
		switch {
		case l.Quantity < 0:
			return invalid("a quantity cannot be negative")
		case l.ID == 0 && l.VariantID == 0:
			return invalid("a line needs an id or a variant_id")
		case l.ID != 0 && o.line(l.ID) == nil:
			return invalid("order %s has no line %d", o.Number, l.ID)
		case l.ID != 0 && slices.ContainsFunc(lines[:i], func(earlier lineInput) bool { return earlier.ID == l.ID }):
			return invalid("line %d is listed twice", l.ID)
		}
	}
	if !slices.ContainsFunc(lines, func(l lineInput) bool { return l.Quantity > 0 }) {
		return invalid("an order needs at least one line; cancel it instead")
	}
	return nil
}

// resizeLines changes or removes the lines that o has. They keep their price and their tax.
func (t *tx) resizeLines(o *order, wanted []lineInput, changed *lineChanges) error {
	var kept []orderLine
	for _, line := range o.Lines {
		var quantity int64
		if i := slices.IndexFunc(wanted, func(l lineInput) bool { return l.ID == line.ID }); i >= 0 {
			quantity = int64(wanted[i].Quantity)
		}
		if err := t.checkMore(line, quantity-line.Quantity); err != nil {
			return err
		}
		t.moveLineStock(line, o.taking(quantity-line.Quantity))
		if quantity == 0 {
			changed.Removed = append(changed.Removed, line.SKU)
			continue
		}
		if quantity != line.Quantity {
			changed.Changed = append(changed.Changed, fmt.Sprintf("%s: %d to %d", line.SKU, line.Quantity, quantity))
		}
		line.Quantity = quantity
		kept = append(kept, line)
	}
	o.Lines = kept
	return nil
}

// errShortStock is a 500 because the engine does not translate that failure here.
var errShortStock = errInternal

// checkMore checks that a line's own location has so many more units.
func (t *tx) checkMore(line orderLine, units int64) error {
	if units <= 0 || line.LocationID == 0 || line.VariantID == 0 {
		return nil
	}
	v := t.variant(line.VariantID)
	if t.stockOf(v, line.LocationID).Available < units && v.TrackInventory && !v.ContinueSelling {
		return errShortStock
	}
	return nil
}

// addLines makes a separate line even for a variant that o has. It carries no
// tax, and takes the catalogue's price, never a price list's.
func (t *tx) addLines(o *order, wanted []lineInput, changed *lineChanges) error {
	for _, want := range wanted {
		if want.ID != 0 || want.Quantity == 0 {
			continue
		}
		v := t.variant(want.VariantID)
		line, problem := t.newLine(o, v, int64(want.Quantity))
		switch {
		case problem != nil && problem.Reason == "inactive":
			return conflict("%s is not on sale", v.SKU)
		case problem != nil:
			return errShortStock
		}
		o.Lines, changed.Added = append(o.Lines, line), append(changed.Added, v.SKU)
	}
	return nil
}

// reprice leaves the tax out of the total and yet keeps o.Tax, as the engine
// does. A client should meet that trap here first.
func (t *tx) reprice(o *order) error {
	if err := o.addUpLines(); err != nil {
		return err
	}
	if d := t.discountOf(o); d != nil {
		if d.Kind == "fixed" { // its amount stays, up to what it covers
			d.ValueMinor = int64(o.Discount)
		}
		if _, err := t.takeOff(o, d); err != nil {
			return err
		}
		o.Discounts[0].AmountMinor = int64(o.Discount)
	}
	o.Total = o.Subtotal + o.Shipping - o.Discount + o.PaymentFee
	return nil
}
