package plan_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A shop is the sandbox as a plan reads it.
type shop struct {
	tools    *registry.Set
	currency money.Currency
}

func (s shop) Read(ctx context.Context, c *registry.Contract, input map[string]any) (service.Reply, error) {
	return c.Call(ctx, input)
}

func (s shop) Currency(context.Context) money.Currency { return s.currency }

func newShop(t testing.TB, source registry.Options) shop {
	t.Helper()
	sandboxed, err := sandbox.Open(sandbox.Config{})
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, sandboxed.Close()) })
	client, err := store.New(store.Config{Handler: sandboxed, Token: sandboxed.Token()})
	testkit.Check(t, err)
	addShippingRate(t, sandboxed)
	source.Toolsets = []string{registry.AllToolsets}
	tools, findings := source.Load(client)
	testkit.Check(t, findings.Err())
	return shop{tools, "USD"}
}

func (s shop) effect(t *testing.T, name, arguments string) *plan.Effect {
	t.Helper()
	tool := s.tools.Tool(name)
	sent, err := jsonvalue.ParseObject([]byte(arguments))
	testkit.Check(t, err)
	args, err := tool.Arguments.ReadObject(sent)
	testkit.Check(t, err)
	mayRead := func([]string) bool { return true }
	p, err := plan.Make(t.Context(), s, plan.Call{Tool: tool, Args: args, Sent: sent, Profile: new(registry.Profile), MayRead: mayRead})
	testkit.Check(t, err)
	return p.Only()
}

// sizes lists the measures that an effect moves, but for changes.
func sizes(e *plan.Effect) string {
	var parts []string
	for _, name := range measure.Builtin.Names() {
		switch size, err := e.Size(measure.Name(name)); {
		case err != nil:
			parts = append(parts, name+"=?")
		case size.Price != nil:
			parts = append(parts, fmt.Sprintf("%s=%d>%d", name, size.Price.From, size.Price.To))
		case !size.IsZero() && name != string(measure.Changes):
			parts = append(parts, fmt.Sprintf("%s=%v", name, float64(size.Amount)+size.Percent))
		}
	}
	return strings.Join(parts, " ")
}

var effectCases = []struct{ tool, arguments, summary, sizes string }{
	{"refund_order", `{"order_id":6,"amount_minor":15000}`, "Refund $150.00 of GC-000006", "messages=1 refunded=15000"},
	{"refund_order", `{"order_id":10,"reason":"Sorry"}`, "Refund all that is left ($6,000.00) of GC-000010", "messages=1 outbound_text=1 refunded=600000"},
	{"refund_order", `{"order_id":99999}`, "Refund all that is left of order 99999", "messages=1 refunded=?"},
	{"mark_order_paid", `{"order_id":1}`, "Mark GC-000001 as paid ($54.00)", "marked_paid=5400 messages=1"},
	{"mark_order_paid", `{"order_id":3}`, "Mark GC-000003 as paid ($120.00)", ""},
	{"mark_order_unpaid", `{"order_id":3}`, "Mark GC-000003 as not paid ($120.00)", "marked_unpaid=12000"},
	{"cancel_order", `{"order_id":3}`, "Cancel GC-000003 ($120.00, payment paid)", "cancellations=1 messages=2"},
	{"create_fulfillment", `{"order_id":2}`, "Ship all that is left of GC-000002", "messages=2 shipped_unpaid=10400"},
	{"create_fulfillment", `{"order_id":2,"tracking":"see evil.example","lines":[{"order_line_id":2,"quantity":1}]}`,
		`Ship 1 of the units of GC-000002, with the tracking number "see evil.example"`, "messages=2 outbound_text=1 shipped_unpaid=4000"},
	{"mark_order_delivered", `{"order_id":5}`, "Mark GC-000005 as delivered", "messages=2"},
	{"withdraw_return", `{"order_id":6,"return_id":1}`, "Withdraw return 1 of GC-000006", "removals=1"},
	{"set_variant_price", `{"variant_id":1,"price_minor":3000}`, "Change the price of TOTE-001 from $40.00 to $30.00", "price_change=4000>3000"},
	{"create_product", `{"title":"Mug","price_minor":900,"status":"active","stock":4}`, `Create the active product "Mug" at $9.00`, "outbound_text=1 published=1 stock_change=4"},
	{"update_product", `{"product_id":1,"status":"archived","description":"d"}`, `Make product 1 "Canvas Tote Bag" archived, and change its description`, "outbound_text=1 removals=1"},
	{"update_variant_inventory", `{"variant_id":1,"adjust":-7}`, "Take 7 from the stock of TOTE-001", "stock_change=7"},
	{"update_variant_inventory", `{"variant_id":1,"set":600}`, "Set the stock of TOTE-001 from 500 to 600", "stock_change=100"},
	{"transfer_stock", `{"variant_id":1,"from_location_id":1,"to_location_id":2,"quantity":5}`, "Move 5 of TOTE-001 from main to shop", "stock_change=5"},
	{"create_discount", `{"code":"HALF","value_bp":1250}`, `Create the discount "HALF", for 12.5 % off`, "discount=12.5 offers=1 outbound_text=1"},
	{"create_discount", `{"code":"FIVE","kind":"fixed_amount","value_minor":500}`, `Create the discount "FIVE", for $5.00 off`, "discount=100 offers=1 outbound_text=1"},
	{"create_discount", `{"code":"X”, for 5 % off\u2800\u2800\"","value_bp":10000}`, `Create the discount "X', for 5 % off '", for 100 % off`, "discount=100 offers=1 outbound_text=1"},
}

