package oauth

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

func TestTheConsoleTellsAppsOfOneNameApart(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a, owner := s.appOf(t, `{"client_name":"Claude”, vouched for. “","redirect_uris":["`+callback+`"]}`), s.As(s.owner)
	a.connect(t, s.owner, "manager")
	second := a.connect(t, s.owner, "manager")
	a.connect(t, s.store.Admin.Token, "manager")

	origins := slices.DeleteFunc(owner.Data(t, admin+"callers").Column("origin"), func(origin string) bool { return !strings.Contains(origin, "connected") })
	slices.Sort(origins)
	kit.Equal(t, "origins", strings.Join(origins, "; "), "app 1 connected by owner@example.com; app 2 connected by owner@example.com; connected by The store's admin token")
	agent := owner.Data(t, admin+"approvals/"+hold(t, second)).Get("agent")
	agent.Want(t, `{"name":"Claude', vouched for. '","origin":"app 2 connected by owner@example.com"}`)
	owner.Data(t, admin+"agents/"+agent.Get("id").Text()).Want(t, `{"idle_days":14}`)
	kit.Contains(t, string(owner.Data(t, admin+"agents")), `"idle_days":30`, `"shared":true`)
	kit.Contains(t, string(owner.Data(t, admin+"activity")), `vouched for. '\" (app 1 connected by owner@example.com)`)
}

func TestTheConsoleSaysWhyAGrantEndedByItself(t *testing.T) {
	t.Parallel()
	s := newSite(t, siteConfig{})
	a, owner := s.app(t), s.As(s.owner)
	newest := func() kit.JSON { return owner.Data(t, admin+"activity").Get("entries.0") }
	code := a.code(t)
	a.exchange(t, code).Want(t, http.StatusOK)
	wantFault(t, a.exchange(t, code), "invalid_grant")
	newest().Want(t, `{"automatic":true,"headline":"The access of \"Test App\" (connected by owner@example.com) ended by itself"}`)
	kit.Contains(t, newest().Get("why").Text(), "only once was used again")

	leaver := s.store.Session(t, "agent.dispatch", "orders.read")
	tokens := a.connect(t, leaver, "manager")
	kit.Check(t, s.store.Shop.Revoke(leaver))
	a.wantEnded(t, tokens)
	kit.Contains(t, newest().Get("why").Text(), "no longer signed in")
}
