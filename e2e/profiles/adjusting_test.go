package profiles

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/e2e/internal/chatapp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// govern runs a command that needs the store's name and the tools.
func govern(t *testing.T, home *kit.Home, line string) kit.Exit {
	t.Helper()
	return manage(t, home, append(strings.Fields(line), "--tools", home.Tools)...)
}

func postTo(t *testing.T, c kit.Client, route string, body kit.JSON) kit.Response {
	t.Helper()
	return c.Do(t, http.MethodPost, "/api/admin/x/mcp/"+route, body, "Content-Type: application/json")
}

func onBothDatabases(t *testing.T, cfg kit.StoreConfig, test func(*testing.T, *kit.Store, *kit.Home)) {
	t.Helper()
	for _, name := range []string{"SQLite", "PostgreSQL"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			store := kit.NewStore(t, cfg)
			home := ownFolder(t, store)
			if name == "PostgreSQL" {
				home.Flags = append(home.Flags, "--db", pgtest.NewDatabase(t))
			}
			test(t, store, home)
		})
	}
}

func TestAnAdjustmentHoldsOnEveryReplicaAndEndsByItself(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, kit.StoreConfig{MCPModule: true}, func(t *testing.T, store *kit.Store, home *kit.Home) {
		saveProfile(t, home, "clerk", refundsUpTo("10.00"))
		first, second := home.Serve(t), home.Serve(t)
		agent, owner := second.As(newKey(t, home, "till", "clerk")), first.As(store.SignIn(t, "owner"))
		refund(t, agent, 1500).Refused(t, "$10.00")

		postTo(t, owner, "profiles/clerk/limits", `{"measure":"refunded","max":"20","preview":true}`).Body.Want(t,
			`{"data":{"figure":"$20.00","week":{"changed":1,"was":{"refuse":1},"now":{"run":1},"peak":"$15.00"}}}`)
		refund(t, agent, 1500).Refused(t, "$10.00")
		postTo(t, owner, "profiles/clerk/limits", `{"measure":"refunded","max":"$20"}`).Want(t, http.StatusOK)
		refund(t, agent, 1500).OK(t)
		refund(t, agent, 501).Refused(t, "$5.00 is left")

		govern(t, home, "limits set clerk refunded 1.500,00 --for 48h").Want(t, 0, "up to $1,500.00 (adjusted from $10.00 until 20")
		refund(t, agent, 10000).OK(t)
		kit.Contains(t, description(t, agent, "refund_order"), "refunds a day $1,500.00")
		kit.Contains(t, string(agent.Call(t, "my_limits", "").OK(t)), "$1,500.00 (adjusted from $10.00 until", `"left":"$1,385.00"`)
		govern(t, home, "explain clerk").Want(t, 0, "$1,500.00 (adjusted from $10.00")
		lacks(t, home.Run(t, "explain", "clerk", "--tools", home.Tools).Stdout, "1,500")
		kit.JSON(govern(t, home, "limits list clerk --json").Stdout).Want(t, `{"limits":[{"max":"$1,500.00","in_file":"$10.00","per":"24h"}]}`)
		owner.Do(t, http.MethodGet, "/api/admin/x/mcp/limits", "").Want(t, http.StatusOK, `"max":"$1,500.00"`, `"in_file":"$10.00","afterwards":"$20.00"`)

		short := postTo(t, owner, "profiles/clerk/limits", `{"measure":"refunded","max":"900","for":"1s"}`)
		time.Sleep(time.Until(decode[time.Time](t, short.Body.Get("data.until"))))
		refund(t, agent, 1).Refused(t, "$20.00")
		govern(t, home, "limits reset clerk refunded").Want(t, 0)
		refund(t, agent, 2).Refused(t, "$10.00")
		govern(t, home, "limits reset clerk refunded").Want(t, 1, "no such limit of clerk is adjusted")
		wantRefunded(t, store, 11500)
		owner.Do(t, http.MethodGet, "/api/admin/x/mcp/activity", "").Want(t, http.StatusOK,
			"Set Clerk's limit on refunds a day to $20.00 (normally $10.00)", "Put Clerk's limit on refunds a day back to normal")
		manage(t, home, "audit", "verify").Want(t, 0)
	})
}