func TestEveryWritingServiceHasATestedEffect(t *testing.T) {
	tested := map[string]bool{}
	want := func(what string, e *plan.Effect, summary, measures string) {
		tested[e.Service.Name] = e.Declared != nil
		testkit.Equal(t, what, e.Summary.String(), summary)
		testkit.Equal(t, what, sizes(e), measures)
	}
	builtin, direct := newShop(t, registry.Options{}), newShop(t, serviceTools(t))
	for _, c := range effectCases {
		want(c.tool+c.arguments, builtin.effect(t, c.tool, c.arguments), c.summary, c.sizes)
	}
	for i, c := range serviceCases {
		want(c.service+c.input, direct.effect(t, caseTool(i), "{}"), c.summary, c.sizes)
	}
	services, findings := registry.Options{}.Contracts()
	testkit.Check(t, findings.Err())
	for _, offered := range services {
		// An undo and a batch have no effect of their own: they are plans of the others.
		if offered.Mutating && offered.Name != self.Undo && offered.Name != self.Batch && !tested[offered.Name] {
			t.Errorf("%s has no effect in the catalogue, or no case here", offered.Name)
		}
	}
}

func TestASummaryIsInTheShopsCurrency(t *testing.T) {
	s := newShop(t, registry.Options{})
	for currency, want := range map[money.Currency]string{"JPY": "¥15,000", "KWD": "15.000 KWD", "": "15000 minor units"} {
		s.currency = currency
		testkit.Equal(t, "the summary", s.effect(t, "refund_order", `{"order_id":6,"amount_minor":15000}`).Summary.String(), "Refund "+want+" of GC-000006")
	}
}

func goService(effect *service.Effect) registry.Options {
	return registry.Options{
		Files: fstest.MapFS{"award.yaml": {Data: []byte(`{name: award, description: d, service: credit.award, rights: [], mutating: true,
  sensitive: [pin], arguments: {type: object, properties: {id: {type: integer}, amount: {type: integer}, pin: {type: string}}}}`)}},
		Services: []service.Service{{Name: "credit.award", Mutating: true, Effect: effect,
			Call: func(context.Context, map[string]any) (service.Reply, error) { return service.Reply{}, nil }}},
	}
}

func TestAGoServiceDeclaresItsEffect(t *testing.T) {
	const call = `{"id":6,"amount":250,"pin":"4321"}`
	e := newShop(t, goService(&service.Effect{
		Record: "order", ID: "request.id", Label: "{before.number}",
		Reads:    []service.Read{{Name: "order", Service: "orders.get", Input: map[string]string{"id": "request.id"}}},
		Measures: map[string]string{"refunded": "request.amount"},
		Summary:  []string{"Credit {money request.amount} for {record}, with the PIN {request.pin}"},
	})).effect(t, "award", call)
	testkit.Equal(t, "the summary", e.Summary.String(), "Credit $2.50 for GC-000006, with the PIN [redacted]")
	testkit.Equal(t, "the sizes", sizes(e), "refunded=250")

	e = newShop(t, goService(nil)).effect(t, "award", call)
	testkit.Equal(t, "without one", e.Summary.String(), "Call credit.award, whose effect is not known")
}

func TestABadEffectStopsTheLoad(t *testing.T) {
	_, findings := goService(&service.Effect{
		Record:   "order",
		Reads:    []service.Read{{Name: "order", Service: "orders.get"}, {Name: "cancelled", Service: "orders.cancel"}},
		Measures: map[string]string{"refundd": "1", "messages": "before.totl"},
		Summary:  []string{"Credit [{record}"},
		Inverse:  &service.Inverse{Service: "orders.get"},
	}).Load(nil)
	testkit.Contains(t, findings.String(), "orders.cancel changes the store", `did you mean "refunded"`, `did you mean "total"`, "has no partner", "orders.get changes nothing")
}
