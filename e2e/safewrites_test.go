package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// Order 10 has 6,000.00 to refund.
const bigOrder = 10

// refundTool writes a tool that refunds under the given policy.
func refundTool(name, policy string) string {
	return "name: " + name + `
description: d
service: orders.refund
rights: [orders.refund]
mutating: true
arguments:
  type: object
  required: [order_id]
  properties: {order_id: {type: integer}, amount_minor: {type: integer}}
input: {id: args.order_id, amount_minor: args.amount_minor}
` + policy + "\n"
}

// A fleet is one server on SQLite, or two replicas on PostgreSQL.
type fleet struct {
	store   *kit.Store
	home    *kit.Home
	servers []*kit.Server
}

func onEachFleet(t *testing.T, cfg func() kit.StoreConfig, files []string, test func(*testing.T, fleet)) {
	t.Helper()
	t.Parallel()
	for database, replicas := range map[string]int{"sqlite": 1, "postgres": 2} {
		t.Run(database, func(t *testing.T) {
			f := fleet{store: kit.NewStore(t, cfg())}
			f.home = f.store.Home(t)
			f.home.Tools = "tools"
			for i, text := range files {
				kit.WriteFile(t, filepath.Join(f.home.Dir, "tools", string(rune('a'+i))+".yaml"), text)
			}
			if database == "postgres" {
				f.home.Flags = append(f.home.Flags, "--db", pgtest.NewDatabase(t))
			}
			for range replicas {
				f.servers = append(f.servers, f.home.Serve(t))
			}
			test(t, f)
		})
	}
}

func plainStore() kit.StoreConfig { return kit.StoreConfig{} }

// race makes 50 calls at once, spread over the servers.
func (f fleet) race(t *testing.T, arguments func(i int) kit.JSON) (succeeded, refused []kit.Reply) {
	t.Helper()
	replies := make([]kit.Reply, 50)
	var wg sync.WaitGroup
	for i := range replies {
		wg.Go(func() { replies[i] = f.servers[i%len(f.servers)].Call(t, "refund", arguments(i)) })
	}
	wg.Wait()
	for _, r := range replies {
		if r.Get("result.structuredContent.id") == "10" {
			succeeded = append(succeeded, r)
		} else {
			refused = append(refused, r)
		}
	}
	return succeeded, refused
}

func (f fleet) wantRefunds(t *testing.T, n int) {
	t.Helper()
	kit.Equal(t, "refunds in the store", len(order(t, f.store.Admin, bigOrder).Get("refunds").Items()), n)
	f.run(t, "audit", "verify").Want(t, 0, "ok:")
}

func (f fleet) run(t *testing.T, args ...string) kit.Exit {
	t.Helper()
	return f.home.Run(t, append(args, f.home.Flags...)...)
}

func keyed(i int) kit.JSON {
	return jsonf(`{"order_id":10,"amount_minor":100,"idempotency_key":"k%d"}`, i)
}

func TestABudgetThatFitsTenLetsTenThrough(t *testing.T) {
	policy := "budgets: [{name: day, amount: 'args.amount_minor ?? 0', max: 1000, per: 24h}]"
	onEachFleet(t, plainStore, []string{refundTool("refund", policy)}, func(t *testing.T, f fleet) {
		succeeded, refused := f.race(t, keyed)
		kit.Equal(t, "successes", len(succeeded), 10)
		for _, r := range refused {
			r.Refused(t, "over budget", "$0.00 is left")
		}
		f.wantRefunds(t, 10)
		f.servers[0].Stop(t)
		f.home.Serve(t).Call(t, "refund", keyed(99)).Refused(t, "over budget")
	})
}

func TestOneKeyMakesOneRefund(t *testing.T) {
	// The guard fails once the first call has run, and must not hide its answer.
	policy := "lookups: {order: {service: orders.get, input: {id: args.order_id}}}\nguards: [{require: len(order.refunds) == 0, message: once only}]"
	onEachFleet(t, plainStore, []string{refundTool("refund", policy)}, func(t *testing.T, f fleet) {
		succeeded, refused := f.race(t, func(int) kit.JSON { return keyed(1) })
		if len(refused) > 0 {
			t.Fatalf("%d calls failed, such as %s", len(refused), refused[0].JSON)
		}
		first := succeeded[0].OK(t)
		for _, r := range succeeded {
			kit.Equal(t, "answer", r.OK(t), first)
		}
		kit.Equal(t, "replayed rows", len(f.servers[0].Trail(t, "outcome=replayed").Items()), 49)
		f.servers[0].Stop(t)
		restarted := f.home.Serve(t)
		kit.Equal(t, "answer after a restart", restarted.Call(t, "refund", keyed(1)).OK(t), first)
		restarted.Call(t, "refund", `{"order_id":10,"amount_minor":101,"idempotency_key":"k1"}`).Refused(t, "other arguments")
		f.wantRefunds(t, 1)
	})
}

