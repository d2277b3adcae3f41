package answers

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestUndoLeavesWhatAPersonHasBuiltOn(t *testing.T) {
	t.Parallel()
	s := plainShop(t)

	t.Run("a later count", func(t *testing.T) {
		a := s.agent(t, "manager")
		a.call(t, "update_stock", `{"lines":[{"sku":"MUG-001","set":140}]}`)
		s.post(t, "/variants/2/inventory", `{"set":80}`)
		s.undo(t, a).Want(t, 1, "counted since")
		kit.Equal(t, "mugs", s.onHand(t, 2, "main"), 80)
	})

	t.Run("a later count that agrees", func(t *testing.T) {
		a := s.agent(t, "manager")
		row := a.call(t, "update_stock", `{"lines":[{"sku":"MARK-001","adjust":7}]}`).Get("row")
		s.post(t, "/variants/3/inventory", `{"set":10}`)
		kit.Contains(t, kit.TextOf(a.try(t, "undo_change", jsonf(`{"row":%s}`, row))), "counted since")
		kit.Equal(t, "bookmarks", s.onHand(t, 3, "main"), 10)
	})

	t.Run("a count after a transfer", func(t *testing.T) {
		a := s.agent(t, "default")
		a.call(t, "transfer_stock", `{"variant_id":1,"from_location_id":1,"to_location_id":2,"quantity":10}`)
		s.post(t, "/variants/1/inventory", `{"set":12,"location_id":2}`)
		s.undo(t, a).Want(t, 1, "counted since")
		kit.Equal(t, "totes in the shop", s.onHand(t, 1, "shop"), 12)
	})

	t.Run("a price added to a sale", func(t *testing.T) {
		a := s.agent(t, "manager")
		a.call(t, "schedule_sale", sale("Spring", "TOTE-001", 10))
		s.put(t, "/price-lists/2/prices", `{"variant_id":2,"amount_minor":2000}`)
		s.undo(t, a).Want(t, 1, "Spring")
		kit.Equal(t, "a mug sells at", s.shoppersPay(t, 2), 2000)
	})

	t.Run("a product that was rewritten", func(t *testing.T) {
		a := s.agent(t, "manager")
		id := a.call(t, "launch_product", `{"title":"Oak Table","price_minor":14500,"status":"active"}`).Get("product_id").Text()
		s.patch(t, "/products/"+id, `{"description":"Made by hand."}`)
		s.undo(t, a).Want(t, 1, "Oak Table")
		s.read(t, "/products/%s", id).Want(t, `{"status":"active"}`)
	})

	t.Run("a code that was changed", func(t *testing.T) {
		a := s.agent(t, "manager")
		id := a.call(t, "create_discount", `{"code":"FIVE","value_bp":500}`).Get("id").Text()
		s.patch(t, "/discounts/"+id, `{"usage_limit":40}`)
		s.undo(t, a).Want(t, 1, "FIVE")
		s.read(t, "/discounts/%s", id).Want(t, `{"active":true}`)
	})

	t.Run("an address that was shipped to", func(t *testing.T) {
		a := s.agent(t, "manager")
		a.call(t, "update_order", jsonf(`{"number":"GC-000003","address":%s}`, inYork))
		s.post(t, "/create-fulfillment", `{"order_id":3,"provider":"manual"}`)
		s.undo(t, a).Want(t, 1, "shipped")
		s.read(t, "/orders/3").Get("address").Want(t, inYork)
	})
}

func TestUndoSaysWhyAChangeStays(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "default")
	a.call(t, "refund_order", `{"order_id":6,"amount_minor":100}`)
	row := a.call(t, "ship_orders", `{"orders":[{"number":"GC-000003"}]}`).Get("row")
	kit.Contains(t, kit.TextOf(a.try(t, "undo_change", jsonf(`{"row":%s}`, row))), "cannot be called back")
	exit := s.undo(t, a)
	exit.Want(t, 1, "cannot be taken again", "cannot be called back")
	lacks(t, exit.Stdout+exit.Stderr, "oo old", "could not be read")
}

