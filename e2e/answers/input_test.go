package answers

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestInputAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")

	t.Run("text with a point or a comma is no whole number", func(t *testing.T) {
		for _, amount := range []string{"45.00", "45,00", "4,500", "45.", "4.5e1"} {
			a.try(t, "refund_order", jsonf(`{"order_id":6,"amount_minor":%q}`, amount)).Refused(t, "amount_minor")
			a.try(t, "reprice", jsonf(`{"prices":[{"sku":"MUG-001","price_minor":%q}]}`, amount)).Refused(t, "price_minor")
		}
		kit.Equal(t, "writes", s.Writes(), 0)
		a.call(t, "refund_order", `{"order_id":6,"amount_minor":"4500"}`)
		kit.Equal(t, "refunded", s.refunded(t, 6), 4500)
	})

	t.Run("digits in a name are no id", func(t *testing.T) {
		id, _ := s.product(t, "Numbered", "0042", 3000)
		before := s.read(t, "/products/42").Get("status")
		a.try(t, "update_product", `{"product":"42","status":"archived"}`).Refused(t)
		a.try(t, "curate_collection", `{"collection":"Gifts","add":["42"]}`).Refused(t)
		a.try(t, "curate_collection", `{"collection":"3","add":["0042"]}`).Refused(t)
		a.try(t, "update_variant", `{"sku":"42","active":false}`).Refused(t)
		a.try(t, "update_stock", `{"location":"2","lines":[{"sku":"0042","adjust":1}]}`).Refused(t)
		a.call(t, "update_product", `{"product":"0042","status":"archived"}`)
		s.read(t, "/products/%d", id).Want(t, `{"status":"archived"}`)
		s.read(t, "/products/42").Get("status").Want(t, before)
	})

	t.Run("every tool matches a SKU by one rule", func(t *testing.T) {
		support := s.agent(t, "support")
		for i, sku := range []string{`tote-001`, `\ufeffTOTE-001`, `TOTE\u2011001\u00a0`} {
			a.call(t, "update_stock", jsonf(`{"lines":[{"sku":"%s","adjust":1}]}`, sku))
			kit.Equal(t, sku, s.onHand(t, 1, "main"), 501+i)
			a.call(t, "reprice", jsonf(`{"prices":[{"sku":"%s","price_minor":%d}]}`, sku, 4100+i))
			kit.Equal(t, sku, s.price(t, 1), 4100+i)
			a.call(t, "update_variant", jsonf(`{"sku":"%s","price_minor":4000}`, sku)).Want(t, `{"sku":"TOTE-001"}`)
			support.call(t, "list_products", jsonf(`{"sku":"%s"}`, sku)).Want(t, `{"products":[{"id":1}]}`)
			a.call(t, "edit_order_lines", jsonf(`{"number":"GC-000002","lines":[{"sku":"%s","quantity":%d}],"dry_run":true}`, sku, 3+i)).Want(t, `{"would":"run"}`)
			a.call(t, "refund_return", jsonf(`{"number":"GC-000010","lines":[{"sku":"%s","quantity":1}]}`, sku)).Want(t, `{"refunded":"$40.00"}`)
		}
	})

	t.Run("an apostrophe is straight or curly", func(t *testing.T) {
		straight, _ := s.product(t, "Baker's Apron", "APRON-9", 3000)
		curly, _ := s.product(t, "Cook’s Knife", "KNIFE-9", 3000)
		for id, title := range map[int]string{straight: "Baker’s Apron", curly: "cook's knife"} {
			a.call(t, "update_product", jsonf(`{"product":%q,"vendor":"Found"}`, title))
			s.read(t, "/products/%d", id).Want(t, `{"vendor":"Found"}`)
		}
	})

	t.Run("an ambiguous name is refused", func(t *testing.T) {
		s.product(t, "Twin Jug", "JUG-A", 3000)
		s.product(t, "Twin Jug", "JUG\u2011A", 3000)
		writes := s.Writes()
		a.try(t, "update_product", `{"product":"twin jug","status":"draft"}`).Refused(t)
		a.try(t, "update_stock", `{"lines":[{"sku":"jug-a","adjust":1}]}`).Refused(t, "ambiguous")
		a.try(t, "update_variant", `{"sku":"jug-a","price_minor":3100}`).Refused(t)
		kit.Equal(t, "writes", s.Writes(), writes)
	})

	t.Run("an order's number is shortened", func(t *testing.T) {
		for _, number := range []string{"#431", "431", "gc-000431", "GC-431", "#GC-000431"} {
			a.call(t, "find_order", jsonf(`{"number":%q}`, number)).Want(t, `{"orders":[{"number":"GC-000431"}]}`)
		}
		a.call(t, "list_orders", `{"query":"#431"}`).Want(t, `{"orders":[{"number":"GC-000431"}]}`)
	})

	t.Run("no suggestion changes the meaning of a write", func(t *testing.T) {
		for _, c := range []struct{ tool, arguments string }{
			{"update_product", `{"product_id":1,"meta_title":"Totes"}`},
			{"update_product", `{"product_id":1,"short_description":"Totes"}`},
			{"update_product", `{"product_id":1,"add_tags":["new"]}`},
			{"update_variant", `{"sku":"MUG-001","sale_price_minor":100}`},
		} {
			reply := a.try(t, c.tool, kit.JSON(c.arguments))
			reply.Refused(t)
			lacks(t, kit.TextOf(reply), `id you mean`)
		}
		a.try(t, "update_product", `{"product_id":1,"titel":"Totes"}`).Refused(t, `id you mean "title"`)
		s.read(t, "/products/1").Want(t, `{"title":"Canvas Tote Bag"}`)
	})
}
