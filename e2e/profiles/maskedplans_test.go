package profiles

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	newContact = `{"number":"GC-000004","email":"new@example.org","name":"New Name","address":{"line1":"1 New Road","city":"Leeds","postal_code":"LS1","country":"GB"}}`
	// quotingError has marks of every order from 1 to 7.
	quotingError = "URSULA WOMBATSON <" + markedEmail + "> of 9 Ocelot Row, Axolotlton is blocked"
)

// failWhile fails the writes under a path, with quotingError, while failing is set.
func failWhile(failing *atomic.Bool, path string, status int) kit.StoreConfig {
	return kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if failing.Load() && strings.Contains(r.URL.Path, path) {
			store = failWrites(status, quotingError).Wrap(store)
		}
		store.ServeHTTP(w, r)
	})}
}

// Once renameAndRefund has made its first step, only its lookup has the customer's name.
const renameAndRefund = `name: rename_and_refund
description: Rename an order's customer, and refund a cent.
rights: [orders.read, orders.write, orders.refund]
mutating: true
` + idArgument + `lookups: {order: {service: orders.get, input: {id: args.id}}}
steps:
  - {name: rename, service: orders.update, input: {id: args.id, name: '"Thanked"'}}
  - {name: cent, service: orders.refund, input: {id: args.id, amount_minor: "1", reason: '"For " + order.email'}}
result: '{looked_up: order, renamed: steps.rename, number: steps.cent.number}'
`

func TestAStoppedPlanShowsNoMark(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		var failing atomic.Bool
		home := ownFolder(t, markedStore(t, failWhile(&failing, "/refund", http.StatusConflict)))
		save(t, home, "rename_and_refund", renameAndRefund)
		_, agent := serveDiscreetly(t, home, "tools: [rename_and_refund, refund_return, my_activity]\n"+conceal)
		calls := map[string]kit.JSON{
			"rename_and_refund": `{"id":5,"idempotency_key":"a"}`,
			"refund_return":     `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":1}],"idempotency_key":"b"}`,
		}
		for tool, args := range calls {
			failing.Store(true)
			agent.Call(t, tool, with(args, `"dry_run":true`)).OK(t).Want(t, `{"changes":2}`)
			for range 2 {
				agent.Call(t, tool, args).Refused(t, "1 of 2 changes", "is blocked")
			}
			agent.Call(t, tool, with(args, `"dry_run":true`)).OK(t).Want(t, `{"changes":1}`)

			// The first step's reply now comes from the stored plan.
			failing.Store(false)
			kit.Contains(t, string(agent.Call(t, tool, args).OK(t)), "GC-00000")
		}
		agent.Call(t, "my_activity", "").OK(t)
	})
}

func TestAnUndoRestoresWhatItDoesNotShow(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+conceal)
		agent.Call(t, "update_order", newContact).OK(t)
		undo := lastOrderUpdate(t, agent)
		agent.Call(t, "update_order", `{"number":"GC-000004","note":"Called."}`).OK(t)
		agent.Call(t, "undo_change", lastOrderUpdate(t, agent)).OK(t).Want(t, `{"complete":true}`)

		// A person's edit puts a mark on the other side of a conflict too.
		edit(t, store.Admin, http.MethodPatch, "/orders/4", `{"name":"Narwhalia Ng"}`)
		agent.Call(t, "undo_change", with(undo, `"dry_run":true`)).OK(t)
		kit.Contains(t, string(agent.Call(t, "undo_change", undo).OK(t)), "its name has been changed since")
		agent.Call(t, "my_activity", "").OK(t)
		store.Admin.Data(t, "/api/admin/orders/4").Want(t, `{"email":"`+markedEmail+`","name":"Narwhalia Ng",
			"address":{"line1":"9 Ocelot Row"},"metadata":{"notes":"note-capybara"}}`)
	})
}

// By then the marks are in the before-image alone, and not in the record.
func TestAnUndoDoesNotShowAFieldThatIsHiddenByName(t *testing.T) {
	t.Parallel()
	store := markedStore(t, kit.StoreConfig{})
	edit(t, store.Admin, http.MethodPatch, "/variants/1", `{"price_minor":4173}`)
	_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"hide: [Variant.price, email, phone, name, address, metadata, cost]\n")
	agent.Call(t, "set_variant_price", `{"variant_id":1,"price_minor":4200}`).OK(t)
	undo := with(newestChange(agent.Call(t, "my_activity", "").OK(t), "set_variant_price"), `"dry_run":true`)
	answer := string(agent.Call(t, "undo_change", undo).OK(t))
	kit.Contains(t, answer, "TOTE-001")
	if strings.Contains(answer, "41.73") {
		t.Errorf("the undo shows the hidden price: %s", answer)
	}
}

func TestAFailedUndoDoesNotQuoteItsBeforeImage(t *testing.T) {
	t.Parallel()
	for name, status := range map[string]int{"refused": http.StatusConflict, "in doubt": http.StatusInternalServerError} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var failing atomic.Bool
			store := markedStore(t, failWhile(&failing, "/orders/4", status))
			_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"mask: "+allClasses+"\n")
			agent.Call(t, "update_order", newContact).OK(t)
			failing.Store(true)
			kit.Contains(t, string(agent.Call(t, "undo_change", lastOrderUpdate(t, agent)).JSON), "is blocked")
			agent.Call(t, "my_activity", "").OK(t)
		})
	}
}
