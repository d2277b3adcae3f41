package console

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/console"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestOnlyAPersonActsOnAnyRoute(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	storeKey, err := d.store.Shop.NewKey("agent.read", "agent.dispatch", "orders.read", "orders.refund")
	kit.Check(t, err)
	manual, err := os.ReadFile("../../docs/owners.md")
	kit.Check(t, err)
	staff, head := d.server.As(d.store.SignIn(t, "staff")), d.newestRow()
	for _, route := range console.Routes() {
		method, pattern, _ := strings.Cut(route, " ")
		kit.Contains(t, string(manual), "`"+method+" /"+strings.TrimPrefix(pattern, api)+"`")
		path := strings.NewReplacer("agents/{id}", "agents/key:helpdesk", "{name}", "support", "{id}", d.heldRefund, "counters", "counters?of=profile:support:0").Replace(pattern)
		d.server.As("").Do(t, method, path, "").Want(t, http.StatusUnauthorized)
		d.helpdesk.Do(t, method, path, "").Want(t, http.StatusForbidden, "can only call tools")
		staff.Do(t, method, path, "").Want(t, http.StatusForbidden, "agent.read")
		for _, token := range []kit.Client{d.server.Client, d.server.As(storeKey)} {
			if method == http.MethodPost {
				token.Do(t, method, path, "").Want(t, http.StatusForbidden, "takes a person")
			} else {
				token.Do(t, method, path, "").Want(t, http.StatusOK)
			}
		}
	}
	kit.Equal(t, "the newest row", d.newestRow(), head)
}

func TestNobodyActsBeyondTheirRights(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	onlooker, refunder := d.person(), d.person("orders.read", "orders.refund")
	d.act("approvals/"+d.heldPrice+"/approve", "")
	for route, body := range map[string]kit.JSON{
		"approvals/" + d.heldRefund + "/approve": `{"seen":"any"}`,
		"approvals/" + d.heldRefund + "/deny":    "",
		"approvals/" + d.heldPrice + "/withdraw": "",
		"audit/" + d.unknownRow + "/resolve":     `{"outcome":"error"}`,
		"undo":                                   jsonf(`{"row":%s}`, d.priceRow),
		"keys":                                   `{"name":"mine","profile":"manager"}`,
		"agents/key:pricing/revoke":              "",
	} {
		post(t, onlooker, route, body).Want(t, http.StatusForbidden, "lacks the right")
	}
	post(t, refunder, "audit/"+d.unknownRow+"/resolve", `{"outcome":"ok"}`).Want(t, http.StatusOK)

	hidden := onlooker.Data(t, api+"approvals/"+d.heldRefund+"/review")
	hidden.Want(t, `{"would":"unchecked","record":[]}`)
	kit.Equal(t, "the customer is shown", strings.Contains(string(hidden), "mei.brooks"), false)
	kit.Contains(t, string(refunder.Data(t, api+"approvals/"+d.heldRefund+"/review")), "mei.brooks")
	onlooker.Data(t, api+"activity/"+d.priceRow).Want(t, `{"changed":[]}`)

	// Anybody may pull the brake, and let go of it if they did.
	for _, prefix := range []string{"", "agents/key:pricing/"} {
		post(t, onlooker, prefix+"pause", "").Want(t, http.StatusOK)
		post(t, refunder, prefix+"resume", "").Want(t, http.StatusForbidden, "somebody else's pause")
		d.pricing.Call(t, "refund_order", refund(3, 100)).Refused(t, "paused")
		post(t, onlooker, prefix+"resume", "").Want(t, http.StatusOK)
		post(t, onlooker, prefix+"pause", "").Want(t, http.StatusOK)
		d.act(prefix+"resume", "")
		d.pricing.Call(t, "refund_order", refund(3, 100)).OK(t)
	}
}

func TestAPauseThatTwoPeopleAskedForIsNeithersOwn(t *testing.T) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { checkSharedPauses(t, "") })
	t.Run("PostgreSQL", func(t *testing.T) { checkSharedPauses(t, pgtest.NewDatabase(t)) })
}

