package sandbox

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
)

type orderInput struct {
	Email          string       `json:"email"`
	Name           string       `json:"name"`
	Phone          string       `json:"phone"`
	Address        address      `json:"address"`
	Lines          []basketLine `json:"lines"`
	PaymentMethod  string       `json:"payment_method"`
	ShippingRateID int64        `json:"shipping_rate_id"`
	DiscountCode   string       `json:"discount_code"`
	Metadata       metadata     `json:"metadata"`
}

// placedOrder is the one reply that has the shopper's credential.
type placedOrder struct {
	*order
	AccessToken string `json:"access_token"`
}

func createOrder(c *call) (reply, error) {
	var in orderInput
	c.decode(&in)
	if slices.ContainsFunc(in.Lines, func(l basketLine) bool { return l.UnitPriceMinor != nil }) {
		if err := c.require("pricing.write"); err != nil {
			return reply{}, err
		}
	}
	return c.placeOrder(in, 0)
}

// placeOrder lets a gift card pay first, unless its id is 0.
func (c *call) placeOrder(in orderInput, giftCard int64) (reply, error) {
	if err := in.tidy(); err != nil {
		return reply{}, err
	}
	o := c.newOrder(in.PaymentMethod, in.Email, contact{strings.TrimSpace(in.Name), strings.TrimSpace(in.Phone), in.Address})
	o.Metadata = in.Metadata
	if o.PaymentProvider != cashOnDelivery {
		o.Status = pending
	}
	if err := c.checkOut(o, in); err != nil {
		return reply{}, err
	}
	if giftCard != 0 {
		c.spendCard(giftCard, o)
	}
	payment, started := startPayment(o)
	c.saveChange(o, "order.create", "order.created", "Placed the order")
	if !started {
		// The engine asks the gateway after its commit, so the order stays.
		return reply{failure: errInternal}, nil
	}
	if giftCard != 0 && o.Total == 0 {
		c.takePayment(o, "")
	}
	return created(jsonObject{"order": placedOrder{o, rand.Text()}, "payment": payment}), nil
}

// tidy makes the checks that need no record.
func (in *orderInput) tidy() (err error) {
	if in.Email, err = cleanEmail(in.Email); err != nil {
		return err
	}
	if err := in.Address.check(); err != nil {
		return err
	}
	if _, ok := in.Metadata["notes"]; ok {
		return invalid("metadata.notes is the shop's own; add it to the order afterwards")
	}
	if in.Lines, err = mergeLines(in.Lines); err != nil {
		return err
	}
	in.PaymentMethod = cmp.Or(in.PaymentMethod, cashOnDelivery)
	if method, _ := findProvider(paymentMethods, in.PaymentMethod); !method.Configured {
		return notFound("payment method %q is unknown or not set up", in.PaymentMethod)
	}
	return nil
}

// checkOut gives o its lines, their stock and its sums.
func (t *tx) checkOut(o *order, in orderInput) error {
	groups := t.groupsOf(o.Email)
	variants, err := t.fill(o, in.Lines, groups)
	if err != nil {
		return err
	}
	if o.Shipping, err = t.shippingFor(o, variants, groups, in.ShippingRateID); err != nil {
		return err
	}
	off, err := t.applyCode(o, in.DiscountCode)
	if err != nil {
		return err
	}
	rates := t.taxRatesAt(o.Address)
	if i := slices.IndexFunc(groups, func(g group) bool { return g.TaxExempt }); i >= 0 {
		rates, o.TaxExemption = nil, &taxExemption{groups[i].ID, groups[i].Code, groups[i].Name}
	}
	for i := range o.Lines {
		line := &o.Lines[i]
		if tax := t.taxOn(line.ProductID, rates); tax.RateBP > 0 && variants[i].Taxable {
			line.Tax = lineTax{tax.Name, tax.RateBP, int64(share(line.Total-off[line.ID], tax.RateBP))}
			o.Tax += money(line.Tax.AmountMinor)
		}
	}
	o.Total = o.Subtotal + o.Shipping - o.Discount + o.PaymentFee + o.Tax
	return nil
}

// applyCode returns each line's share of the discount, by line id.
func (t *tx) applyCode(o *order, code string) (map[int64]money, error) {
	if isBlank(&code) {
		return nil, nil
	}
	d, err := t.redeem(code, o.Email)
	if err != nil {
		return nil, err
	}
	off, err := t.takeOff(o, d)
	o.Discounts = []orderDiscount{d.applied(o.Discount)}
	if o.Discounts[0].FreeShipping {
		o.Shipping = 0
	}
	return off, err
}
