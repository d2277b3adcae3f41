package sandbox_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func TestEachRightOpensOnlyItsRoutes(t *testing.T) {
	store, a := serve(t, sandbox.Config{})
	rights := map[string]bool{}
	for _, rt := range guardedRoutes {
		rights[rt.right] = true
	}
	for right := range rights {
		token, err := store.NewKey(right)
		must(t, err)
		a.as(token).checkAccess(func(needed string) bool { return needed == right })
	}
}

func TestNewSessionAndKey(t *testing.T) {
	store, a := serve(t, sandbox.Config{})
	first, err := store.NewSession("orders.read", "catalog.read", "orders.read")
	must(t, err)
	second, err := store.NewSession()
	must(t, err)
	key, err := store.NewKey("orders.read")
	must(t, err)

	a.as(first).get("me").want(200).is(obj{"superuser.id": 4, "superuser.rights": []string{"catalog.read", "orders.read"}, "sessions": 1})
	a.as(second).get("me").want(200).is(obj{"superuser.id": 5, "superuser.rights": []string{}})
	me := a.as(key).get("me").want(200)
	me.is(obj{"superuser.id": 0, "superuser.rights": []string{"orders.read"}, "sessions": 0, "newest_session": nil})
	equal(t, "key's email", strings.HasPrefix(me.str("superuser.email"), "api key: "), true)
	equal(t, "key form", regexp.MustCompile(`^gck_[0-9a-f]{8}_[0-9a-f]{32}$`).MatchString(key), true)
	a.as(key).post("auth-refresh", nil).refusedAs(400, "not_a_session")

	for _, token := range []string{first, key, key} {
		must(t, store.Revoke(token))
		a.as(token).get("settings").refused(401)
	}
	a.as(second).get("settings").want(200)
	if store.Revoke(store.Token()) == nil {
		t.Error("Revoke accepted the static token")
	}
	if _, err := store.NewSession("order.read"); err == nil || !strings.Contains(err.Error(), `"order.read"`) {
		t.Errorf("NewSession with a misspelt right: %v", err)
	}
}

func TestMCPModule(t *testing.T) {
	for _, installed := range []bool{false, true} {
		store, a := serve(t, sandbox.Config{MCPModule: installed})
		equal(t, "module listed", strings.Contains(a.get("settings").at("data.modules").text(), `"mcp"`), installed)
		for _, right := range []string{"agent.dispatch", "agent.read"} {
			equal(t, "owner holds "+right, strings.Contains(a.signIn("owner").get("me").text(), right), installed)
			equal(t, "manager holds "+right, strings.Contains(a.signIn("manager").get("me").text(), right), false)
			_, err := store.NewKey(right)
			equal(t, right+" can be granted", err == nil, installed)
		}
	}
}

func TestChoosingTheStore(t *testing.T) {
	const id = "store_01ARZ3NDEKTSV4RRFFQ69G5FAV"
	store, a := serve(t, sandbox.Config{StoreID: id, Token: "chosen"})
	equal(t, "id", store.ID(), id)
	equal(t, "token", store.Token(), "chosen")
	a.get("settings?store=sandbox").want(200)
	a.with(http.Header{"X-Store": {id}}).get("settings?store=other").want(200)
	a.with(http.Header{"X-Litekart-Store": {id}, "X-Store": {"other"}}).get("settings").want(200)
	a.with(http.Header{"X-Litekart-Store": {"other"}, "X-Store": {id}}).get("settings").refusedAs(404, "store_not_found")
}