func TestALimitIsChosenAndTypedWithoutDoubt(t *testing.T) {
	t.Parallel()
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	const tiers = "tools: [refund_order]\nlimits:\n  - {measure: refunded, max: 10 USD, per: 24h, over: approve}\n  - {measure: refunded, max: 50 USD, per: 24h"
	saveProfile(t, home, "clerk", tiers+"}\n")
	for line, cause := range map[string]string{
		"support refunded 1500":                "several such limits",
		"support refunded 1.500 --per 1d":      "could mean 1500 or 1.5",
		"support refunded €15 --by record":     "the shop's currency is USD",
		"support refunded 15 --per 3h":         "no such limit",
		"support changes 15 --for 0s":          "--for must be more than 0",
		"clerk refunded 15 --per 24h --by all": "over approve; refunded by all, per 24h, over refuse",
	} {
		govern(t, home, "limits set "+line).Want(t, 2, cause)
	}
	govern(t, home, "limits set clerk refunded 70 --over refuse").Want(t, 0)
	agent := home.Serve(t, "--profile", "clerk", "--no-watch")

	open := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	saveProfile(t, open, "clerk", tiers+"}\n")
	saveProfile(t, home, "clerk", tiers+", locked: true}\n")
	home.Run(t, "diff", "--fail-on-wider", home.Tools, open.Tools).Want(t, 1, "refunds a day is no longer locked")
	home.Run(t, "diff", "--fail-on-wider", open.Tools, home.Tools).Want(t, 0, "refunds a day is locked")
	reload(t, agent)
	refund(t, agent, 6000).Refused(t, "the limit of $50.00")
	govern(t, home, "limits list clerk").Want(t, 0, "binds nothing")
	govern(t, home, "limits set clerk refunded 50.01 --over refuse").Want(t, 1, "locked at $50.00")
	govern(t, home, "limits set clerk refunded 40 --over refuse").Want(t, 0)
	refund(t, agent, 4500).Refused(t, "the limit of $40.00")
}

func TestTheYAMLOfAnAdjustmentGivesTheSameLimit(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true})
	home := ownFolder(t, store)
	saveProfile(t, home, "clerk", "tools: [refund_order]\nlimits: [{measure: refunded, max: [9 EUR, 10 USD], per: 90m, by: caller, over: approve}]\n")
	owner := home.Serve(t, "--no-watch").As(store.SignIn(t, "owner"))
	yaml := func(profile, choice string) string {
		return postTo(t, owner, "profiles/"+profile+"/limits", jsonf(`{%s,"preview":true}`, choice)).Body.Get("data.yaml").Text()
	}
	save(t, home, "profiles/support", yaml("support", `"measure":"refunded","per":"24h","max":"1 500"`))
	save(t, home, "profiles/merchandiser", yaml("merchandiser", `"measure":"price_change","max":"22,5"`))
	save(t, home, "profiles/default", yaml("default", `"measure":"changes","max":"7"`))
	saveProfile(t, home, "clerk", "tools: [refund_order]\n"+yaml("clerk", `"measure":"refunded","max":"2,000"`))
	home.Run(t, "validate", home.Tools).Want(t, 0)
	for profile, limits := range map[string][]string{
		"support":      {"refunds a day up to $1,500.00\n", "refunds for each order up to $100.00"},
		"merchandiser": {"price moves a week up to 22.5 %, more with approval"},
		"default":      {"up to 7"},
		"clerk":        {"refunds in 90 minutes for each agent up to $2,000.00, more with approval"},
	} {
		home.Run(t, "explain", profile, "--tools", home.Tools, "--currency", "USD").Want(t, 0, limits...)
	}
}

