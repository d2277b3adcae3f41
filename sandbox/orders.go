package sandbox

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

func listOrders(c *call) (reply, error) {
	l := &listing{doc: "doc", from: "orders", order: "id DESC", tiebreak: "id", sorts: map[string]string{}, gapless: true}
	for _, key := range []string{"number", "status", "payment_status", "email", "name", "total", "created_at", "id"} {
		l.sorts[key] = key
	}
	l.filterText("status = ?", c.query.Get("status"))
	l.filterText("payment_status = ?", c.query.Get("payment_status"))
	l.filterText("email = ?", fold(c.query.Get("email")))
	l.filterText("number LIKE ? || '%' OR "+has("email")+" OR "+has("name"), fold(c.query.Get("q")))
	c.filterPeriod(l, "created_at")
	return list(page[json.RawMessage](c, l)), nil
}

func getOrder(c *call) (reply, error) {
	return record(byID[json.RawMessage](c.tx, "orders", "order", c.pathID())), nil
}

// pathOrder loads the order the path names, after reading the route's optional body.
func (c *call) pathOrder(body any) *order {
	id := c.pathID()
	c.decodeOptional(body)
	return c.order(id)
}

func markPaid(c *call) (reply, error) {
	var in struct {
		Reference string `json:"reference"`
	}
	o := c.pathOrder(&in)
	switch {
	case o.PaymentStatus == paid:
		return record(o), nil
	case o.PaymentStatus == refunded:
		return reply{}, conflict("order %s has been refunded and cannot be marked paid", o.Number)
	case o.Status == cancelled:
		return reply{}, conflict("order %s is cancelled and cannot be marked paid", o.Number)
	}
	c.takePayment(o, strings.TrimSpace(in.Reference))
	return record(o), nil
}

// takePayment confirms a pending order, which turns its reservation into a sale.
func (c *call) takePayment(o *order, reference string) {
	if o.Status == pending {
		o.Status = confirmed
		c.moveOrderStock(o, "commit", -1, -1)
	}
	o.PaymentStatus, o.PaymentReference = paid, cmp.Or(reference, o.PaymentReference)
	c.saveChange(o, "order.mark_paid", "order.paid", "Marked paid")
}

// cancelOrder leaves the payment alone: a paid order stays paid.
func cancelOrder(c *call) (reply, error) {
	var in struct {
		Reason string `json:"reason"`
	}
	o := c.pathOrder(&in)
	switch {
	case o.Status == cancelled:
		return record(o), nil
	case slices.ContainsFunc(o.Returns, func(r orderReturn) bool { return r.Status == returnReceived }):
		return reply{}, conflict("order %s has already shipped and has a return, so it cannot be cancelled", o.Number)
	case o.Status == pending:
		c.moveOrderStock(o, "release", 0, -1)
	case o.Status == confirmed:
		c.moveOrderStock(o, "restock", +1, 0)
	default:
		return reply{}, conflict("order %s has already shipped and cannot be cancelled", o.Number)
	}
	o.Status = cancelled
	c.creditCards(o)
	for i := range o.GiftCards {
		o.GiftCards[i].Active = false
	}
	c.saveEntry(o, timelineEntry{Action: "order.cancel", Name: "order.cancelled", Summary: "Cancelled", Reason: strings.TrimSpace(in.Reason)})
	return record(o), nil
}

func deliverOrder(c *call) (reply, error) {
	o := c.order(c.pathID())
	switch {
	case o.Status == delivered:
		return record(o), nil
	case o.Status != shipped:
		return reply{}, conflict("order %s is %s; only a shipped order can be delivered", o.Number, o.Status)
	}
	o.deliver()
	c.saveChange(o, "order.deliver", "order.delivered", "Marked delivered")
	return record(o), nil
}

func (o *order) deliver() {
	o.Status = delivered
	for i := range o.Fulfillments {
		if parcel := &o.Fulfillments[i]; parcel.Status == shipped {
			parcel.Status = delivered
		}
	}
}
