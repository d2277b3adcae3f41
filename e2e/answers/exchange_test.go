package answers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	// Orders to this address have 8.25 % of tax on top.
	inAustin   = `{"line1":"1 Main St","city":"Austin","state":"TX","postal_code":"78701","country":"US"}`
	toteForMug = `{"number":"GC-000006","back":[{"sku":"TOTE-001","quantity":1}],"send":[{"sku":"MUG-001","quantity":1}]}`
)

func exchanging(order kit.JSON, back, send string) kit.JSON {
	return jsonf(`{"number":%s,"back":[{"sku":%q,"quantity":1}],"send":[{"sku":%q,"quantity":1}]}`, order.Get("number"), back, send)
}

// ship marks an order paid, and sends all of it.
func (s shop) ship(t *testing.T, order kit.JSON) kit.JSON {
	t.Helper()
	s.post(t, "/orders/"+order.Get("id").Text()+"/mark-paid", `{}`)
	return s.post(t, "/create-fulfillment", jsonf(`{"order_id":%s}`, order.Get("id")))
}

// twoTotes returns a shipped order to Austin, which was paid by card.
func (s shop) twoTotes(t *testing.T, email, code string) kit.JSON {
	t.Helper()
	const order = `{"email":%q,"address":%s,"payment_method":"card","discount_code":%q,"lines":[{"variant_id":1,"quantity":2}]}`
	return s.ship(t, s.post(t, "/orders", jsonf(order, email, inAustin, code)).Get("order"))
}

func (s shop) newestOrder(t *testing.T) kit.JSON {
	t.Helper()
	return s.read(t, "/orders?sort=id&order=desc&limit=1").Get("0")
}

// wantOneToteForAMug checks that toteForMug has been made just once.
func (s shop) wantOneToteForAMug(t *testing.T) {
	t.Helper()
	s.newestOrder(t).Want(t, `{"number":"GC-000501","discount":{"amount_minor":2400},"total":{"amount_minor":600}}`)
	old := s.read(t, "/orders/6")
	old.Want(t, `{"refunded":{"amount_minor":1600},"returns":[{"status":"received","units":1}]}`)
	kit.Equal(t, "notes of the exchange", strings.Count(old.Get("metadata.notes").Text(), "GC-000501"), 1)
	s.read(t, "/discounts?q=EXCHANGE-").Want(t, `[{"used_count":1,"usage_limit":1}]`)
}

func TestAnExchangeMovesOnlyTheDifference(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "default")
	_, onSale := s.product(t, "Cap", "CAP-1", 5000)
	s.priceList(t, "Caps", 1, onSale, 3000)
	// With tax, a tote is 43.30, a tray 60.62, a mug 25.98 and a cap 32.48. Shipping is 6.00.
	for i, c := range []struct {
		name, code, send string
		toPay, refunded  int
	}{
		{"equal", "", "TOTE-001", 600, 0},
		{"dearer", "", "TRAY-001", 600 + 6062 - 4330, 0},
		{"cheaper", "", "MUG-001", 600, 4330 - 2598},
		{"cheaper in a sale", "", "CAP-1", 600, 4330 - 3248},
		{"dearer, after 10 % off", "WELCOME10", "TRAY-001", 600 + 6062 - 3897, 0},
		{"cheaper, after 10 % off", "WELCOME10", "MUG-001", 600, 3897 - 2598},
	} {
		old := s.twoTotes(t, fmt.Sprintf("buyer%d@example.com", i), c.code)
		got := a.call(t, "exchange_goods", exchanging(old, "TOTE-001", c.send))
		placed := s.newestOrder(t)
		old = s.read(t, "/orders/%s", old.Get("id"))
		kit.Equal(t, c.name+": to pay", decode[int](t, placed.Get("total.amount_minor")), c.toPay)
		kit.Equal(t, c.name+": refunded", decode[int](t, old.Get("refunded.amount_minor")), c.refunded)
		got.Want(t, jsonf(`{"new_order":%s,"to_pay_on_delivery":%q,"refunded":%q}`, placed.Get("number"), dollars(c.toPay), dollars(c.refunded)))
		lacks(t, string(got), "notice")
		placed.Want(t, jsonf(`{"email":%s,"address":%s,"line_items":[{"sku":%q}],"metadata":{"exchange_of":%s}}`,
			old.Get("email"), inAustin, c.send, old.Get("number")))
		kit.Contains(t, old.Get("metadata.notes").Text(), placed.Get("number").Text())
	}
	kit.Contains(t, string(a.call(t, "query", `{"sql":"select max(number) from orders"}`)), s.newestOrder(t).Get("number").Text())
}

