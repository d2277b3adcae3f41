package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnAgentUsesEveryTool(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		home := store.Home(t).Unrestricted()
		a := connect(t, via.dialer(t, home)(t), "")
		// In turn, since the reads expect the shop as it was seeded.
		for _, step := range []struct {
			name string
			run  func(*testing.T, agent, kit.Client)
		}{
			{"store", readStore}, {"catalogue", readCatalogue}, {"search", searchOrders}, {"paging", pageLists}, {"report", readReport},
			{"orders", workOrders}, {"refunds", refund}, {"products", editProducts}, {"stock", moveStock}, {"discounts", makeDiscounts},
		} {
			t.Run(step.name, func(t *testing.T) { step.run(t, a, store.Admin) })
		}
		for _, tool := range allTools {
			kit.Equal(t, "called "+tool, a.called[tool], true)
		}
		rows := home.Trail(t).Items()
		// The cancellation asks the gateway first, under the same row.
		kit.Equal(t, "rows for the store's writes", len(rows), store.Writes()-1)
		for _, row := range rows {
			row.Want(t, jsonf(`{"transport":%q,"client":"e2e/1"}`, via))
		}
	})
}

func readStore(t *testing.T, a agent, _ kit.Client) {
	a.call(t, "store_info", `{}`).Want(t, `{"currency":"USD","default_language":"en","languages":["en","es"],
		"payment_methods":["card","cod"],"fulfillment_providers":["manual"],"engine_version":"1.2.0-sandbox"}`)
	health := a.call(t, "store_health", `{}`)
	health.Want(t, `{"ok":true}`)
	health.Get("checks.0").Want(t, `{"status":"ok"}`)
}

func readCatalogue(t *testing.T, a agent, _ kit.Client) {
	a.call(t, "get_product", `{"id":1}`).Want(t, `{"title":"Canvas Tote Bag","variants":[{"sku":"TOTE-001"}]}`)
	a.call(t, "list_products", `{"query":"Brass Bookmark","status":"active"}`).Want(t,
		`{"total":1,"products":[{"id":3,"status":"active","variants":[{"id":3,"sku":"MARK-001","price_minor":1200,"available":3}]}]}`)
	a.call(t, "list_low_stock_variants", `{"limit":1}`).Want(t,
		`{"variants":[{"id":4,"product_id":4,"sku":"TRAY-001","on_hand":-2,"reserved":0,"available":-2}]}`)
	a.call(t, "list_low_stock_variants", `{"limit":1,"location_id":1}`).Want(t,
		`{"variants":[{"at_location":{"location_id":1,"location_code":"main","available":-2}}]}`)
}

func searchOrders(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "list_orders", `{"query":"GC-000002"}`).Want(t, `{"total":1,"orders":[{"id":2,"number":"GC-000002","status":"confirmed",
		"payment_status":"pending","payment_method":"cod","total_minor":10400,"refunded_minor":0,"currency":"USD","items":2}]}`)
	between := jsonf(`{"from":%s,"to":%s}`, order(t, admin, 3).Get("created_at"), order(t, admin, 6).Get("created_at"))
	a.call(t, "list_orders", between).Want(t, `{"total":3,"orders":[{"id":5},{"id":4},{"id":3}]}`)
	a.call(t, "list_orders", `{"to":"2001-01-01"}`).Want(t, `{"total":0}`)
	a.call(t, "list_orders", `{"email":"ava.carter@example.com","limit":1}`).Want(t, `{"orders":[{"email":"ava.carter@example.com"}]}`)
	a.call(t, "list_customers", `{"query":"ava.carter@"}`).Want(t, `{"total":1,"customers":[{"email":"ava.carter@example.com"}]}`)
	a.call(t, "get_order", `{"id":4}`).Want(t, `{"status":"partial","access_token":null,"line_items":[{"id":5,"shipped_quantity":1},{"id":6}]}`)
}

func pageLists(t *testing.T, a agent, admin kit.Client) {
	for _, list := range []struct{ tool, filter, rows, key, route string }{
		{"list_orders", `"limit":200`, "orders", "id", "orders?"},
		{"list_products", `"limit":40`, "products", "id", "products?"},
		{"list_customers", `"limit":60`, "customers", "email", "customers?"},
		{"list_low_stock_variants", `"limit":7,"threshold":10`, "variants", "id", "inventory/low-stock?threshold=10&"},
	} {
		want := admin.Do(t, http.MethodGet, "/api/admin/"+list.route+"limit=200", "").Body
		var seen []string
		pages := 0
		for offset := kit.JSON("0"); offset != "" && offset != "null" && pages < 50; pages++ {
			page := a.call(t, list.tool, jsonf(`{%s,"offset":%s}`, list.filter, offset))
			kit.Equal(t, list.tool+" total", page.Get("total"), want.Get("meta.total"))
			seen, offset = append(seen, page.Get(list.rows).Column(list.key)...), page.Get("next_offset")
		}
		kit.Equal(t, list.tool+" has several pages", pages > 1, true)
		kit.Equal(t, list.tool+" rows", kit.Encode(t, len(seen)), want.Get("meta.total"))
		kit.Equal(t, list.tool+" distinct rows", len(slices.Compact(slices.Sorted(slices.Values(seen)))), len(seen))
		kit.Equal(t, list.tool+" order", strings.Join(seen[:min(200, len(seen))], " "), strings.Join(want.Get("data").Column(list.key), " "))
	}
}