func TestNoTokenKeyOrGrantCanWidenWhatAnAgentMayDo(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true})
	home := ownFolder(t, store)
	server := home.Serve(t, "--no-watch", "--public-url", "http://127.0.0.1")
	owner, secret := server.As(store.SignIn(t, "owner")), newKey(t, home, "till", "support")
	storeKey, err := store.Shop.NewKey("agent.read", "agent.dispatch", "orders.read", "orders.refund")
	kit.Check(t, err)
	govern(t, home, "limits set support refunded 5 --per 24h").Want(t, 0)
	callers := []string{
		server.Token, storeKey, secret, newKey(t, home, "free", "unrestricted"), chatapp.Connect(t, owner, "manager").AccessToken(),
		store.Session(t, "agent.read", "agent.dispatch", "orders.read"),
	}
	for _, caller := range callers {
		for _, act := range [][2]kit.JSON{
			{"profiles/support/limits", `{"measure":"refunded","per":"24h","max":"9000"}`},
			{"profiles/support/limits", `{"measure":"refunded","per":"24h","reset":true}`},
			{"agents/key:till/profile", `{"profile":"manager"}`},
			{"agents/key:till/rotate", ``},
		} {
			if got := postTo(t, server.As(caller), string(act[0]), act[1]); got.Status != http.StatusForbidden && got.Status != http.StatusUnauthorized {
				t.Errorf("%.8s… on %s: HTTP %d: %s", caller, act[0], got.Status, got.Body)
			}
		}
	}
	postTo(t, owner, "agents/key:till/profile", `{"profile":"unrestricted"}`).Want(t, http.StatusForbidden, "only at the command line")
	postTo(t, owner, "agents/key:free/rotate", ``).Want(t, http.StatusForbidden, "only at the command line")

	asAgent := *home
	asAgent.Env = append([]string{"MCPCTL_KEY=" + secret}, home.Env...)
	for _, line := range []string{"limits set support refunded 9000 --per 24h", "limits reset support refunded", "keys set-profile till manager"} {
		govern(t, &asAgent, line).Want(t, 2, "MCPCTL_KEY is set")
	}
	manage(t, &asAgent, "keys", "rotate", "till").Want(t, 2, "MCPCTL_KEY is set")

	for _, route := range []string{"/api/admin/x/mcp/profiles/support/limits", "/api/admin/x/{module}/profiles/support/limits", "/api/admin/x/mcp/agents/{id}/profile"} {
		for _, file := range []string{
			"kind: service\nname: own.raise\ndescription: Raises.\nrights: []\nroute: POST " + route + "\n",
			"name: raise\ndescription: Raises.\nmutating: true\nrights: []\nservice:\n  route: POST " + route + "\n",
		} {
			save(t, home, "raise", file)
			home.Run(t, "validate", home.Tools).Want(t, 1, "this server's own route")
		}
	}
	refund(t, server.As(secret), 501).Refused(t, "$5.00")
}

func TestAMovedAgentLosesItsApprovalsAndARotatedOneItsSecret(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, kit.StoreConfig{MCPModule: true}, func(t *testing.T, store *kit.Store, home *kit.Home) {
		saveProfile(t, home, "clerk", "tools: [refund_order, my_activity]\nlimits: [{measure: refunded, max: 1 USD, per: 24h, over: approve}]\n")
		server := home.Serve(t)
		agent := server.As(newKey(t, home, "till", "support"))
		refund(t, agent, 200).OK(t)
		approve(t, home, refund(t, agent, 15000))
		refund(t, agent, 16000).Refused(t, "held for approval")
		govern(t, home, "keys set-profile till clerk").Want(t, 0, "key:till has the profile clerk")
		agent.Call(t, "my_activity", "").OK(t).Want(t, `{"approvals":[{"status":"outdated"},{"status":"outdated"}]}`)
		refund(t, agent, 15000).Refused(t, "held for approval")
		wantRefunded(t, store, 200)

		renewed := server.As(strings.TrimSpace(manage(t, home, "keys", "rotate", "till").Stdout))
		agent.Post(t, kit.ToolCall(1, "my_activity", `{}`)).Want(t, http.StatusUnauthorized)
		renewed.Call(t, "my_activity", "").OK(t).Want(t, `{"total":4}`)
		server.Do(t, http.MethodGet, "/api/admin/x/mcp/activity", "").Want(t, http.StatusOK, "from Support to Clerk", "a new key")
		manage(t, home, "keys", "revoke", "till").Want(t, 0)
		manage(t, home, "keys", "rotate", "till").Want(t, 1, "is revoked")
		govern(t, home, "keys set-profile till support").Want(t, 1, "is revoked")
	})
}

func TestMovingAnAgentStopsItsPlan(t *testing.T) {
	t.Parallel()
	gate := kit.NewGate(t)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: gate.Wrap})
	home := ownFolder(t, store)
	saveProfile(t, home, "careful", "extends: merchandiser\nlimits: [{measure: changes, max: 1, per: 1h}]\n")
	agent := home.Serve(t).As(newKey(t, home, "pricing", "merchandiser"))
	const reprice = `{"whole_catalogue":true,"percent":5}`
	replies := make(chan kit.Reply, 1)
	go func() { replies <- agent.Call(t, "reprice", reprice) }()
	kit.Await(t, "the first write", gate.Arrived)
	govern(t, home, "keys set-profile pricing careful").Want(t, 0)
	gate.Open()
	kit.Await(t, "the plan's end", replies).Refused(t, "another profile")
	sent := store.Writes()
	agent.Call(t, "reprice", reprice).Refused(t, "the limit of 1 ")
	kit.Equal(t, "writes", store.Writes(), sent)
}
