package week

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

var statement = regexp.MustCompile(`(SELECT .*?)\. `)

// statementsOf returns the SQL in a prompt, with its blanks filled by pairs of old and new text.
func statementsOf(t *testing.T, agent kit.Client, prompt string, arguments kit.JSON, pairs ...string) (statements []string) {
	t.Helper()
	reply := agent.Send(t, kit.Request(1, "prompts/get", jsonf(`{"name":%q,"arguments":%s}`, prompt, arguments)))
	for _, found := range statement.FindAllStringSubmatch(reply.Get("result.messages.0.content.text").Text(), -1) {
		statements = append(statements, strings.NewReplacer(pairs...).Replace(found[1]))
	}
	if statements == nil {
		t.Fatalf("no SQL is in: %s", reply.JSON)
	}
	return statements
}

func newManager(t *testing.T) (shop, kit.Client) {
	t.Helper()
	s := newShop(t, kit.StoreConfig{})
	return s, s.home.Serve(t).As(s.key(t, "manager"))
}

func ask(t *testing.T, agent kit.Client, sql string) kit.JSON {
	t.Helper()
	return agent.Call(t, "query", jsonf(`{"sql":%q}`, sql)).OK(t).Get("rows")
}

func TestARecallRefundsWhatAReturnIsWorth(t *testing.T) {
	t.Parallel()
	s, agent := newManager(t)
	const discounted = `select product_id, sku, number, quantity, o.id, l.id from order_lines l join orders o on o.id = order_id
		where o.status = 'delivered' and payment_status = 'paid' and payment_provider <> 'cod' and refunded_minor = 0
		and discount_minor > 0 and l.tax_minor > 0 and not tax_inclusive and l.total_minor < subtotal_minor
		group by o.id, product_id having count(*) = 1 order by l.total_minor limit 1`
	line := ask(t, agent, discounted).Get("0")
	product := agent.Call(t, "get_product", jsonf(`{"product":%s}`, line.Get("1"))).OK(t).Get("id")
	agent.Call(t, "update_product", jsonf(`{"product_id":%s,"status":"archived"}`, product)).OK(t)

	sql := statementsOf(t, agent, "recall", `{"product":"it"}`, "= ID ", "= "+product.Text()+" ")[0]
	orders := len(ask(t, agent, sql).Items())
	agent.Call(t, "batch", jsonf(`{"tool":"refund_order","select":%q}`, sql)).OK(t).Want(t, jsonf(`{"changes":%d}`, orders))
	kit.Equal(t, "orders that a second recall would refund", len(ask(t, agent, sql).Items()), 0)

	order := "/orders/" + line.Get("4").Text()
	refunded := decode[int](t, s.Admin.Data(t, "/api/admin"+order).Get("refunded.amount_minor"))
	back := s.write(t, http.MethodPost, order+"/returns", jsonf(`{"lines":[{"line_id":%s,"quantity":%s}]}`, line.Get("5"), line.Get("3")))
	// The store rounds a line's share of the discount in its own way.
	if worth := decode[int](t, back.Get("return.refundable.amount_minor")); refunded < worth || refunded > worth+1 {
		t.Errorf("%d was refunded for goods worth %d", refunded, worth)
	}
}

func TestASuppliersListMovesPricesToAMargin(t *testing.T) {
	t.Parallel()
	s, agent := newManager(t)
	agent.Call(t, "batch", `{"tool":"update_variant","rows":[{"sku":"TOTE-001","cost_minor":2300},{"sku":"MUG-001","cost_minor":1400}]}`).OK(t)
	sql := statementsOf(t, agent, "supplier_list", `{}`, "the list's SKUs", "'TOTE-001', 'MUG-001'")[0]
	agent.Call(t, "batch", jsonf(`{"tool":"update_variant","select":%q}`, sql)).OK(t).Want(t, `{"changes":2}`)
	s.Admin.Data(t, "/api/admin/products/1").Want(t, `{"variants":[{"price":{"amount_minor":4182}}]}`)
	s.Admin.Data(t, "/api/admin/products/2").Want(t, `{"variants":[{"price":{"amount_minor":2545}}]}`)
}

func TestAMonthEndAgreesWithTheStoresReport(t *testing.T) {
	t.Parallel()
	_, agent := newManager(t)
	month := agent.Call(t, "compare_sales", `{"period":"last_month"}`).OK(t)
	statements := statementsOf(t, agent, "month_end", `{}`, "FIRST", month.Get("period.first_day").Text(), "LAST", month.Get("period.last_day").Text())
	sales, usd := ask(t, agent, statements[0]).Get("0"), money.Currency("USD")
	month.Get("sales").Want(t, jsonf(`{"orders":%s,"goods_before_refunds":%q,"total":%q}`,
		sales.Get("1"), usd.Format(decode[int64](t, sales.Get("2"))), usd.Format(decode[int64](t, sales.Get("6")))))

	worth := func() int { return decode[int](t, ask(t, agent, statements[1]).Get("0.0")) }
	agent.Call(t, "update_variant", `{"sku":"TOTE-001","cost_minor":1600}`).OK(t)
	before := worth()
	agent.Call(t, "update_stock", `{"lines":[{"sku":"TOTE-001","adjust":2}]}`).OK(t)
	kit.Equal(t, "the worth of two more totes", worth()-before, 3200)
}

func TestAManagerTransfersStockAndReadsATimeline(t *testing.T) {
	t.Parallel()
	s, agent := newManager(t)
	onHand := func() int {
		return decode[int](t, row(t, s.Admin.Data(t, "/api/admin/locations/1/stock?limit=200"), "sku", "TOTE-001").Get("at_location.on_hand"))
	}
	before := onHand()
	agent.Call(t, "update_stock", `{"from_location":"main","location":"Downtown shop","lines":[{"sku":"TOTE-001","adjust":5}]}`).OK(t)
	kit.Equal(t, "totes that left", before-onHand(), 5)

	agent.Call(t, "batch", `{"tool":"create_fulfillment","rows":[{"number":"GC-000003","tracking":"T1"}]}`).OK(t)
	kit.Contains(t, string(agent.Call(t, "get_order_timeline", `{"number":"GC-000003"}`).OK(t)), "shipped")
}