func readReport(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "sales_report", `{}`).Want(t, `{"currency":"USD","group_by":"day","report":{"time_zone":"UTC"}}`)
	from, to := time.Now().AddDate(0, 0, -70).Format(time.DateOnly), time.Now().AddDate(0, 0, -40).Format(time.DateOnly)
	got := a.call(t, "sales_report", jsonf(`{"from":%q,"to":%q,"group_by":"week","tz":"Asia/Tokyo"}`, from, to))
	got.Want(t, `{"currency":"USD","group_by":"week","report":{"time_zone":"Asia/Tokyo"}}`)
	got.Get("report").Want(t, admin.Data(t, "/api/admin/reports/sales?group_by=week&tz=Asia/Tokyo&from="+from+"&to="+to))
	// A period without sales still has a currency.
	a.call(t, "sales_report", `{"from":"2001-01-01","to":"2001-01-08"}`).Want(t, `{"currency":"USD"}`)
}

func workOrders(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "mark_order_paid", `{"order_id":2,"reference":"receipt 7"}`)
	order(t, admin, 2).Want(t, `{"payment_status":"paid","payment_reference":"receipt 7"}`)
	a.call(t, "create_fulfillment", `{"order_id":2,"tracking":"TRACK-1","lines":[{"order_line_id":2,"quantity":1}]}`)
	order(t, admin, 2).Want(t, `{"status":"partial","fulfillments":[{"tracking":"TRACK-1"}],"line_items":[{"shipped_quantity":1},{"shipped_quantity":0}]}`)
	a.call(t, "create_fulfillment", `{"order_id":2}`)
	order(t, admin, 2).Want(t, `{"status":"shipped","line_items":[{"shipped_quantity":2},{"shipped_quantity":1}]}`)
	a.call(t, "mark_order_delivered", `{"order_id":2}`)
	order(t, admin, 2).Want(t, `{"status":"delivered"}`)

	// The gateway says that nobody has paid for this one.
	a.call(t, "cancel_order", `{"order_id":454,"reason":"changed her mind"}`)
	order(t, admin, 454).Want(t, `{"status":"cancelled"}`)
}

func refund(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "refund_order", `{"order_id":6,"amount_minor":500,"reason":"scuffed"}`)
	order(t, admin, 6).Want(t, `{"payment_status":"paid","refunded":{"amount_minor":500},"refunds":[{"reason":"scuffed"}]}`)
	a.call(t, "refund_order", `{"order_id":6}`)
	order(t, admin, 6).Want(t, `{"payment_status":"refunded","refunded":{"amount_minor":20000}}`)
}

func editProducts(t *testing.T, a agent, admin kit.Client) {
	made := a.call(t, "create_product", `{"title":"Théière & cosy","price_minor":2500,"sku":"POT-1","stock":7,"vendor":"Kiln","tags":["tea"]}`)
	path, variantID := "/api/admin/products/"+made.Get("id").Text(), made.Get("variants.0.id")
	admin.Data(t, path).Want(t, `{"title":"Théière & cosy","status":"draft","variants":[{"sku":"POT-1","price":{"amount_minor":2500},"stock_on_hand":7}]}`)
	a.call(t, "update_product", jsonf(`{"product_id":%s,"title":"Teapot","status":"active"}`, made.Get("id")))
	admin.Data(t, path).Want(t, `{"title":"Teapot","status":"active","vendor":"Kiln","tags":["tea"]}`)

	for _, c := range []struct{ given, want kit.JSON }{
		{`"price_minor":1999,"compare_at_price_minor":2500`, `{"price":{"amount_minor":1999},"compare_at_price":{"amount_minor":2500}}`},
		{`"price_minor":1899`, `{"price":{"amount_minor":1899},"compare_at_price":{"amount_minor":2500}}`},
		{`"price_minor":2500,"compare_at_price_minor":0`, `{"price":{"amount_minor":2500},"compare_at_price":null}`},
	} {
		a.call(t, "set_variant_price", jsonf(`{"variant_id":%s,%s}`, variantID, c.given))
		admin.Data(t, path).Get("variants.0").Want(t, c.want)
	}
}

func moveStock(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "update_variant_inventory", `{"variant_id":3,"adjust":-1,"reason":"lost"}`)
	variant(t, admin, 3).Want(t, `{"stock_on_hand":2}`)
	a.call(t, "update_variant_inventory", `{"variant_id":3,"set":10,"location_id":2}`)
	variant(t, admin, 3).Want(t, `{"stock_on_hand":12}`)
}

func makeDiscounts(t *testing.T, a agent, admin kit.Client) {
	a.call(t, "create_discount", `{"code":"TEN","value_bp":1000}`).Want(t, `{"code":"TEN","kind":"percentage","value_bp":1000}`)
	a.call(t, "create_discount", `{"code":"FIVE","kind":"fixed_amount","value_minor":500}`).Want(t, `{"code":"FIVE","kind":"fixed","value_minor":500}`)
	// The sandbox cannot list discounts, but a code that it has kept is taken.
	for _, code := range []string{"TEN", "FIVE"} {
		again := jsonf(`{"code":%q,"title":"Again","kind":"percentage","value_bp":1}`, code)
		admin.Do(t, http.MethodPost, "/api/admin/discounts", again).Want(t, http.StatusConflict, "already exists")
	}
}