func TestAGuardIsNotRaced(t *testing.T) {
	policy := "lookups: {order: {service: orders.get, input: {id: args.order_id}}}\nguards: [{require: len(order.refunds) < 3, message: three only}]"
	onEachFleet(t, plainStore, []string{refundTool("refund", policy)}, func(t *testing.T, f fleet) {
		_, refused := f.race(t, keyed)
		for _, r := range refused {
			r.Refused(t, "three only")
		}
		f.wantRefunds(t, 3)
	})
}

var approvalID = regexp.MustCompile(`held for approval (\d+)`)

func held(t *testing.T, r kit.Reply) string {
	t.Helper()
	r.Refused(t, "held for approval", "Nothing was changed", "repeat exactly this call")
	return approvalID.FindStringSubmatch(string(r.JSON))[1]
}

func TestOneApprovalMakesOneRefund(t *testing.T) {
	onEachFleet(t, plainStore, []string{refundTool("refund", "approval: {when: true}")}, func(t *testing.T, f fleet) {
		const arguments = `{"order_id":10,"amount_minor":100}`
		id := held(t, f.servers[0].Call(t, "refund", arguments))
		f.run(t, "approvals", "list").Want(t, 0, "waiting", `"amount_minor":100`)
		f.run(t, "approvals", "approve", id).Want(t, 0, "approved")
		f.wantRefunds(t, 0)
		succeeded, _ := f.race(t, func(int) kit.JSON { return arguments })
		kit.Equal(t, "successes", len(succeeded), 1)
		f.wantRefunds(t, 1)
		row := f.servers[0].Trail(t, "tool=refund&outcome=ok").Get("0")
		kit.Equal(t, "approval", string(row.Get("approval_id")), id)
		kit.Contains(t, row.Get("approved_by").Text(), "cli:")
	})
}

func TestSmallRefundsCannotPassAnOrdersCap(t *testing.T) {
	policy := "budgets: [{name: per_order, amount: 'args.amount_minor ?? 999999', max: 10000, by: args.order_id}]"
	onEachFleet(t, plainStore, []string{refundTool("refund", policy), refundTool("goodwill", policy)}, func(t *testing.T, f fleet) {
		first, last := f.servers[0], f.servers[len(f.servers)-1]
		for range 4 {
			first.Call(t, "refund", `{"order_id":10,"amount_minor":2400}`).OK(t)
		}
		last.Call(t, "refund", `{"order_id":"10","amount_minor":2400}`).Refused(t, "$4.00 is left")
		last.As(f.store.SignIn(t, "owner")).Call(t, "goodwill", `{"order_id":10,"amount_minor":401}`).Refused(t, "over budget")
		last.Call(t, "goodwill", `{"order_id":6,"amount_minor":401}`).OK(t)
		f.wantRefunds(t, 4)
	})
}

func TestAnUnknownOutcomeHoldsUntilSettled(t *testing.T) {
	losesFirstWrite := func() kit.StoreConfig {
		var once sync.Once
		return kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
			once.Do(func() { panic(http.ErrAbortHandler) })
			store.ServeHTTP(w, r)
		})}
	}
	policy := "budgets: [{name: day, amount: 'args.amount_minor ?? 0', max: 150}]"
	onEachFleet(t, losesFirstWrite, []string{refundTool("refund", policy)}, func(t *testing.T, f fleet) {
		s := f.servers[len(f.servers)-1]
		f.servers[0].Call(t, "refund", keyed(1)).Refused(t, "unknown", "row 1")
		s.Call(t, "refund", keyed(1)).Refused(t, "unknown", "not run again")
		s.Call(t, "refund", `{"order_id":10,"amount_minor":100}`).Refused(t, "may already have taken effect", "asking the store what became of it")
		s.Call(t, "refund", keyed(2)).Refused(t, "has no known outcome and may still land")
		s.Call(t, "refund", `{"order_id":6,"amount_minor":100}`).Refused(t, "$0.50 is left")
		f.run(t, "audit", "resolve", "1", "error").Want(t, 0, "settled")
		f.run(t, "audit", "resolve", "1", "ok").Want(t, 1, "only an unknown outcome")
		s.Call(t, "refund", keyed(1)).OK(t)
		f.wantRefunds(t, 1)
	})
}

