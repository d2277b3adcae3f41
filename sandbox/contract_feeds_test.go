package sandbox_test

import (
	"fmt"
	"testing"
)

// feedsOf returns the names of a record's events and the actions of its audit rows, newest first.
func (a api) feedsOf(kind string, record node) (events, actions node) {
	id := record.num("id")
	return a.get(fmt.Sprintf("events?aggregate_type=%s&aggregate_id=%d", kind, id)).want(200),
		a.get(fmt.Sprintf("audit?entity_type=%s&entity_id=%d", kind, id)).want(200)
}

func TestContractFeedsTellOfAProduct(t *testing.T) {
	a := target(t)
	p := a.newProduct(5)
	a.patch(route("products/%d", p), obj{"title": unique()}).want(200)
	a.patch(route("products/%d", p), obj{"status": "lost"}).refused(400)
	a.patch(route("variants/%d", p.at("variants.0")), obj{"price_minor": 7}).want(200)
	a.do("DELETE", route("products/%d", p), nil).want(204)
	a.get(route("products/%d", p)).refused(404)

	events, actions := a.feedsOf("product", p)
	equal(t, "events, of which a variant has none", events.each("name"), "[product.deleted product.updated product.created]")
	equal(t, "newest first", events.num("0.seq") > events.num("1.seq") && actions.num("0.id") > actions.num("1.id"), true)
	events.is(obj{"0.aggregate_type": "product", "0.aggregate_id": p.num("id"), "0.payload": absent{}})
	actions.is(obj{"3.entity_type": "product", "3.entity_id": route("%d", p), "3.actor_kind": "token", "4": absent{}})
	a.get("events?aggregate_id=1").refused(400)
	a.get("events?state=lost").refused(400)
	a.get("audit?entity_type=lost").is(obj{"meta.total": 0})
}

func TestContractFeedsMissACorrectedTrackingNumber(t *testing.T) {
	a := target(t)
	o := a.orderIn("shipped")
	events, actions := a.feedsOf("order", o)
	a.patch(route("fulfillments/%d", o.at("fulfillments.0")), obj{"tracking": unique()}).want(200)
	a.act("deliver", o).want(200)
	moreEvents, moreActions := a.feedsOf("order", o)
	equal(t, "new events", len(moreEvents.items())-len(events.items()), 1)
	equal(t, "new audit rows", len(moreActions.items())-len(actions.items()), 1)
	moreEvents.is(obj{"0.name": "order.delivered"})
}

func TestContractOnlyTheAuditTellsOfADiscount(t *testing.T) {
	a := target(t)
	d := a.post("discounts", obj{"code": unique(), "title": "Feed", "kind": "percentage", "value_bp": 500}).want(201)
	a.do("DELETE", route("discounts/%d", d), nil).want(204)
	a.get(route("discounts/%d", d)).refused(404)
	events, actions := a.feedsOf("discount", d)
	equal(t, "events and audit rows", [2]int{len(events.items()), len(actions.items())}, [2]int{0, 2})
}

func TestContractLedgerOfALocation(t *testing.T) {
	a := target(t)
	v, spare := a.newProduct(10).at("variants.0"), a.otherLocation(true)
	for _, units := range []int{3, 4} {
		a.post(route("variants/%d/inventory", v), obj{"adjust": units, "location_id": spare}).want(200)
	}
	ledger := fmt.Sprint("locations/", spare, "/movements")
	a.get(ledger).want(200).is(obj{"0.variant_id": v.num("id"), "0.on_hand_after": 7, "1.on_hand_after": 3})
	a.get(ledger + route("?variant_id=%d", v)).is(obj{"meta.total": 2})
	a.get(ledger + "?kind=theft").refused(400)
	a.get(fmt.Sprint("locations/", missingID, "/movements")).refused(404)
}
