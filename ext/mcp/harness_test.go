package mcp_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	adminToken  = "static-admin-token"
	adminRoute  = "/api/admin/x/mcp"
	publicRoute = "/x/mcp"
	firstStore  = standin.FirstStore
	secondStore = "store_01JSEC0ND00000000000000000"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

// An install is a running stand-in. Its client has the static token.
type install struct {
	testkit.Client
	app *gocommerce.App
}

// start gives cfg a fresh database unless it names one.
func start(t *testing.T, cfg gocommerce.Config, mods ...gocommerce.Module) install {
	t.Helper()
	if cfg.DBURL == "" {
		cfg.DBURL = pgtest.NewDatabase(t)
	}
	cfg.AdminTokens, cfg.Logger = []string{adminToken}, slog.New(slog.NewTextHandler(t.Output(), nil))
	app, err := gocommerce.New(cfg, mods...)
	testkit.Check(t, err)
	srv := httptest.NewServer(app.Handler())
	t.Cleanup(func() {
		srv.Close()
		testkit.Check(t, app.Close())
	})
	return install{testkit.Client{URL: srv.URL, Token: adminToken}, app}
}

func startWith(t *testing.T, cfg mcp.Config) install {
	t.Helper()
	return start(t, gocommerce.Config{}, mcp.New(cfg))
}

// twoStores returns the database of an install with both stores.
func twoStores(t *testing.T) string {
	t.Helper()
	app := start(t, gocommerce.Config{}).app
	_, err := app.DB().ExecContext(t.Context(), "INSERT INTO stores VALUES ($1)", secondStore)
	testkit.Check(t, err)
	return app.Config().DBURL
}

func (in install) operator(t *testing.T, store string, rights ...string) testkit.Client {
	t.Helper()
	token, err := standin.For(in.app).Shop(store).NewSession(rights...)
	testkit.Check(t, err)
	return in.As(token)
}

// key returns a client with an API key of the first store.
func (in install) key(t *testing.T, rights ...string) testkit.Client {
	t.Helper()
	token, err := standin.For(in.app).Shop(firstStore).NewKey(rights...)
	testkit.Check(t, err)
	return in.As(token)
}

func send(t *testing.T, c testkit.Client, route string, message testkit.JSON, headers ...string) testkit.Response {
	t.Helper()
	return c.Do(t, http.MethodPost, route, message, append(headers, "Content-Type: application/json")...)
}

func call(t *testing.T, c testkit.Client, route, tool string, arguments testkit.JSON, headers ...string) testkit.Reply {
	t.Helper()
	response := send(t, c, route, testkit.ToolCall(1, tool, arguments), headers...)
	response.Want(t, http.StatusOK)
	return testkit.Reply{JSON: response.Body}
}

var listTools = testkit.Request(1, "tools/list", "")
