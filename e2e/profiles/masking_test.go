package profiles

import (
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A probe has arguments with which a tool succeeds, and some with which it fails.
type probe struct {
	tool          string
	real, failing kit.JSON
}

const surplus = `{"surplus":1}`

// getDiscount shows a discount's metadata, which no built-in tool does.
const getDiscount = "name: get_discount\ndescription: Read a discount.\nservice: discounts.get\nrights: [discounts.read]\nmutating: false\n" + idArgument

const saleTerms = `"percent":10,"first_day":"2099-01-03","last_day":"2099-01-04"`

func phoneOrder(units int) kit.JSON {
	return jsonf(`{"email":"new@example.org",%s,"lines":[{"sku":"TOTE-001","quantity":%d}]}`, leeds, units)
}

// probes has every built-in tool, in an order in which each can succeed.
func probes(returnID, messageID string) []probe {
	return []probe{
		{"store_info", `{}`, surplus},
		{"store_health", `{}`, surplus},
		{"sales_report", `{}`, `{"tz":"Nowhere"}`},
		{"list_top_products", `{}`, `{"tz":"Nowhere"}`},
		{"list_abandoned_carts", `{}`, `{"from":"never"}`},
		{"list_customers", `{"limit":200}`, surplus},
		{"list_orders", `{"query":"GC-00000"}`, `{"from":"never"}`},
		{"get_order", `{"id":6}`, `{"id":999999}`},
		{"get_order_timeline", `{"order_id":6}`, `{"order_id":999999}`},
		{"list_products", `{"query":"Canvas"}`, surplus},
		{"get_product", `{"id":1}`, `{"id":999999}`},
		{"list_offers", `{}`, surplus},
		{"get_discount", `{"id":1}`, `{"id":999999}`},
		{"list_low_stock_variants", `{"limit":200}`, `{"location_id":999999}`},
		{"get_variant_stock", `{"variant_id":1}`, `{"variant_id":999999}`},
		{"list_stock_movements", `{"variant_id":1}`, `{"variant_id":1,"from":"never"}`},
		{"daily_briefing", `{}`, surplus},
		{"describe_shop", `{}`, surplus},
		{"compare_sales", `{"period":"last_30_days"}`, surplus},
		{"reorder_report", `{}`, surplus},
		{"count_sheet", `{"location":"main"}`, `{"location":"nowhere"}`},
		{"find_order", `{"number":"GC-000006"}`, `{"number":"GC-00000"}`},
		{"get_customer", `{"customer":"` + markedName + `","with_groups":true}`, `{"customer":"Ursula"}`},
		{"list_offers", `{"code":"WELCOME10"}`, `{"code":"WELCOME"}`},
		{"list_reviews", `{}`, surplus},
		{"list_contact_messages", `{}`, surplus},
		{"list_carts_to_recover", `{}`, surplus},
		{"list_rates", `{}`, surplus},
		{
			"query", `{"sql":"select * from orders o join variants v on v.id = 1 join customers using (customer) where o.id = 6"}`,
			`{"sql":"select json_extract('{}', email) from orders where id = 6"}`,
		},

		{"mark_order_paid", `{"order_id":1}`, `{"order_id":8}`},
		{"mark_order_unpaid", `{"order_id":1}`, `{"order_id":6}`},
		{"check_payment", `{"number":"GC-000001"}`, `{"number":"GC-000002"}`},
		{"resend_message", jsonf(`{"number":"GC-000006","message_id":%s}`, messageID), `{"number":"GC-000005","message_id":16}`},
		{"edit_order_lines", `{"number":"GC-000002","lines":[{"sku":"TOTE-001","quantity":3}]}`, `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":1}]}`},
		{"cancel_order", `{"order_id":2}`, `{"order_id":6}`},
		{"create_fulfillment", `{"order_id":3}`, `{"order_id":6}`},
		{"update_order", `{"number":"GC-000005","tracking":"T1"}`, `{"number":"GC-000005","tracking":"T1","carrier":"none"}`},
		{"mark_order_delivered", `{"order_id":5}`, `{"order_id":4}`},
		{"refund_order", `{"order_id":6,"amount_minor":200}`, `{"order_id":7}`},
		{
			"refund_return", `{"number":"GC-000006","refund":false,"lines":[{"sku":"TOTE-001","quantity":1}]}`,
			`{"number":"GC-000006","refund":false,"lines":[{"sku":"TOTE-001","quantity":99}]}`,
		},
		{"withdraw_return", jsonf(`{"order_id":6,"return_id":%s}`, returnID), `{"order_id":6,"return_id":999999}`},
		{"update_order", `{"number":"GC-000006","note":"Called."}`, `{"number":"GC-999999","note":"Called."}`},
		{
			"update_order", `{"number":"GC-000004","address":{"line1":"1 New Road","city":"Leeds","postal_code":"LS1","country":"GB"}}`,
			`{"number":"GC-000007","address":{"line1":" ","city":"Leeds","postal_code":"LS1","country":"GB"}}`,
		},
		{"undo_change", "", `{"row":999999}`},
		{"ship_orders", `{"orders":[{"number":"GC-000004","tracking":"T2"}]}`, `{"orders":[{"number":"GC-000006"}]}`},
		{"take_back_parcel", `{"number":"GC-000004","parcel_id":1}`, `{"number":"GC-000006"}`},
		{"update_order", `{"number":"GC-000003","note":"Called.","tracking":"T3","delivered":true}`, `{"number":"GC-000002","delivered":true}`},
		{"refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":1}]}`, `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":99}]}`},
		{
			"exchange_goods", `{"number":"GC-000006","back":[{"sku":"TOTE-001","quantity":1}],"send":[{"sku":"MUG-001","quantity":1}]}`,
			`{"number":"GC-000006","back":[{"sku":"TOTE-001","quantity":1}],"send":[{"sku":"MARK-001","quantity":99}]}`,
		},
		{"cancel_unpaid_orders", `{"days":1}`, `{"days":0}`},
		{"take_order", phoneOrder(1), phoneOrder(99999)},
		{"create_product", `{"title":"Coaster","price_minor":900}`, `{"title":"Twin","price_minor":900,"sku":"TOTE-001"}`},
		{"update_product", `{"product_id":1,"title":"Tote"}`, `{"product_id":1,"title":" "}`},
		{
			"add_option_value", `{"product":"ALDER-T-SHIRT-S","option":"Size","value":"XL","price_minor":2900}`,
			`{"product":"ALDER-T-SHIRT-S","option":"Size","value":"XL","sku":"TOTE-001"}`,
		},
		{"set_variant_price", `{"variant_id":1,"price_minor":3900}`, `{"variant_id":999999,"price_minor":1}`},
		{"reprice", `{"skus":["TOTE-001","MARK-001"],"percent":5}`, `{"skus":["TOTE-001","NOPE"],"percent":5}`},
		{"update_products", `{"product_ids":[1,3],"add_tags":["sale"]}`, `{"product_ids":[1,999999],"status":"draft"}`},
		{"update_stock", `{"lines":[{"sku":"TOTE-001","adjust":2},{"sku":"MARK-001","set":4}]}`, `{"lines":[{"sku":"TOTE-001","adjust":-99999}]}`},
		{"curate_collection", `{"collection":"Winter","create":true}`, `{"collection":"Twin","create":true,"slug":"gifts"}`},
		{"update_variant_inventory", `{"variant_id":1,"adjust":1}`, `{"variant_id":1,"adjust":-99999}`},
		{
			"transfer_stock", `{"variant_id":1,"from_location_id":1,"to_location_id":2,"quantity":1}`,
			`{"variant_id":1,"from_location_id":1,"to_location_id":2,"quantity":99999}`,
		},
		{"create_discount", `{"code":"NEW","value_bp":500}`, `{"code":"WELCOME10","value_bp":500}`},
		{"switch_offer", `{"code":"WELCOME10","active":false}`, `{"code":"NOPE","active":false}`},
		{"switch_offer", `{"code":"WELCOME10","active":true}`, `{"sale":"Wholesale","active":false}`},
		{"schedule_sale", `{"name":"Sale","skus":["TOTE-001","MARK-001"],` + saleTerms + `}`, `{"name":"Other","skus":["NOPE"],` + saleTerms + `}`},
		{"update_group", `{"group":"Wholesale","add":["new@example.org"],"remove":["ava.carter@example.com"]}`, `{"group":"Wholesale","create":true}`},
		{"launch_product", `{"title":"Cap","price_minor":900,"image_urls":["https://example.com/a.jpg"],"collections":["Gifts"]}`, `{"title":"Canvas Tote Bag","price_minor":900}`},
		{"add_option_value", `{"product":"id:11","option":"Size","value":"XXL"}`, `{"product":"TOTE-001","option":"Size","value":"XXL"}`},
		{"update_variant", `{"sku":"TOTE-001","barcode":"123"}`, `{"sku":"TOTE-001","new_sku":"MUG-001"}`},
		{"curate_collection", `{"collection":"Gifts","first":["MARK-001"],"rename_to":"Gifts"}`, `{"collection":"Bestsellers","add":["NOPE"]}`},
		{"update_pictures", `{"product":"TOTE-001","add":["https://example.com/b.jpg"]}`, `{"product":"TOTE-001","remove":["https://example.com/none.jpg"]}`},
		{"update_category", `{"category":"Hats","create":true}`, `{"category":"Bags","parent":"Bags"}`},
		{"translate", `{"language":"es","product":"TOTE-001","title":"Bolsa"}`, `{"language":"en","product":"TOTE-001","title":"Bag"}`},
		// A zone and its first rate each need an approval of their own.
		{"set_shipping_rate", `{"zone":"UK","countries":["GB"]}`, `{"zone":"Spain","countries":["Spain"]}`},
		{"set_shipping_rate", `{"zone":"UK","name":"Post","price_minor":900}`, `{"zone":"Spain","countries":["Spain"]}`},
		{"set_tax_rate", `{"country":"US","state":"TX","rate_bp":700}`, `{"country":"Britain","rate_bp":2000}`},
		{"moderate_reviews", `{"reviews":[{"id":1,"status":"approved","reply":"Thanks."}]}`, `{"reviews":[{"id":999999,"status":"approved"}]}`},
		{"answer_contact_message", `{"id":1,"reply":"Soon.","archive":true}`, `{"id":999999,"reply":"Soon."}`},
		{"follow_up_carts", `{"remind":[1],"stop":[3],"stop_reason":"fraud_or_test"}`, `{"remind":[2]}`},
		{
			"batch", `{"tool":"update_order","rows":[{"number":"GC-000005","note":"One."},{"number":"GC-000006","note":"Two."}]}`,
			`{"tool":"update_order","rows":[{"number":"GC-000006","note":"One."},{"number":"GC-000006","note":"Two."}]}`,
		},
		{
			"batch", `{"tool":"update_variant","select":"select sku, 300 as weight_grams from variants where id in (1, 3)"}`,
			`{"tool":"update_variant","select":"select email as sku, 300 as weight_grams from orders where id = 6"}`,
		},

		{"my_limits", `{}`, surplus},
		{"my_activity", `{"limit":200}`, surplus},
	}
}

