package sandbox

import (
	"slices"
	"time"
)

// usedDiscount is true of an order that took the discount with this id. An order takes one.
const usedDiscount = `doc ->> '$.discounts[0].discount_id' = ?`

type redemption struct {
	OrderID       int64         `json:"order_id"`
	Number        string        `json:"number"`
	Status        orderStatus   `json:"status"`
	PaymentStatus paymentStatus `json:"payment_status"`
	Email         string        `json:"email"`
	Code          string        `json:"code,omitempty"`
	Title         string        `json:"title"`
	Kind          string        `json:"kind"`
	Amount        money         `json:"amount"`
	OrderTotal    money         `json:"order_total"`
	CreatedAt     time.Time     `json:"created_at"`
}

func listRedemptions(c *call) (reply, error) {
	d := c.discount(c.pathID())
	l := &listing{doc: "doc", from: "orders", order: "id DESC"}
	l.filter(usedDiscount, d.ID)
	orders, meta := page[order](c, l)
	rows := make([]redemption, len(orders))
	for i, o := range orders {
		taken := o.Discounts[0]
		rows[i] = redemption{
			OrderID: o.ID, Number: o.Number, Status: o.Status, PaymentStatus: o.PaymentStatus, Email: o.Email,
			Code: taken.Code, Title: taken.Title, Kind: taken.Kind, Amount: o.Discount, OrderTotal: o.Total, CreatedAt: o.CreatedAt,
		}
	}
	return list(rows, meta), nil
}

// redeem finds the discount that a code stands for and counts a use of it, which
// no cancellation gives back. A discount with no code is never found.
func (t *tx) redeem(code, email string) (*discount, error) {
	d, found := document[*discount](t, `SELECT doc FROM discounts WHERE code = ?`, fold(code))
	switch {
	case !found:
		return nil, notFound("no discount has the code %q", code)
	case !d.Active || !t.within(d.StartsAt, d.EndsAt):
		return nil, invalid("the code %s is not valid now", d.Code)
	case d.UsageLimit != nil && d.UsedCount >= *d.UsageLimit:
		return nil, invalid("the code %s has been used up", d.Code)
	case d.OncePerEmail && t.exists(`orders WHERE email = ? AND status != 'cancelled' AND `+usedDiscount, email, d.ID):
		return nil, invalid("this email has already used the code %s", d.Code)
	}
	d.UsedCount++
	t.saveDiscount(d)
	return d, nil
}

// discountOf returns the rule behind o's discount as it is now, or nil.
func (t *tx) discountOf(o *order) *discount {
	if len(o.Discounts) == 0 {
		return nil
	}
	return t.discount(o.Discounts[0].DiscountID)
}

// coveredLines returns the lines of o that d, which may be nil, is for, and their sum.
func (t *tx) coveredLines(o *order, d *discount) (covered []*orderLine, sum money) {
	for i, line := range o.Lines {
		if d != nil && t.covers(d, t.product(line.ProductID)) {
			covered, sum = append(covered, &o.Lines[i]), sum+line.Total
		}
	}
	return covered, sum
}

func (t *tx) covers(d *discount, p *product) bool {
	switch d.Scope {
	case "products":
		return slices.Contains(d.TargetIDs, p.ID)
	case "collections":
		return slices.ContainsFunc(p.Collections, func(c collection) bool { return slices.Contains(d.TargetIDs, c.ID) })
	case "categories":
		return slices.ContainsFunc(t.categoriesOf(p), func(id int64) bool { return slices.Contains(d.TargetIDs, id) })
	}
	return true
}

// takeOff sets o's discount from the rule d, and returns each line's share of it
// by line id. The minimum is measured on the whole order, whatever the scope.
func (t *tx) takeOff(o *order, d *discount) (map[int64]money, error) {
	covered, sum := t.coveredLines(o, d)
	switch {
	case d.MinSubtotalMinor != nil && o.Subtotal < money(*d.MinSubtotalMinor):
		return nil, invalid("the discount %q needs a subtotal of at least %d", d.Title, *d.MinSubtotalMinor)
	case len(covered) == 0:
		return nil, invalid("the discount %q covers nothing in the order", d.Title)
	}
	// A rule has one of the two values at most.
	o.Discount = share(sum, d.ValueBP) + min(money(d.ValueMinor), sum)
	shares, left := map[int64]money{}, o.Discount
	for _, line := range covered {
		shares[line.ID] = portion(left, line.Total, sum)
		left, sum = left-shares[line.ID], sum-line.Total
	}
	return shares, nil
}

// applied is the copy of d that an order keeps.
func (d *discount) applied(amount money) orderDiscount {
	return orderDiscount{d.ID, d.Code, d.Title, d.Kind, int64(amount), d.Kind == "free_shipping"}
}
