package sandbox_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestKnownOrders(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	for i, want := range []struct {
		status, method, payment string
		total                   int
		also                    obj
	}{
		{"pending", "card", "pending", 5400, obj{"email": "ava.carter@example.com", "number": "GC-000001"}},
		{"confirmed", "cod", "pending", 10400, obj{
			"line_items.0.id": 2, "line_items.0.quantity": 2, "line_items.1.id": 3, "line_items.1.quantity": 1, "line_items.2": absent{},
		}},
		{"confirmed", "card", "paid", 12000, obj{"line_items.0.id": 4}},
		{"partial", "card", "paid", 12800, obj{"line_items.0.id": 5, "line_items.0.shipped_quantity": 1}},
		{"shipped", "card", "paid", 8000, nil},
		{"delivered", "card", "paid", 20000, obj{"refunded.amount_minor": 0}},
		{"delivered", "cod", "paid", 3000, nil},
		{"cancelled", "card", "pending", 1800, nil},
		{"delivered", "card", "refunded", 4600, obj{"refunded.amount_minor": 4600}},
		{"delivered", "card", "paid", 600000, obj{"line_items.0.id": 12, "metadata": obj{
			"notes": "Conference order. Deliver to the loading dock.", "purchase_order": "PO-7741",
		}}},
	} {
		o := a.get(fmt.Sprint("orders/", i+1)).want(200)
		o.is(obj{"status": want.status, "payment_provider": want.method, "payment_status": want.payment, "total.amount_minor": want.total})
		o.is(want.also)
	}
}

func TestKnownProducts(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	for i, want := range []obj{
		{"sku": "TOTE-001", "price.amount_minor": 4000, "cost.amount_minor": 1500, "compare_at_price.amount_minor": 5000, "available": 500},
		{"sku": "MUG-001", "price.amount_minor": 2400, "stock_on_hand": 80, "stock_reserved": 2},
		{"sku": "MARK-001", "price.amount_minor": 1200, "available": 3},
		{"sku": "TRAY-001", "price.amount_minor": 5600, "available": -2, "continue_selling": true},
	} {
		p := a.get(fmt.Sprint("products/", i+1)).want(200)
		p.is(obj{"status": "active", "variants.0.id": i + 1, "variants.1": absent{}})
		p.at("variants.0").is(want)
	}
	a.get("products?limit=1").is(obj{"meta.total": 100})
}

func TestSeededOrdersAddUp(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	var orders []node
	for page := 1; page <= 3; page++ {
		orders = append(orders, a.get(fmt.Sprint("orders?limit=200&page=", page)).want(200).items()...)
	}
	equal(t, "orders", len(orders), 500)
	cardPaid := 0
	for _, o := range orders {
		var lines, refunds int64
		for _, line := range o.at("line_items").items() {
			lines += line.minor("unit_price") * line.num("quantity")
		}
		for _, r := range o.at("refunds").items() {
			refunds += r.minor("amount")
		}
		equal(t, "subtotal", o.minor("subtotal"), lines)
		equal(t, "total", o.minor("total"), lines-o.minor("discount")+o.minor("shipping")+o.minor("tax"))
		equal(t, "refunded", o.minor("refunded"), refunds)
		equal(t, "refunded in full", o.str("payment_status") == "refunded", refunds == o.minor("total"))
		equal(t, "example.com address", strings.HasSuffix(o.str("email"), "@example.com"), true)
		for _, field := range []string{"created_at", "updated_at"} {
			if age := time.Since(o.time(field)); age < 0 || age > 90*24*time.Hour {
				t.Errorf("order %d: %s is %v ago", o.num("id"), field, age)
			}
		}
		if o.num("id") > 10 && o.str("payment_provider") == "card" && o.str("payment_status") == "paid" {
			cardPaid++
		}
	}
	if cardPaid <= 100 {
		t.Errorf("%d other orders are paid by card, want more than 100", cardPaid)
	}
	a.get("diagnostics").want(200).is(obj{"ok": true})
}

func TestSaysItIsAStandIn(t *testing.T) {
	store, a := serve(t, sandbox.Config{})
	a.get("/health").want(200).is(obj{"version": "1.2.0-sandbox"})
	equal(t, "diagnostics say so", strings.Contains(a.get("diagnostics").text(), "stand-in"), true)
	equal(t, "id is a ULID", regexp.MustCompile(`^store_[0-7][0-9A-HJKMNP-TV-Z]{25}$`).MatchString(store.ID()), true)
	a.get("settings").want(200).is(obj{
		"payment_methods.0.code": "card", "payment_methods.1.code": "cod", "payment_methods.2.configured": false,
	})
}

func TestDeclinedRefundIsKept(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	a.post("orders/1/mark-paid", obj{"reference": "decline-me"}).want(200)
	a.post("orders/1/refund", nil).refused(500).is(obj{"error.message": "internal error", "data": absent{}})
	a.get("orders/1").want(200).is(obj{"payment_status": "paid", "refunded.amount_minor": 0, "refunds.0.status": "failed"})
}

func TestStockIsHeldPerLocation(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	const stock = "variants/3/inventory"
	a.post(stock, obj{"set": 4, "location_id": 2}).want(200).is(obj{"stock_on_hand": 7})
	a.post(stock, obj{"adjust": -4}).refused(409)
	a.post(stock, obj{"adjust": 1, "location_id": 3}).refused(409)
	a.post(stock, obj{"set": 1, "location_id": 3}).refused(409)

	stranded := a.get("inventory/low-stock?location_id=3&threshold=100&limit=1").want(200).at("0")
	stranded.is(obj{"at_location.location_code": "popup", "at_location.active": false})
	a.post(route("variants/%d/inventory", stranded), obj{"set": 0, "location_id": 3}).want(200).
		is(obj{"stock_on_hand": stranded.num("stock_on_hand") - stranded.num("at_location.on_hand")})
}

func TestOversoldVariantMustKeepSelling(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	a.patch("variants/4", obj{"continue_selling": false}).refused(409)
	a.post("variants/4/inventory", obj{"set": 0}).want(200)
	a.patch("variants/4", obj{"continue_selling": false}).want(200).is(obj{"continue_selling": false})
}

func TestCategoriesAndCollections(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	a.get("products?category_id=2&limit=1").is(obj{"meta.total": 19, "data.0.category.title": "Kitchen"})
	a.get("products?collection_id=3&limit=1").is(obj{"data.0.collections.0.title": "Gifts"})
	a.get("products?attr=color:red").is(obj{"data": nil})
	a.patch("products/1", obj{"category_id": 2}).want(200).is(obj{"category.slug": "kitchen"})
	a.patch("products/1", obj{"category_id": nil}).want(200).is(obj{"category": absent{}})
	a.post("discounts", obj{"title": "Gifts", "kind": "fixed", "value_minor": 1, "scope": "collections", "target_ids": []int{3}}).
		want(201).is(obj{"targets": []obj{{"kind": "collection", "id": 3, "title": "Gifts"}}})
}

func TestWeightAndSize(t *testing.T) {
	_, a := serve(t, sandbox.Config{})
	a.patch("variants/1", obj{
		"weight": 1.5, "weight_unit": "kg", "size": obj{"length": 30, "width": 20.5, "height": 1}, "dimension_unit": "cm",
	}).want(200).is(obj{"weight_grams": 1500, "weight": "1.5 kg", "dimensions.width_mm": 205, "size": "30 × 20.5 × 1 cm"})
	for _, body := range []obj{{"weight": -1}, {"weight": 1e300}, {"weight_unit": "stone"}, {"dimension_unit": "ell"}} {
		a.patch("variants/1", body).refused(400)
	}
}