func probesFor(t *testing.T, store *kit.Store) []probe {
	t.Helper()
	// The newest message went to the marked address.
	newest := store.Admin.Data(t, "/api/admin/notifications?q=GC-000006").Get("0.id")
	return probes(store.Admin.Data(t, "/api/admin/orders/6").Get("returns.0.id").Text(), newest.Text())
}

func allTools() string {
	var tools []string
	for _, p := range probes("", "") {
		tools = append(tools, p.tool)
	}
	slices.Sort(tools)
	return "tools: [" + strings.Join(slices.Compact(tools), ", ") + "]\n"
}

func writersOf(t *testing.T, c kit.Conn) (writers []string) {
	t.Helper()
	for _, tool := range kit.Tools(t, c).Items() {
		if tool.Get("annotations.readOnlyHint") != "true" {
			writers = append(writers, tool.Get("name").Text())
		}
	}
	return writers
}

// aimed fills in the row for undo_change: that of the new address, whose before-image has marks.
func (p probe) aimed(t *testing.T, c kit.Conn) probe {
	t.Helper()
	if p.tool == "undo_change" {
		p.real = lastOrderUpdate(t, c)
	}
	return p
}

// try calls the tool in every way, and returns all that came back.
func (p probe) try(t *testing.T, c kit.Conn, writes bool) (answers kit.JSON) {
	t.Helper()
	p = p.aimed(t, c)
	answer := func(args kit.JSON) kit.Reply {
		reply := c.Call(t, p.tool, args)
		answers += reply.JSON
		return reply
	}
	answer(p.failing).Refused(t)
	if !writes {
		answer(p.real).OK(t)
		return answers
	}
	const dry = `"dry_run":true`
	// A tool may have several probes.
	key := fmt.Sprintf(`"idempotency_key":"%s-%x"`, p.tool, crc32.ChecksumIEEE([]byte(p.real)))
	answer(with(p.failing, dry))
	answer(with(p.real, dry)).OK(t)
	result := answer(with(p.real, key)).OK(t)
	answer(with(p.real, key)).OK(t).Want(t, result)
	answer(with(with(p.real, key), dry)).OK(t).Want(t, `{"would":"replay"}`)
	answer(with(p.failing, key)).Refused(t, "other arguments")
	return answers
}

