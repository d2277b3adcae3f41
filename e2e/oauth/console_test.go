package oauth

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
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

func TestRequestsCloseWithTheirAgentsAccess(t *testing.T) {
	t.Parallel()
	for name, postgres := range map[string]func(testing.TB) string{"SQLite": func(testing.TB) string { return "" }, "PostgreSQL": pgtest.NewDatabase} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, siteConfig{postgres: postgres(t)})
			owner := s.As(s.owner)
			key := func(name string) pair {
				made := owner.Do(t, http.MethodPost, admin+"keys", kit.JSON(`{"profile":"manager","name":"`+name+`"}`))
				return pair{Client: s.As(made.Body.Get("data.secret").Text())}
			}
			ofApp, ofOld, ofLive := hold(t, s.app(t).connect(t, s.owner, "manager")), hold(t, key("old")), hold(t, key("live"))
			owner.Do(t, http.MethodPost, admin+"agents/"+s.grants(t).Get("0.name").Text()+"/revoke", "").Want(t, http.StatusOK)
			s.age(t, "mcp_keys", "expires_at", "name = 'old'", 91*24*time.Hour)

			owner.Data(t, admin+"status").Want(t, `{"waiting":1}`)
			owner.Data(t, admin+"approvals").Want(t, kit.JSON(`[{"id":`+ofLive+`}]`))
			owner.Data(t, admin+"approvals?status=closed").Want(t, `[{"status":"expired","agent_ended":"expired"},{"status":"expired","agent_ended":"revoked"}]`)
			for id, body := range map[string]kit.JSON{ofApp: `{"run":true}`, ofOld: `{"seen":"earlier"}`} {
				owner.Do(t, http.MethodPost, admin+"approvals/"+id+"/approve", body).Want(t, http.StatusConflict, "the access of its agent has ended")
			}
		})
	}
}
