package profiles

import (
	"fmt"
	"net/http"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const idArgument = "arguments: {type: object, required: [id], properties: {id: {type: integer}}}\n"

// saveRefunder writes a tool that looks its order up before it refunds a cent.
func saveRefunder(t *testing.T, home *kit.Home, name, reason, rest string) {
	t.Helper()
	save(t, home, name, "name: "+name+"\ndescription: Refund a cent.\nservice: orders.refund\nrights: [orders.refund]\nmutating: true\n"+idArgument+
		"lookups: {order: {service: orders.get, input: {id: args.id}}}\n"+
		"input:\n  id: args.id\n  amount_minor: '1'\n  reason: '"+reason+"'\n"+rest)
}

func TestALookupFeedsTheRequestButNotTheAgent(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		home := ownFolder(t, store)
		saveRefunder(t, home, "thank", `"For " + order.email`, "result: '{looked_up: order, loud: upper(order.name ?? \"\"), backwards: reverse(split(order.email ?? \"\", \".\"))}'\n"+
			"budgets: [{name: thanks, amount: '1', max: 1, by: order.email}]\n")
		_, agent := serveDiscreetly(t, home, "tools: [thank, my_activity]\n"+conceal)

		agent.Call(t, "thank", `{"id":6,"dry_run":true}`).OK(t).Want(t, `{"would":"run"}`)
		agent.Call(t, "thank", `{"id":6}`).OK(t).Want(t, `{"looked_up":{"number":"GC-000006"}}`)
		store.Admin.Data(t, "/api/admin/orders/6").Get("refunds.1").Want(t, `{"reason":"For `+markedEmail+`"}`)
		// Order 5 is the same customer's, and order 10 another's.
		agent.Call(t, "thank", `{"id":5}`).Refused(t, "the budget thanks")
		agent.Call(t, "thank", `{"id":10}`).OK(t)
		agent.Call(t, "my_activity", "").OK(t)
	})
}

func TestAResultThatNeedsAHiddenFieldNamesIt(t *testing.T) {
	t.Parallel()
	_, agent := serveDiscreetly(t, ownFolder(t, markedStore(t, kit.StoreConfig{})), "tools: [list_products]\nhide: [Variant.price]\n")
	agent.Call(t, "list_products", `{"limit":1}`).Refused(t, "your profile conceals (Variant.price)")
}

func TestAFailingExpressionDoesNotQuoteAMark(t *testing.T) {
	t.Parallel()
	// The value is altered, so that a search for it in the message would miss it.
	const fails = `int(replace(order.name, " ", "_"))`
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		home := ownFolder(t, store)
		saveRefunder(t, home, "in_input", "string("+fails+")", "")
		saveRefunder(t, home, "in_guard", `""`, "guards: [{require: '"+fails+" > 0', message: Not now.}]\n")
		saveRefunder(t, home, "in_amount", `""`, "budgets: [{name: a, amount: '"+fails+"', max: 1}]\n")
		saveRefunder(t, home, "in_by", `""`, "budgets: [{name: b, amount: '1', max: 1, by: '"+fails+"'}]\n")
		saveRefunder(t, home, "in_approval", `""`, "approval: {when: '"+fails+" > 0'}\n")
		server, agent := serveDiscreetly(t, home, "tools: [in_input, in_guard, in_amount, in_by, in_approval, cancel_order, my_activity]\n"+conceal+
			"rules: [{service: orders.cancel, when: 'int(before.name) > 0', then: refuse, message: Not now.}]\n")
		for _, tool := range []string{"in_input", "in_guard", "in_amount", "in_by", "in_approval"} {
			server.Call(t, tool, `{"id":6}`).Refused(t, "Wombatson")
			agent.Call(t, tool, `{"id":6}`).Refused(t)
			agent.Call(t, tool, `{"id":6,"dry_run":true}`)
		}
		agent.Call(t, "cancel_order", `{"order_id":2}`).Refused(t, "could not be checked")
		agent.Call(t, "cancel_order", `{"order_id":2,"dry_run":true}`)
		agent.Call(t, "my_activity", "").OK(t)
		kit.Equal(t, "writes", store.Writes(), 0)
	})
}

func failWrites(status int, message string) kit.StoreConfig {
	return kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"error":{"code":"conflict","message":%q}}`, message)
	})}
}

func TestAStoreErrorDoesNotQuoteACost(t *testing.T) {
	t.Parallel()
	store := markedStore(t, failWrites(http.StatusConflict, "the price is under the cost of 7654321 ($76,543.21)"))
	_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"hide: [cost]\n")
	agent.Call(t, "set_variant_price", `{"variant_id":1,"price_minor":4100}`).Refused(t, "under the cost of ••• ($•••)")
}

func TestAStoreErrorDoesNotQuoteAMark(t *testing.T) {
	t.Parallel()
	const message = "URSULA WOMBATSON <" + markedEmail + "> of 9 Ocelot Row, Axolotlton (+15550177001, note-capybara) is blocked by owner@example.com"
	for _, status := range []int{http.StatusConflict, http.StatusInternalServerError} {
		t.Run(fmt.Sprint(status), func(t *testing.T) {
			t.Parallel()
			store := markedStore(t, failWrites(status, message))
			server, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"mask: "+allClasses+"\n")
			server.Call(t, "mark_order_delivered", `{"order_id":5}`).Refused(t, markedEmail)
			agent.Call(t, "refund_order", `{"order_id":6,"amount_minor":1,"idempotency_key":"k"}`).Refused(t, "is blocked")
			agent.Call(t, "refund_order", `{"order_id":6,"amount_minor":1,"idempotency_key":"k"}`).Refused(t)
			agent.Call(t, "my_activity", "").OK(t)
		})
	}
}

func TestARouteBindingCannotBeMasked(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Tools = home.Dir + "/tools"
	save(t, home, "get_invoice", "name: get_invoice\ndescription: Read an invoice.\nservice: {route: 'GET /api/admin/x/invoices/{id}'}\n"+
		"rights: [orders.read]\nmutating: false\n"+idArgument)
	saveProfile(t, home, "clerk", "tools: [get_invoice]\n")
	home.Run(t, "validate", home.Tools).Want(t, 0)
	for _, key := range []string{"mask", "hide"} {
		saveProfile(t, home, "clerk", "tools: [get_invoice]\n"+key+": [email]\n")
		home.Run(t, "validate", home.Tools).Want(t, 1, "clerk.yaml:4:9", "cannot be masked")
	}
}