func TestWithoutAMaskTheProbesShowEveryMark(t *testing.T) {
	t.Parallel()
	store := markedStore(t, kit.StoreConfig{})
	home := ownFolder(t, store)
	save(t, home, "get_discount", getDiscount)
	server := home.Serve(t, "--toolsets", "all", "--profile", "unrestricted")
	all, writers, answers := probesFor(t, store), writersOf(t, server), ""
	for _, name := range names(t, server) {
		if !slices.ContainsFunc(all, func(p probe) bool { return p.tool == name }) {
			t.Errorf("%s has no probe", name)
		}
	}
	for _, p := range all {
		answers += string(p.try(t, server, slices.Contains(writers, p.tool)))
	}
	for field, mark := range marks {
		if !hasMark(answers, mark) {
			t.Errorf("no probe shows %s", field)
		}
	}
}

// eachConcealment runs a test under mask and under hide, with every class.
func eachConcealment(t *testing.T, test func(t *testing.T, conceal string)) {
	t.Helper()
	for _, key := range []string{"mask", "hide"} {
		t.Run(key, func(t *testing.T) {
			t.Parallel()
			test(t, key+": "+allClasses+"\n")
		})
	}
}

func hides(conceal string) bool { return strings.HasPrefix(conceal, "hide:") }