func TestWhoMayApprove(t *testing.T) {
	t.Parallel()
	hooks := make(chan string, 8)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		hooks <- string(body)
	}))
	defer webhook.Close()
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true})
	home := store.Home(t)
	home.Tools = budgetedTools(t)
	server := home.Serve(t, "--approval-webhook", webhook.URL)
	all := []string{"agent.dispatch", "agent.read", "orders.read", "orders.refund"}
	agent := server.As(store.Session(t, all...))
	const arguments = `{"order_id":6,"amount_minor":15000,"reason":"private words"}`
	id := held(t, agent.Call(t, "refund_order", arguments))
	kit.Equal(t, "the approval of a repeat", held(t, agent.Call(t, "refund_order", arguments)), id)
	hook := kit.Await(t, "the webhook", hooks)
	kit.JSON(hook).Want(t, jsonf(`{"approval":{"id":%s,"tool":"refund_order"}}`, id))
	kit.Equal(t, "the webhook holds arguments", strings.Contains(hook, "private"), false)

	approve := "/api/admin/x/mcp/approvals/" + id + "/approve"
	storeKey, err := store.Shop.NewKey(all...)
	kit.Check(t, err)
	for token, why := range map[string]string{
		agent.Token: "someone else", server.Token: "takes a person", storeKey: "takes a person",
		makeKey(t, home, "k", "orders.read,orders.refund"): "only call tools",
		store.Session(t, "agent.read", "orders.read"):      "orders.refund",
		store.Session(t, "orders.read", "orders.refund"):   "agent.read",
	} {
		server.As(token).Do(t, http.MethodPost, approve, "").Want(t, http.StatusForbidden, why)
	}
	onlooker := server.As(store.Session(t, "agent.read")).Data(t, "/api/admin/x/mcp/approvals")
	kit.Equal(t, "the order is shown without orders.read", strings.Contains(string(onlooker), order(t, store.Admin, 6).Get("email").Text()), false)

	person := server.As(store.Session(t, all...))
	person.Do(t, http.MethodPost, approve, "").Want(t, http.StatusOK, "approved")
	person.Do(t, http.MethodPost, approve, "").Want(t, http.StatusConflict, "already approved")
	held(t, server.Call(t, "refund_order", arguments))
	person.Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+id+"/deny", `{"note":"on second thoughts"}`).Want(t, http.StatusOK, "denied")
	agent.Call(t, "refund_order", arguments).Refused(t, "denied", "on second thoughts")
	kit.Equal(t, "writes", store.Writes(), 0)
}

// budgetedTools is a folder whose tools carry their own guards, budgets and approval rules.
func budgetedTools(t *testing.T) string {
	t.Helper()
	dir, err := filepath.Abs("testdata/budgeted")
	kit.Check(t, err)
	return dir
}

func TestFoldersWithPolicyPassTheirTests(t *testing.T) {
	t.Parallel()
	example, err := filepath.Abs("../examples/guarded/tools.d")
	kit.Check(t, err)
	home := kit.NewHome(t)
	for _, dir := range []string{example, budgetedTools(t)} {
		home.Run(t, "validate", "--strict", dir).Want(t, 0, "0 warnings")
		home.Run(t, "test", dir).Want(t, 0, " 0 failed")
	}
}

// appendNote is a single write, which holds the order's lock from its lookup on.
const appendNote = `name: append_note
description: Add a line to an order's note.
service: orders.update
rights: [orders.read, orders.write]
mutating: true
idempotent: false
arguments: {type: object, required: [number, note], properties: {number: {type: string}, note: {type: string}}}
lookups:
  order: {service: orders.find, input: {number: args.number}}
input:
  id: order.id
  metadata: |
    merge(order.metadata, {notes: (order.metadata.notes ?? "") + "\n" + args.note})
`

func TestNotesAreAppendedWithoutLoss(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"append_note", "update_order"} {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			appendNotesAtOnce(t, tool)
		})
	}
}

func appendNotesAtOnce(t *testing.T, tool string) {
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	copyTools(t, home)
	addTool(t, home, "append_note.yaml", appendNote)
	server := home.Serve(t, "--toolsets", "order-desk", "--rate=0")
	note := func(text string) kit.Reply {
		return server.Call(t, tool, jsonf(`{"number":"GC-000003","note":%q}`, text))
	}
	const rest = `"n":9007199254740993,"rate":0.12345678901234567891,"none":null,"deep":{"list":[1,"é"]}`
	store.Admin.Do(t, http.MethodPatch, "/api/admin/orders/3", `{"metadata":{"notes":"first",`+rest+`}}`).Want(t, http.StatusOK)
	before := order(t, store.Admin, 3).Get("metadata")
	const notes = 12
	var wg sync.WaitGroup
	for i := range notes {
		wg.Go(func() { note(fmt.Sprint("note ", i)).OK(t) })
	}
	wg.Wait()
	after := order(t, store.Admin, 3).Get("metadata")
	kit.Equal(t, "lines", len(strings.Split(after.Get("notes").Text(), "\n")), notes+1)
	for _, key := range []string{"n", "rate", "none", "deep"} {
		kit.Equal(t, key, after.Get(key), before.Get(key))
	}

	store.Admin.Do(t, http.MethodPatch, "/api/admin/orders/3", `{"metadata":{"app":{"access_token":"secret"}}}`).Want(t, http.StatusOK)
	note("x").Refused(t, "would lose it")
}
