package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestExitCodes(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	for _, c := range []struct {
		name string
		args []string
		code int
		says string
	}{
		{"version", []string{"version"}, 0, "mcpctl"},
		{"help", []string{"serve", "--help"}, 0, "--listen"},
		{"clean tools", []string{"validate", "builtin"}, 0, "ok"},
		{"list", []string{"list"}, 0, "refund_order"},
		{"a call", home.Args("call", "get_order", `{"id":1}`), 0, "GC-000001"},
		{"a refusal", home.Args("call", "mark_order_delivered", `{"order_id":3}`), 1, "conflict: "},
		{"no tool files", []string{"validate", t.TempDir()}, 1, "no tool"},
		{"no folder", []string{"validate", "missing"}, 2, "missing"},
		{"unknown command", []string{"serv"}, 2, "serve"},
		{"unknown flag", []string{"serve", "--nope"}, 2, "--nope"},
		{"no store", []string{"stdio"}, 2, "--store"},
		{"two stores", home.Args("stdio", "--sandbox"), 2, "sandbox"},
	} {
		t.Run(c.name, func(t *testing.T) { home.Run(t, c.args...).Want(t, c.code, c.says) })
	}
}

func TestAWritableServerMustNameItsTools(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	home.Tools = ""
	home.Run(t, home.Args("serve", "--listen=127.0.0.1:0")...).Want(t, 2, "--tools")
	home.Run(t, home.Args("stdio")...).Want(t, 2, "--tools")
	wantNames(t, kit.Tools(t, home.Serve(t, "--read-only")), readers...)
}

func TestTheSandboxCommandStandsInForAStore(t *testing.T) {
	t.Parallel()
	storeHome := kit.NewHome(t)
	store := storeHome.Sandbox(t)
	kit.NewHome(t, "--store", store.URL).Serve(t, "--tools", "builtin").As(store.Token).Send(t, smallRefund).OK(t)
	store.Stop(t).Want(t, 0)

	store = storeHome.Sandbox(t)
	order(t, store.Client, 6).Want(t, refundedOnce)
	store.Stop(t).Want(t, 0)
	order(t, storeHome.Sandbox(t, "--reset").Client, 6).Want(t, `{"refunds":[]}`)
}

type clientSettings struct {
	URL, Command string
	Headers      map[string]string
	Args         []string
	Env          map[string]string
}

// readSettings reads the next block of client settings that the server prints.
func readSettings(t *testing.T, server *kit.Server) clientSettings {
	t.Helper()
	var text string
	for !strings.HasSuffix(text, "\n}") {
		text += "\n" + server.ReadLine(t)
	}
	_, rest, _ := strings.Cut(text, "\n{")
	var file struct{ MCPServers map[string]clientSettings }
	kit.Check(t, json.Unmarshal([]byte("{"+rest), &file))
	return file.MCPServers["gocommerce"]
}

func TestThePrintedSettingsOfTheBuiltInToolsAreBound(t *testing.T) {
	t.Parallel()
	server := kit.NewHome(t, "--sandbox").Serve(t)
	remote, local := readSettings(t, server), readSettings(t, server)
	key := local.Env["MCPCTL_KEY"]
	kit.Equal(t, "the credential over HTTP", remote.Headers["Authorization"], "Bearer "+key)
	kit.Contains(t, server.Banner, "\nLimits   the profile default binds", "\nKey      "+key+" (the profile manager")
	server.As(key).Call(t, "create_discount", `{"code":"FREE","value_bp":10000}`).Refused(t, "held for approval")
}

func TestTheBannerCountsTheToolsOfThePrintedKey(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{nil, {"--read-only", "--disable", "get_order"}} {
		server := kit.NewHome(t, "--sandbox").Serve(t, flags...)
		remote := readSettings(t, server)
		tools := connect(t, httpTransport(remote.URL, remote.Headers["Authorization"]), "").tools(t)
		kit.Contains(t, server.Banner, fmt.Sprintf("(the profile manager, with %d tools;", len(tools.Column("name"))))
	}
}

func TestThePrintedSettingsWork(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox", "--data", "my data")
	copyTools(t, home)
	addTool(t, home, "archive_product.yaml", archiveProduct)
	server := home.Serve(t, "--disable", "cancel_order")
	remote, local := readSettings(t, server), readSettings(t, server)

	// A desktop client starts the program elsewhere, with another environment.
	cmd := kit.NewHome(t).Command(t, local.Args...)
	cmd.Path = local.Command
	for i, a := range []agent{
		connect(t, httpTransport(remote.URL, remote.Headers["Authorization"]), ""),
		connect(t, commandTransport(t, cmd), ""),
	} {
		wantNames(t, a.tools(t), kit.Tools(t, server).Column("name")...)
		a.call(t, "archive_product", jsonf(`{"product_id":%d}`, i+1))
	}
	server.Data(t, "/api/admin/products/2").Want(t, `{"status":"archived"}`)
	server.Trail(t, "").Want(t, `[{"transport":"stdio","outcome":"ok"},{"transport":"http","outcome":"ok"}]`)
}
