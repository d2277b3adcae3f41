package plans

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

type toolCall struct {
	tool      string
	arguments kit.JSON
}

var everyUndoer = append(slices.Clone(ownTools), profile("free", `tools: [mark_order_paid, mark_order_unpaid, update_group, curate_collection, set_collections, launch_product,
  set_tracking, update_variant, update_order, refund_order, ship_orders, reprice, schedule_sale, undo_change, my_activity]`))

// twoAgents returns key:bot and key:other, on one server.
func twoAgents(t *testing.T, s *shop) (agent, other kit.Client) {
	t.Helper()
	agent = s.agent(t, "free")
	return agent, agent.As(s.newKey(t, "other", "free"))
}

func setPrice(minor int) kit.JSON { return jsonf(`{"sku":"TOTE-001","price_minor":%d}`, minor) }

func TestWhatSomebodyTookAwayAndPutBackIsTheirs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		own, away, back toolCall
		why             string
	}{
		"a payment": {
			toolCall{"mark_order_paid", `{"order_id":2}`},
			toolCall{"mark_order_unpaid", `{"order_id":2}`},
			toolCall{"mark_order_paid", `{"order_id":2}`},
			"its payment status has been changed since",
		},
		"a member": {
			toolCall{"update_group", `{"group":"newsletter","add":["x@example.com"]}`},
			toolCall{"update_group", `{"group":"newsletter","remove":["x@example.com"]}`},
			toolCall{"update_group", `{"group":"newsletter","add":["X@example.com"]}`},
			"its membership has been changed since",
		},
		"a collection, from its product": {
			toolCall{"curate_collection", `{"collection":"Gifts","add":["TRAY-001"]}`},
			toolCall{"set_collections", `{"id":4,"collection_ids":[]}`},
			toolCall{"set_collections", `{"id":4,"collection_ids":[3]}`},
			"its product ids has been changed since",
		},
		"a parcel that was not read": {
			toolCall{"set_tracking", `{"id":2,"order_id":5,"tracking":"AAA111"}`},
			toolCall{"set_tracking", `{"id":2,"tracking":"BBB222"}`},
			toolCall{"set_tracking", `{"id":2,"tracking":"AAA111"}`},
			"has no before-image that says how",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, everyUndoer...)
			agent, other := twoAgents(t, s)
			change(t, agent, c.own.tool, c.own.arguments)
			change(t, other, c.away.tool, c.away.arguments)
			change(t, other, c.back.tool, c.back.arguments)
			writes := s.Writes()
			s.undoAll(t, "--dry-run").Want(t, 1, "0 to undo, 1 conflict")
			s.undoAll(t).Want(t, 1, c.why)
			kit.Equal(t, "writes", s.Writes(), writes)
		})
	}
}

func TestAnotherMemberOfAGroupIsInNoUndosWay(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent, other := twoAgents(t, s)
	change(t, agent, "update_group", `{"group":"newsletter","add":["x@example.com","y@example.com"]}`)
	change(t, other, "update_group", `{"group":"newsletter","add":["z@example.com"]}`)
	s.undoAll(t).Want(t, 0, "2 undone")
}

func TestAMemberWhomAPersonPutBackInTheStoreStays(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent := s.agent(t, "free")
	change(t, agent, "update_group", `{"group":"wholesale","add":["x@example.com"]}`)
	change(t, agent, "update_group", `{"group":"wholesale","remove":["x@example.com"]}`)
	s.edit(t, http.MethodPost, "/customer-groups/1/members", `{"email":"x@example.com"}`)
	s.undoAll(t).Want(t, 1, "0 undone, 2 conflicts")
	kit.Contains(t, string(s.Admin.Data(t, "/api/admin/customer-groups/1/members")), "x@example.com")
}

func TestAPersonsPriceOnASaleSurvivesItsUndo(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	change(t, s.agent(t, "free"), "schedule_sale", `{"name":"Winter","percent":10,"skus":["TOTE-001","MUG-001"],"first_day":"2099-01-01","last_day":"2099-01-02"}`)
	s.edit(t, http.MethodPut, "/price-lists/2/prices", `{"variant_id":1,"amount_minor":3900}`)
	s.undoAll(t).Want(t, 1, "1 undone, 2 conflicts", "its list price has been changed since")
	kit.Equal(t, "lists that are off", strings.Count(string(s.Admin.Data(t, "/api/admin/price-lists")), `"active":false`), 0)
	prices := s.Admin.Data(t, "/api/admin/price-lists/2/prices")
	prices.Want(t, `[{"variant_id":1,"amount_minor":3900}]`)
	kit.Equal(t, "prices on the list", len(prices.Items()), 1)
}

