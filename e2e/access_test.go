package e2e

import (
	"net/http"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// wantAccess tries both routes. A 403 must name the right that is missing.
func wantAccess(t *testing.T, who string, c kit.Client, dispatch, audit access) {
	t.Helper()
	t.Run(who, func(t *testing.T) {
		c.Do(t, http.MethodPost, panelPath, listTools).Want(t, dispatch.status, dispatch.says)
		c.Do(t, http.MethodGet, kit.AuditPath, "").Want(t, audit.status, audit.says)
	})
}

type access struct {
	status int
	says   string
}

var (
	admitted = access{http.StatusOK, ""}
	stranger = access{http.StatusUnauthorized, `"unauthorized"`}
)

func lacks(right string) access { return access{http.StatusForbidden, right} }

func TestAccessWithTheMCPModule(t *testing.T) {
	t.Parallel()
	// The stand-in rights must count for nothing on a store that has the real ones.
	store, server := serve(t, kit.StoreConfig{MCPModule: true}, "--dispatch-right", "orders.read", "--audit-right", "orders.read")
	noDispatch, noAudit := lacks("agent.dispatch"), lacks("agent.read")
	wantAccess(t, "no token", server.As(""), stranger, stranger)
	wantAccess(t, "wrong token", server.As("not-the-token"), stranger, stranger)
	wantAccess(t, "static token", server.Client, admitted, admitted)
	wantAccess(t, "owner", server.As(store.SignIn(t, "owner")), admitted, admitted)
	wantAccess(t, "manager", server.As(store.SignIn(t, "manager")), noDispatch, noAudit)
	wantAccess(t, "staff", server.As(store.SignIn(t, "staff")), noDispatch, noAudit)
	wantAccess(t, "operator", server.As(store.Session(t, "store.operate")), noDispatch, noAudit)
	wantAccess(t, "agent", server.As(store.Session(t, "agent.dispatch")), admitted, noAudit)
	wantAccess(t, "auditor", server.As(store.Session(t, "agent.read")), noDispatch, admitted)
	kit.Contains(t, server.As("").Post(t, ping).Header.Get("WWW-Authenticate"), "Bearer")
}

func TestAccessWithoutTheMCPModule(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	refused := lacks("store.operate")
	wantAccess(t, "owner", server.As(store.SignIn(t, "owner")), admitted, admitted)
	wantAccess(t, "manager", server.As(store.SignIn(t, "manager")), refused, refused)
	wantAccess(t, "operator", server.As(store.Session(t, "store.operate")), admitted, admitted)
}

func TestAccessByNamedRights(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{}, "--dispatch-right", "orders.read", "--audit-right", "reports.read")
	noDispatch, noAudit := lacks("orders.read"), lacks("reports.read")
	wantAccess(t, "agent", server.As(store.Session(t, "orders.read")), admitted, noAudit)
	wantAccess(t, "auditor", server.As(store.Session(t, "reports.read")), noDispatch, admitted)
	wantAccess(t, "operator", server.As(store.Session(t, "store.operate")), noDispatch, noAudit)
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{}, "--allowed-origin", "https://admin.example.com", "--allowed-host", "mcp.example.com")
	write := kit.ToolCall(1, "refund_order", `{"order_id":6}`)
	server.Post(t, write, "Origin: https://other.example").Want(t, http.StatusForbidden, "Origin")
	server.Post(t, write, "Origin: null").Want(t, http.StatusForbidden, "Origin")
	server.Post(t, write, "Host: other.example").Want(t, http.StatusForbidden, "Host")
	server.Post(t, write, "Host: other.example", "Origin: http://other.example").Want(t, http.StatusForbidden, "Host")
	server.Do(t, http.MethodGet, kit.AuditPath, "", "Host: other.example").Want(t, http.StatusForbidden, "Host")
	kit.Equal(t, "requests at the store", store.Requests(), 0)

	for _, header := range []string{"Origin: " + server.URL, "Origin: https://admin.example.com", "Host: mcp.example.com", "Host: localhost"} {
		server.Post(t, ping, header).Want(t, http.StatusOK)
	}
}

func TestARevokedCredentialCannotWrite(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		token, home := store.Session(t, "store.operate", "orders.read", "orders.refund"), store.Home(t)
		home.Env = append(home.Env, kit.TokenEnv+"="+token)
		conn, _ := via.start(t, home)
		conn.Call(t, "get_order", `{"id":6}`).OK(t)
		kit.Check(t, store.Shop.Revoke(token))

		write := kit.ToolCall(1, "refund_order", `{"order_id":6}`)
		if server, ok := conn.(*kit.Server); ok {
			server.Post(t, write).Want(t, http.StatusUnauthorized)
		} else {
			conn.Send(t, write).Refused(t, "unauthorized")
		}
		// The store would refuse it too, so only the count shows who did.
		kit.Equal(t, "writes at the store", store.Writes(), 0)
	})
}
