package e2e

import (
	"bytes"
	"encoding/csv"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func makeKey(t *testing.T, home *kit.Home, name, rights string, flags ...string) string {
	t.Helper()
	exit := home.Run(t, slices.Concat([]string{"keys", "create", "--name", name, "--rights", rights}, home.Flags, flags)...)
	exit.Want(t, 0, "not shown again", "whose trail is")
	secret := strings.TrimSuffix(exit.Stdout, "\n")
	if !strings.HasPrefix(secret, "mck_") || strings.ContainsAny(secret, " \n") {
		t.Fatalf("stdout is %q, want the secret alone", exit.Stdout)
	}
	return secret
}

func TestAKeyWorksOnlyHere(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Header.Get("Authorization"), "mck_") {
				t.Errorf("the store was sent a key on %s", r.URL)
			}
			next.ServeHTTP(w, r)
		})
	}})
	home := store.Home(t)
	secret := makeKey(t, home, "support", "orders.read")
	server := home.Serve(t)
	agent := server.As(secret)

	wantNames(t, kit.Tools(t, agent), "get_order", "list_orders", "store_info")
	agent.Call(t, "get_order", `{"id":1}`).OK(t)
	agent.Call(t, "refund_order", jsonf(`{"order_id":3,"reason":%q}`, secret)).Fault(t, invalidRequest, "orders.refund")
	agent.Do(t, http.MethodGet, kit.AuditPath, "").Want(t, http.StatusForbidden, "only call tools")
	store.Admin.As(secret).Do(t, http.MethodGet, "/api/admin/orders/1", "").Want(t, http.StatusUnauthorized)
	server.Trail(t, "caller=key:support").Want(t, `[{"tool":"refund_order","outcome":"error"}]`)

	home.Env = append(home.Env, "MCPCTL_KEY="+secret)
	stdio := home.Stdio(t)
	wantNames(t, kit.Tools(t, stdio), "get_order", "list_orders", "store_info")
	for _, args := range [][]string{{"keys", "create", "--name=more", "--rights=orders.refund"}, {"approvals", "approve", "1"}} {
		home.Run(t, append(args, home.Flags...)...).Want(t, 2, "MCPCTL_KEY")
	}
	home.Env = home.Env[:len(home.Env)-1]

	home.Run(t, append([]string{"keys", "revoke", "support"}, home.Flags...)...).Want(t, 0, "revoked")
	agent.Post(t, listTools).Want(t, http.StatusUnauthorized, "revoked")
	stdio.Call(t, "get_order", `{"id":1}`).Refused(t, "revoked")
	home.Run(t, append([]string{"keys", "list"}, home.Flags...)...).Want(t, 0, "support", "revoked")
	server.Stop(t)
	stdio.Stop(t)
	kit.Check(t, filepath.WalkDir(home.Dir, func(path string, entry fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); err == nil && !entry.IsDir() && bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds the secret", path)
		}
		return err
	}))
}

func TestWhatNarrowsAKey(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	copyTools(t, home)
	addTool(t, home, "whoami.yaml", `{name: auth_check, description: d, service: {route: "GET /api/admin/me"}, rights: [orders.read], mutating: false}`)
	// The bootstrap credential cannot refund, so no key can.
	home.Env = append(home.Env, kit.TokenEnv+"="+store.Session(t, "store.operate", "orders.read", "orders.write"))
	server := home.Serve(t)
	const rights = "orders.read,orders.write,orders.refund"

	server.As(makeKey(t, home, "old", rights, "--expires=1ns")).Post(t, listTools).Want(t, http.StatusUnauthorized, "expired")
	server.As("mck_INVENTED").Post(t, listTools).Want(t, http.StatusUnauthorized)
	server.As(makeKey(t, home, "reader", rights, "--read-only")).Call(t, "cancel_order", `{"order_id":1}`).Fault(t, invalidParams, "read-only")
	plain := server.As(makeKey(t, home, "plain", rights))
	plain.Call(t, "refund_order", `{"order_id":3}`).Fault(t, invalidRequest, "orders.refund")
	plain.Call(t, "auth_check", "").Fault(t, invalidRequest, "--allow-tool auth_check")
	server.As(makeKey(t, home, "allowed", rights, "--allow-tool=auth_check")).Call(t, "auth_check", "").OK(t)
	kit.Equal(t, "writes", store.Writes(), 0)
	home.Run(t, append([]string{"keys", "create", "--name=plain", "--rights=orders.read"}, home.Flags...)...).Want(t, 1, "choose a new one")
}

func TestKeysCreateSaysWhatBindsAKey(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	create := func(flags ...string) kit.Exit {
		return home.Run(t, append([]string{"keys", "create", "--sandbox"}, flags...)...)
	}
	create("--name=empty").Want(t, 2, "[profile rights] is required")
	create("--name=free", "--rights=orders.refund").Want(t, 0, `which is "default"`)
	create("--name=all", "--profile=unrestricted").Want(t, 0, "no limit")
	bound := create("--name=helpdesk", "--profile=support")
	bound.Want(t, 0, "explain support")
	kit.Equal(t, "a bound key is warned of", strings.Contains(bound.Stderr, "warning"), false)
	home.Run(t, "keys", "list", "--sandbox").Want(t, 0, "PROFILE", "support")
	create("--help").Want(t, 0, "also let it call this tool", "it narrows nothing", "--profile")
}

func TestRightsAndRateCapEveryCaller(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		conn, _ := via.start(t, store.Home(t), "--rights", "catalog.read", "--rate", "2")
		wantNames(t, kit.Tools(t, conn), "get_product", "list_products", "store_info")
		conn.Call(t, "refund_order", `{"order_id":3}`).Fault(t, invalidRequest, "orders.refund")
		conn.Call(t, "store_info", "").OK(t)
		conn.Call(t, "store_info", "").Refused(t, "2 calls a minute", "retry after")
		kit.Equal(t, "writes", store.Writes(), 0)
	})
}

func TestExportKeepsTextAsText(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t, "--sandbox")
	server := home.Serve(t)
	server.Post(t, kit.ToolCall(1, "cancel_order", `{"order_id":1,"reason":"é;=1+1","idempotency_key":"@SUM(A1)"}`), "User-Agent: =HYPERLINK(1)")
	server.Call(t, "mark_order_paid", `{"order_id":2}`).OK(t)

	lines := strings.Split(strings.TrimSpace(home.Run(t, "audit", "export", "--sandbox").Stdout), "\n")
	kit.Equal(t, "lines", len(lines), 3)
	kit.JSON(lines[0]).Want(t, `{"id":1,"tool":"keys.create","arguments":{"name":"sandbox","profile":"manager"}}`)
	kit.JSON(lines[1]).Want(t, `{"id":2,"client":"=HYPERLINK(1)","arguments":{"reason":"é;=1+1"}}`)

	text := home.Run(t, "audit", "export", "--sandbox", "--format=csv", "--tool=cancel_order").Stdout
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	kit.Check(t, err)
	kit.Equal(t, "records", len(records), 2)
	kit.Contains(t, strings.Join(records[1], "|"), "|'=HYPERLINK(1)|", "|'@SUM(A1)|", "é;'=1+1")
}