func TestAPersonsPriceSurvivesAnUndoOfSeveralBatches(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent, others := s.agent(t, "free"), s.variants(t, 151)[1:]
	change(t, agent, "update_variant", setPrice(4200))
	for round := range 7 {
		change(t, agent, "reprice", reprice(t, others, 1+round))
	}
	change(t, agent, "update_variant", setPrice(4400))
	s.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4200}`)
	s.undoAll(t, "--dry-run").Want(t, 1, "1050 to undo, 1 conflict", "1 had been put back already")
	s.undoAll(t).Want(t, 1, "1050 undone, 1 conflict", "1 had been put back already")
	s.wantPrice(t, 1, 4200)
}

func TestAChangeThatAPersonPutBackIsNotUndoneLater(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		id := change(t, s.agent(t, "free"), "update_variant", setPrice(4200))
		s.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4000}`)
		s.run(t, "undo", id).Want(t, 0, "0 undone", "1 had been put back already")
		s.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4200}`)
		s.run(t, "undo", id).Want(t, 0)
		s.wantPrice(t, 1, 4200)
	}, everyUndoer...)
}

func TestAChangeThatALaterOnePutBackWaitsForItsUndo(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent := s.agent(t, "free")
	first, second := change(t, agent, "update_variant", setPrice(4200)), change(t, agent, "update_variant", setPrice(4000))
	s.run(t, "undo", first).Want(t, 1, "its price has been changed since")
	s.run(t, "undo", second).Want(t, 0)
	s.run(t, "undo", first).Want(t, 0)
	s.wantPrice(t, 1, 4000)
}

func TestAChangeThatWasUndoneInPartCanBeFinished(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent, other := twoAgents(t, s)
		own := change(t, agent, "update_variant", `{"sku":"TOTE-001","price_minor":4200,"barcode":"111"}`)
		later := change(t, other, "update_variant", setPrice(4400))
		s.run(t, "undo", own).Want(t, 1, "undone in part")
		// The part that is done is not undone a second time.
		s.edit(t, http.MethodPatch, "/variants/1", `{"barcode":"111"}`)
		s.run(t, "undo", later).Want(t, 0)
		s.undoAll(t).Want(t, 0, "1 undone")
		s.variant(t, 1).Want(t, `{"price":{"amount_minor":4000},"barcode":"111"}`)
		s.run(t, "undo", own).Want(t, 1, "undone already")
	}, everyUndoer...)
}

func TestOwnChangesFromBothSidesOfACollectionAreUndone(t *testing.T) {
	t.Parallel()
	curate := toolCall{"curate_collection", `{"collection":"Gifts","add":["TRAY-001"]}`}
	for i, calls := range [][2]toolCall{
		{curate, {"launch_product", `{"title":"New","price_minor":1000,"status":"active","collections":["Gifts"]}`}},
		{{"set_collections", `{"id":4,"collection_ids":[1]}`}, curate},
		// Product 95 is the first of Gifts, and returns as its last.
		{curate, {"set_collections", `{"id":95,"collection_ids":[]}`}},
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			s := newShop(t, everyUndoer...)
			agent := s.agent(t, "free")
			links := func() kit.JSON {
				gifts := s.Admin.Data(t, "/api/admin/collections/3/products?limit=200").Column("id")
				return s.Admin.Data(t, "/api/admin/products/4").Get("collections") + jsonf(" and %v", gifts)
			}
			before := links()
			for _, call := range calls {
				change(t, agent, call.tool, call.arguments)
			}
			s.undoAll(t, "--dry-run").Want(t, 0)
			s.undoAll(t).Want(t, 0)
			kit.Equal(t, "links", links(), before)
		})
	}
}

func TestADryRunSeesAConflictBehindAnotherChangeToTheRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent, other := twoAgents(t, s)
	change(t, agent, "mark_order_paid", `{"order_id":1}`)
	change(t, agent, "update_order", `{"number":"GC-000001","note":"Paid at the door"}`)
	change(t, other, "refund_order", `{"order_id":1,"amount_minor":100}`)
	s.undoAll(t, "--dry-run").Want(t, 1, "1 to undo, 1 conflict")
	s.undoAll(t).Want(t, 1, "1 undone, 1 conflict")
}

func TestADryRunSeesAShipmentBetweenTwoChangesToAPayment(t *testing.T) {
	t.Parallel()
	s := newShop(t, everyUndoer...)
	agent, other := twoAgents(t, s)
	change(t, agent, "mark_order_paid", `{"order_id":1}`)
	change(t, other, "ship_orders", `{"orders":[{"number":"GC-000001"}]}`)
	change(t, agent, "mark_order_unpaid", `{"order_id":1}`)
	s.undoAll(t, "--dry-run").Want(t, 1, "1 to undo, 1 conflict")
	s.undoAll(t).Want(t, 1, "1 undone, 1 conflict")
}

func TestAPersonsEditOfACollectionSurvivesAnUndoFromBothSides(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string]func(*testing.T, *shop){
		"another product": func(t *testing.T, s *shop) {
			s.edit(t, http.MethodPut, "/products/3/collections", `{"collection_ids":[3]}`)
		},
		"another order": func(t *testing.T, s *shop) {
			ids := s.Admin.Data(t, "/api/admin/collections/3/products?limit=200").Column("id")
			slices.Reverse(ids)
			s.edit(t, http.MethodPut, "/collections/3/products", jsonf(`{"product_ids":[%s]}`, strings.Join(ids, ",")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, everyUndoer...)
			agent := s.agent(t, "free")
			change(t, agent, "curate_collection", `{"collection":"Gifts","add":["TOTE-001"]}`)
			edit(t, s)
			change(t, agent, "set_collections", `{"id":2,"collection_ids":[3]}`)
			s.undoAll(t, "--dry-run").Want(t, 1, "1 to undo, 1 conflict")
			s.undoAll(t).Want(t, 1, "1 undone, 1 conflict")
		})
	}
}

func TestAListThatWasSetLaterIsNotChangedFromItsOtherSide(t *testing.T) {
	t.Parallel()
	join := toolCall{"set_collections", `{"id":1,"collection_ids":[1,3]}`}
	for name, calls := range map[string][2]toolCall{
		"a collection's": {join, {"curate_collection", `{"collection":"Gifts","first":["TOTE-001"]}`}},
		"a product's":    {{"curate_collection", `{"collection":"Gifts","add":["TOTE-001"]}`}, join},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, everyUndoer...)
			agent, other := twoAgents(t, s)
			change(t, agent, calls[0].tool, calls[0].arguments)
			later := change(t, other, calls[1].tool, calls[1].arguments)
			s.undoAll(t).Want(t, 1, "0 undone, 1 conflict", "has set since")
			s.run(t, "undo", later).Want(t, 0)
			s.undoAll(t).Want(t, 0, "1 undone")
		})
	}
}