func checkSharedPauses(t *testing.T, postgres string) {
	t.Helper()
	s := newShop(t, shopConfig{flags: dbFlags(postgres)})
	pricing := s.agent("pricing", "manager")
	first, second := s.person(), s.person()
	for _, prefix := range []string{"", "agents/key:pricing/"} {
		post(t, first, prefix+"pause", "").Want(t, http.StatusOK)
		post(t, second, prefix+"pause", "").Want(t, http.StatusOK)
		post(t, first, prefix+"resume", "").Want(t, http.StatusForbidden, "somebody else's pause")
		post(t, second, prefix+"resume", "").Want(t, http.StatusForbidden, "somebody else's pause")
		pricing.Call(t, "refund_order", refund(3, 100)).Refused(t, "paused")
		s.act(prefix+"resume", "")
	}

	// Neither a pause that has ended nor one of other agents counts.
	post(t, first, "agents/key:pricing/pause", "").Want(t, http.StatusOK)
	post(t, second, "pause", "").Want(t, http.StatusOK)
	post(t, first, "agents/key:pricing/resume", "").Want(t, http.StatusOK)
	post(t, second, "resume", "").Want(t, http.StatusOK)
	pricing.Call(t, "refund_order", refund(3, 100)).OK(t)
}

func TestANarrowServerAsksForTheRightsThatAnAgentHasElsewhere(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	s.agent("pricing", "manager")
	s.act("agents/key:pricing/pause", "")
	s.act("pause", "")
	reader := s.store.Session(t, "agent.read", "orders.read")
	withoutManager, err := filepath.Abs("../../examples/guarded/tools.d")
	kit.Check(t, err)
	for _, flags := range [][]string{{"--read-only"}, {"--rights", "agent.read,orders.read"}, {"--tools", withoutManager}} {
		narrow := s.home.Serve(t, flags...).As(reader)
		for _, route := range []string{"resume", "agents/key:pricing/resume", "agents/key:pricing/revoke"} {
			post(t, narrow, route, "").Want(t, http.StatusForbidden, "lacks the right")
		}
	}
	post(t, s.home.Serve(t, "--read-only").As(s.owner.Token), "resume", "").Want(t, http.StatusOK)
}

func TestAKeyHasAtMostItsMakersRights(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	const ask = `{"name":"mine","profile":"manager"}`
	post(t, s.person("orders.read"), "keys", ask).Want(t, http.StatusForbidden, "agent.dispatch")
	post(t, s.person("agent.dispatch"), "keys", ask).Want(t, http.StatusForbidden, "may use no tool")

	maker := s.person("agent.dispatch", "orders.read")
	made := post(t, maker, "keys", ask).Body.Get("data")
	made.Want(t, `{"rights":["agent.dispatch","orders.read"]}`)
	agent := s.server.As(made.Get("secret").Text())
	agent.Call(t, "get_order", `{"id":6}`).OK(t)
	agent.Call(t, "refund_order", refund(6, 100)).Fault(t, -32600, "lacks the right orders.refund")
	s.get("agents/key:mine").Want(t, `{"writes":false}`)

	post(t, maker, "keys", ask).Want(t, http.StatusConflict)
	for _, bad := range []kit.JSON{`{"name":"grant:x","profile":"manager"}`, `{"name":"x"}`, `{"name":"x","profile":"manager","days":0}`, `{"name":"x","profile":"manager","rights":["orders.refund"]}`} {
		post(t, maker, "keys", bad).Want(t, http.StatusBadRequest)
	}
	post(t, maker, "agents/key:mine/revoke", "").Want(t, http.StatusOK, `"revoked"`)
}

func TestSearchFindsARowByItsRecord(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	s.server.Call(t, "refund_order", refund(6, 100)).OK(t)
	s.server.Call(t, "refund_order", refund(3, 100)).OK(t)
	s.get("activity?q=gc-000006").Want(t, `{"entries":[{"headline":"Refund $1.00 of GC-000006"}]}`)
	s.get("activity?q=%25").Want(t, `{"entries":[]}`)
	for _, query := range []string{"activity?period=ever", "activity?limit=0", "activity?show=x", "approvals?offset=-1", "activity/x"} {
		s.owner.Do(t, http.MethodGet, api+query, "").Want(t, http.StatusBadRequest)
	}
}