func TestExchangedGoodsAreNotCreditedAgain(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "default")
	row := a.call(t, "exchange_goods", toteForMug).Get("row")
	placed, number := s.newestOrder(t), `"number":"GC-000501"`
	a.try(t, "undo_change", jsonf(`{"row":%s}`, row))
	a.held(t, "withdraw_return", jsonf(`{"order_id":6,"return_id":%s}`, s.read(t, "/orders/6").Get("returns.0.id")), "again")
	a.held(t, "refund_order", `{"order_id":6}`, "$24.00 of GC-000006 has paid for goods in an exchange")
	a.try(t, "edit_order_lines", jsonf(`{%s,"lines":[{"sku":"MUG-001","quantity":2}]}`, number)).Refused(t, "came from an exchange")
	a.try(t, "take_order", jsonf(`{"email":"b@example.com","address":%s,"lines":[{"sku":"MUG-001","quantity":1}],"discount_code":%s}`,
		inBath, placed.Get("discounts.0.code"))).Refused(t)
	s.wantOneToteForAMug(t)

	s.ship(t, placed)
	a.try(t, "exchange_goods", exchanging(placed, "MUG-001", "TOTE-001")).Refused(t, "came from an exchange", "refund_order")
	mug := jsonf(`{%s,"lines":[{"sku":"MUG-001","quantity":1}]}`, number)
	a.try(t, "refund_return", mug).Refused(t, "Cash on delivery")
	a.notice(t, "refund_return", with(mug, `"refund":false`), "on the first order, GC-000006").Want(t, `{"worth":"$0.00"}`)

	a.call(t, "refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":4}]}`).Want(t, `{"refunded":"$160.00"}`)
	a.try(t, "exchange_goods", toteForMug).Refused(t, "too little is left")
	const credit = `{"order_id":6,"amount_minor":2400}`
	s.approve(t, a.held(t, "refund_order", credit, "in an exchange"))
	a.call(t, "refund_order", credit)
	kit.Equal(t, "refunded", s.refunded(t, 6), 20000)
}

func TestAnExchangeThatTheStoreWouldGetWrongChangesNothing(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "default")
	_, untaxed := s.product(t, "Bread", "BREAD-1", 4000)
	s.patch(t, fmt.Sprint("/variants/", untaxed), `{"taxable":false}`)
	taxed := s.twoTotes(t, "a@example.com", "")
	byCard := s.ship(t, s.buy(t, purchase{variant: 1, quantity: 3, method: "card", giftCard: s.giftCard(t, 1000)}))
	unpaid := s.post(t, "/create-fulfillment", jsonf(`{"order_id":%s}`, s.buy(t, purchase{variant: 1}).Get("id")))
	refuses := func(order kit.JSON, send, reason string) {
		t.Helper()
		a.try(t, "exchange_goods", exchanging(order, "TOTE-001", send)).Refused(t, reason, "place a new order")
		s.read(t, "/orders/%s", order.Get("id")).Want(t, `{"returns":[]}`)
	}
	refuses(taxed, "BREAD-1", "another rate")
	refuses(byCard, "TOTE-001", "gift card")
	refuses(unpaid, "TOTE-001", "is not paid")
	s.post(t, "/tax-rates", `{"name":"Bags","country":"US","state":"TX","category_id":1,"rate_bp":500}`)
	refuses(taxed, "TRAY-001", "another rate")
	s.read(t, "/discounts?q=EXCHANGE-").Want(t, `[]`)
}

func TestAnExchangeCountsAgainstTheLimits(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "default")
	totes := func(back, send int) kit.JSON {
		return jsonf(`{"number":"GC-000010","back":[{"sku":"TOTE-001","quantity":%d}],"send":[{"sku":"TOTE-001","quantity":%d}]}`, back, send)
	}
	a.held(t, "exchange_goods", totes(1, 51), "$2,040.00 would pass the limit")
	a.call(t, "exchange_goods", totes(20, 20))
	a.call(t, "refund_order", `{"order_id":10,"amount_minor":20000}`)
	a.held(t, "refund_order", `{"order_id":6,"amount_minor":1}`, "would pass the limit")
	held := a.held(t, "exchange_goods", toteForMug, "would pass the limit")
	s.read(t, "/orders/6").Want(t, `{"returns":[]}`)
	s.approve(t, held)
	a.call(t, "exchange_goods", toteForMug).Want(t, `{"credit":"$24.00","refunded":"$16.00"}`)
}

// breakingWrite answers one write with an error, after passing it on if it lands.
func breakingWrite(nth int64, status int, lands bool) kit.Middleware {
	var writes atomic.Int64
	return kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if strings.Contains(r.URL.Path, "auth") || writes.Add(1) != nth {
			store.ServeHTTP(w, r)
			return
		}
		if lands {
			store.ServeHTTP(httptest.NewRecorder(), r)
		}
		fail(w, status, "conflict")
	})
}

func TestAnExchangeThatStopsAtAnyStepIsMadeOnce(t *testing.T) {
	t.Parallel()
	for step := range int64(5) {
		for status, lands := range map[int]bool{http.StatusConflict: false, http.StatusServiceUnavailable: true} {
			t.Run(fmt.Sprintf("step %d gets %d", step+1, status), func(t *testing.T) {
				t.Parallel()
				s := newShop(t, kit.StoreConfig{Wrap: breakingWrite(step+1, status, lands)})
				a := s.agent(t, "default")
				call := with(toteForMug, `"idempotency_key":"a"`)
				reply := a.try(t, "exchange_goods", call)
				for tries := 0; reply.Get("result.isError") == "true" && tries < 20; tries++ {
					time.Sleep(500 * time.Millisecond)
					reply = a.try(t, "exchange_goods", call)
				}
				reply.OK(t).Want(t, `{"new_order":"GC-000501","refunded":"$16.00"}`)
				a.call(t, "exchange_goods", call)
				s.wantOneToteForAMug(t)
			})
		}
	}
}

func TestAnExchangeWithoutItsOrderIsUndoneOnceItsCodeIsOff(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: breakingWrite(3, http.StatusConflict, false)})
	a := s.agent(t, "default")
	undo := jsonf(`{"row":%s}`, quoted(t, `row (\d+) of the trail`, a.try(t, "exchange_goods", toteForMug)))
	kit.Contains(t, kit.TextOf(a.try(t, "undo_change", undo)), "credit for an exchange")
	a.call(t, "switch_offer", jsonf(`{"code":%s,"active":false}`, s.read(t, "/discounts?q=EXCHANGE-").Get("0.code")))
	a.call(t, "undo_change", undo)
	s.read(t, "/orders/6").Want(t, `{"returns":[{"status":"withdrawn"}]}`)
}

func TestAnExchangeIsNotCarriedOnPastARefund(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: breakingWrite(2, http.StatusConflict, false)})
	a := s.agent(t, "default")
	a.try(t, "exchange_goods", toteForMug).Refused(t, "1 of 5 changes")
	a.call(t, "refund_order", `{"order_id":6,"amount_minor":4000}`)
	a.held(t, "exchange_goods", toteForMug, "credited twice")
	s.read(t, "/discounts?q=EXCHANGE-").Want(t, `[]`)
}

func TestAnExchangeNeedsNoSightOfTheCustomer(t *testing.T) {
	t.Parallel()
	s := plainShop(t, "{kind: profile, name: desk, description: A desk., tools: [exchange_goods], limits: [{measure: changes, max: 9, per: 1h}], hide: [email, phone, name, address, metadata]}")
	s.agent(t, "desk").call(t, "exchange_goods", toteForMug).Want(t, `{"credit":"$24.00","refunded":"$16.00"}`)
	s.wantOneToteForAMug(t)
	old := s.read(t, "/orders/6")
	s.newestOrder(t).Want(t, jsonf(`{"email":%s,"address":%s}`, old.Get("email"), old.Get("address")))
}