const cannotBeSearched = "which your profile hides"

// serveDiscreetly starts a server, and an agent whose profile is these lines.
func serveDiscreetly(t *testing.T, home *kit.Home, profile string) (*kit.Server, discreetAgent) {
	t.Helper()
	save(t, home, "get_discount", getDiscount)
	saveProfile(t, home, "discreet", profile)
	key := newKey(t, home, "agent", "discreet")
	server := home.Serve(t, "--no-watch")
	return server, discreetAgent{server.As(key)}
}

func allActivity(t *testing.T, c kit.Conn) (pages string) {
	t.Helper()
	for offset := kit.JSON("0"); offset != ""; {
		page := c.Call(t, "my_activity", jsonf(`{"limit":200,"offset":%s}`, offset)).OK(t)
		pages, offset = pages+string(page), page.Get("next_offset")
	}
	return pages
}

func TestNoBuiltInToolShowsAMark(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+conceal+"waive: all\n")
		wantNoMark(t, "tools/list", kit.Tools(t, agent))
		writers := writersOf(t, agent)
		for _, p := range probesFor(t, store) {
			if p.tool == "get_customer" && hides(conceal) {
				agent.Call(t, p.tool, p.real).Refused(t, cannotBeSearched)
				continue
			}
			p.try(t, agent, slices.Contains(writers, p.tool))
		}
		kit.Contains(t, allActivity(t, agent), "Refund $2.00 of GC-000006")
	})
}

func TestNoHeldCallShowsAMark(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		server, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+conceal+"rules: [{measure: changes, then: approve, message: Ask first.}]\n")
		person, writers := server.As(store.SignIn(t, "owner")), writersOf(t, agent)
		for _, p := range where(probesFor(t, store), func(p probe) bool { return slices.Contains(writers, p.tool) }) {
			p = p.aimed(t, agent)
			agent.Call(t, p.tool, with(p.real, `"dry_run":true`)).OK(t)
			agent.Call(t, p.tool, p.real).Refused(t, "held for approval")
			agent.Call(t, p.tool, p.real).Refused(t, "approval")
			id := agent.Call(t, "my_activity", "").OK(t).Get("approvals.0.id")
			person.Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+id.Text()+"/approve", `{}`, "Content-Type: application/json").Want(t, http.StatusOK)
			agent.Call(t, p.tool, p.real).OK(t)
		}
		allActivity(t, agent)
		// The person who decides still sees whose order it is.
		kit.Contains(t, string(person.Data(t, "/api/admin/x/mcp/approvals?status=all&limit=200")), markedEmail)
	})
}