func TestTwoUndosEachReportWhatTheyDid(t *testing.T) {
	t.Parallel()
	const products = 40
	s := plainShop(t)
	s.ownRange(t, products)
	a := s.agent(t, "manager")
	a.call(t, "reprice", ownRise)
	args := append([]string{"undo", "--json", "--caller", a.id, "--since", "1h"}, s.home.Flags...)
	reported := map[string]int{}
	for _, undo := range []*kit.Process{s.home.Start(t, args...), s.home.Start(t, args...)} {
		for _, row := range kit.JSON(undo.Wait(t).Stdout).Get("undone").Column("row") {
			reported[row]++
		}
	}
	kit.Equal(t, "changes undone", len(reported), products)
	for row, times := range reported {
		kit.Equal(t, "undos that report row "+row, times, 1)
	}
	s.wantOwnPrices(t, 1000)
}

func TestUndoRestoresWhatWasThere(t *testing.T) {
	t.Parallel()
	s := plainShop(t,
		passing("edit_discount", "discounts.update", "discounts.write", "id: {}, scope: {}, code: {}, min_subtotal_minor: {}"),
		passing("shelve", "products.set_collections", "collections.write", "id: {}, collection_ids: {}"))

	t.Run("the gateway's reference", func(t *testing.T) {
		a := s.agent(t, "manager")
		reference := s.read(t, "/orders/454").Get("payment_reference")
		kit.Contains(t, string(reference), "pi_")
		a.notice(t, "mark_order_paid", `{"order_id":454,"reference":"bank 17"}`, "replaces the gateway's")
		a.call(t, "mark_order_paid", `{"order_id":1}`)
		s.undo(t, a).Want(t, 0, "invoice")
		s.read(t, "/orders/454").Want(t, jsonf(`{"payment_status":"pending","payment_reference":%s}`, reference))
		s.read(t, "/orders/1").Want(t, `{"payment_status":"pending","payment_reference":"pi_sandbox_000001"}`)
	})

	t.Run("a cancelled order cannot be paid again", func(t *testing.T) {
		a := s.agent(t, "default")
		s.post(t, "/orders/3/cancel", `{}`)
		a.notice(t, "mark_order_unpaid", `{"order_id":3}`, "no undo")
		writes := s.Writes()
		s.undo(t, a).Want(t, 1)
		kit.Equal(t, "writes", s.Writes(), writes)
	})

	t.Run("a carrier that the store does not know", func(t *testing.T) {
		a := s.agent(t, "default")
		s.post(t, "/create-fulfillment", `{"order_id":2,"provider":"manual","tracking":"OLD1","carrier":"Bob's Vans"}`)
		a.notice(t, "update_order", `{"number":"GC-000002","tracking":"NEW2"}`, "Bob's Vans")
		s.undo(t, a).Want(t, 0)
		s.read(t, "/orders/2").Want(t, `{"fulfillments":[{"tracking":"OLD1"}]}`)
		a.notice(t, "ship_orders", `{"orders":[{"number":"GC-000431","tracking":"X1","carrier":"Bob's Vans"}]}`, "does not know the carrier")
	})

	t.Run("a discount's targets, minimum and code", func(t *testing.T) {
		a := s.agent(t, "unrestricted")
		id := s.post(t, "/discounts", `{"title":"Totes","kind":"percentage","value_bp":500,"scope":"products","target_ids":[1]}`).Get("id")
		for _, change := range []string{`"scope":"order"`, `"min_subtotal_minor":5000`, `"code":"TOTES"`} {
			a.call(t, "edit_discount", jsonf(`{"id":%s,%s}`, id, change))
		}
		s.undo(t, a).Want(t, 0)
		restored := s.read(t, "/discounts/%s", id)
		restored.Want(t, `{"scope":"products","target_ids":[1],"min_subtotal_minor":null}`)
		lacks(t, string(restored), "TOTES")
	})

	t.Run("the order of a product's collections", func(t *testing.T) {
		a := s.agent(t, "unrestricted")
		s.put(t, "/products/4/collections", `{"collection_ids":[3,1]}`)
		a.call(t, "shelve", `{"id":4,"collection_ids":[2]}`)
		s.undo(t, a).Want(t, 0)
		s.read(t, "/products/4").Want(t, `{"collections":[{"id":3},{"id":1}]}`)
	})

	t.Run("a weight cannot be cleared", func(t *testing.T) {
		s.product(t, "Feather", "FEATHER-1", 3000)
		s.agent(t, "manager").notice(t, "update_variant", `{"sku":"FEATHER-1","weight_grams":5}`, "an undo sets it to 0")
	})
}
