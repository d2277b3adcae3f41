package sandbox

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

const (
	openOrders       = 70 // the newest, most of which are still being worked on
	freeShippingFrom = 7500

	// Tests and the manual rely on these ids.
	knownOrders     = 10
	chargedOrder    = 1 // the gateway has its money, and the shop has not heard
	unnotifiedOrder = 8
	giftCardOrder   = 433
)

// story is what happened to one order.
type story struct {
	status   orderStatus
	method   string
	payment  paymentStatus
	basket   []purchase
	who      shopper
	coupon   bool
	returned bool // one unit came back and was refunded
	metadata metadata
}

type purchase struct{ variantID, quantity int64 }

// knownStories are orders 1 to 10, which tests and the manual rely on.
func knownStories() []story {
	stories := []story{
		{status: pending, method: "card", payment: unpaid, basket: []purchase{{mugVariant, 2}}},
		{status: confirmed, method: "cod", payment: unpaid, basket: []purchase{{toteVariant, 2}, {mugVariant, 1}}},
		{status: confirmed, method: "card", payment: paid, basket: []purchase{{toteVariant, 3}}},
		{status: partial, method: "card", payment: paid, basket: []purchase{{toteVariant, 2}, {mugVariant, 2}}},
		{status: shipped, method: "card", payment: paid, basket: []purchase{{toteVariant, 2}}},
		{status: delivered, method: "card", payment: paid, basket: []purchase{{toteVariant, 5}}},
		{status: delivered, method: "cod", payment: paid, basket: []purchase{{mugVariant, 1}}},
		{status: cancelled, method: "card", payment: unpaid, basket: []purchase{{lowVariant, 1}}},
		{status: delivered, method: "card", payment: refunded, basket: []purchase{{toteVariant, 1}}},
		{status: delivered, method: "card", payment: paid, basket: []purchase{{toteVariant, 150}}, metadata: metadata{
			"notes":          json.RawMessage(`"Conference order. Deliver to the loading dock."`),
			"purchase_order": json.RawMessage(`"PO-7741"`),
		}},
	}
	for i := range stories {
		stories[i].who = knownShopper(i + 1)
	}
	return stories
}

// knownShopper placed that one of the known orders.
func knownShopper(orderID int) shopper { return nthShopper((orderID - 1) * len(towns)) }

func (s *seeder) orders() {
	gap := tradeDays * day / time.Duration(s.size.Orders+1)
	known := knownStories()
	for i := range s.size.Orders {
		s.now = s.today.Add(-gap * time.Duration(s.size.Orders-i)).Add(time.Duration(s.dice.Int64N(int64(gap)))).Truncate(time.Second)
		var tale story
		if i < len(known) {
			tale = known[i]
		} else {
			tale = s.invent(i >= s.size.Orders-openOrders)
		}
		o := s.place(tale)
		s.live(o, tale)
		s.saveOrder(o)
		if o.ID == chargedOrder {
			s.save("charges", o.ID, captured(o))
		}
	}
	s.saveDiscount(s.welcome)
}

func (s *seeder) invent(recent bool) story {
	shoppers := shopperCount * s.size.Orders / defaultSize.Orders
	tale := story{
		status: delivered, method: "card", payment: paid, coupon: s.chance(12),
		// The smaller of two draws makes some shoppers regulars.
		who: nthShopper(min(s.dice.IntN(shoppers), s.dice.IntN(shoppers))),
	}
	if recent {
		tale.status = pick(s, []orderStatus{pending, confirmed, confirmed, partial, shipped})
	} else if s.chance(6) {
		tale.status = cancelled
	}
	switch {
	case tale.status == pending || tale.status == cancelled:
		tale.payment = pick(s, []paymentStatus{unpaid, unpaid, paymentFailed})
	case s.chance(25):
		tale.method = "cod"
		if tale.status != delivered {
			tale.payment = unpaid
		}
	case tale.status == delivered && s.chance(4):
		tale.payment = refunded
	case tale.status == delivered:
		tale.returned = s.chance(5)
	}
	for range 1 + s.dice.IntN(3) {
		id := pick(s, s.onSale).ID
		if !slices.ContainsFunc(tale.basket, func(p purchase) bool { return p.variantID == id }) {
			tale.basket = append(tale.basket, purchase{id, pick(s, []int64{1, 1, 1, 2, 3})})
		}
	}
	if tale.status == partial {
		tale.basket[0].quantity++ // so that something is left after the first parcel
	}
	return tale
}

// place prices a new order.
func (s *seeder) place(tale story) *order {
	o := s.newOrder(tale.method, tale.who.email, tale.who.contact)
	o.PaymentStatus, o.ShippingMethod, o.Metadata = tale.payment, "Standard", tale.metadata
	for _, bought := range tale.basket {
		it := s.items[bought.variantID-1]
		line := orderLine{
			ID: s.nextID("order line"), ProductID: it.ProductID, VariantID: it.ID, goods: goods{it.SKU, it.title, it.Label},
			Quantity: bought.quantity, UnitPrice: it.Price, Total: it.Price * money(bought.quantity), LocationID: defaultLocation,
		}
		var off money
		if tale.coupon {
			off = share(line.Total, s.welcome.ValueBP)
		}
		if rate := tale.who.taxBP; rate > 0 {
			line.Tax = lineTax{"Sales tax", rate, int64(share(line.Total-off, rate))}
		}
		o.Subtotal += line.Total
		o.Discount += off
		o.Tax += money(line.Tax.AmountMinor)
		o.Lines = append(o.Lines, line)
	}
	if d := s.welcome; tale.coupon {
		d.UsedCount++
		o.Discounts = []orderDiscount{d.applied(o.Discount)}
	}
	if o.Subtotal < freeShippingFrom {
		o.Shipping = flatShipping
	}
	o.Total = o.Subtotal - o.Discount + o.Shipping + o.Tax
	if tale.method == "card" && (tale.payment == paid || tale.payment == refunded) {
		o.PaymentReference = chargeReference(o)
	} else if tale.method == "card" {
		o.PaymentReference = intentReference(o)
	}
	if o.ID == giftCardOrder {
		o.GiftCards = []giftCard{{ID: s.nextID("gift card"), Code: "GIFT-7Q4M-2XKD-9PWT", Balance: 2500, Active: true}}
	}
	return o
}

// live takes a placed order to the end of its story. The catalogue was seeded
// with what is left to sell today, so only a reservation adds to the stock.
func (s *seeder) live(o *order, tale story) {
	s.announce(o, "order.created")
	if o.PaymentReference == chargeReference(o) {
		s.announce(o, "order.paid")
	}
	switch tale.status {
	case confirmed:
	case pending:
		o.Status = pending
		s.moveOrderStock(o, "adjust", +1, 0)
		s.moveOrderStock(o, "reserve", 0, +1)
	case cancelled:
		s.wait(orderLife)
		o.Status = cancelled
		s.announce(o, "order.cancelled")
	default:
		s.send(o, tale)
	}
}

// send ships an order, and goes on with what happens to its parcel.
func (s *seeder) send(o *order, tale story) {
	s.wait(day)
	parcel := shipment{Provider: "manual", Tracking: fmt.Sprintf("1ZSANDBOX%09d", o.ID)}
	if tale.status == partial {
		parcel.Lines = []lineQuantity{{o.Lines[0].ID, 1}}
	}
	if err := s.ship(o, parcel); err != nil {
		s.fail(err)
		return
	}
	s.announce(o, "order.shipped")
	if tale.status != delivered {
		return
	}
	s.wait(3 * day)
	o.deliver()
	s.announce(o, "order.delivered")
	switch {
	case tale.payment == refunded:
		s.payBack(o, o.Total, "Damaged in transit")
	case tale.returned:
		s.wait(4 * day)
		r, err := s.takeBack(o, returnInput{Reason: "Not as expected", Lines: []returnLineInput{{LineID: o.Lines[0].ID, Quantity: 1}}})
		if err != nil {
			s.fail(err)
			return
		}
		s.announce(o, "order.returned")
		s.payBack(o, r.Refundable, "Item returned")
	}
}

func (s *seeder) payBack(o *order, amount money, reason string) {
	s.sendRefund(o, refund{Amount: amount, Reason: reason, By: "manager@example.com"})
	s.announce(o, "order.refunded")
}

// announce logs the messages and the feeds' rows of known and open orders only, which
// keeps a fresh shop small and quick to copy.
func (s *seeder) announce(o *order, event string) {
	s.logEntry(o, timelineEntry{Kind: "event", Name: event})
	if o.ID > knownOrders && o.ID <= int64(s.size.Orders-openOrders) {
		return
	}
	s.publish(event, o.ID)
	if event == "order.delivered" {
		s.logAction(nil, "order.deliver", o.ID)
	}
	for _, m := range o.messages(event, "") {
		if o.ID == unnotifiedOrder && o.Status == cancelled && m.Channel == emailNotifier.channel {
			m.Status, m.Error, m.CreatedAt = "failed", "the simulated mail server timed out", s.today.Add(-2*time.Hour)
		}
		s.notify(m)
	}
}

// wait moves the clock on, but never into the future.
func (s *seeder) wait(d time.Duration) { s.now = s.now.Add(min(d, s.today.Sub(s.now))) }
