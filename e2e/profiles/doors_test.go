package profiles

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	supportTools = "answer_contact_message cancel_order check_payment find_order get_customer get_order get_order_timeline get_product " +
		"list_contact_messages list_orders list_products my_activity my_limits refund_order refund_return resend_message store_info undo_change update_order"
	maskedEmail = "m•••@e•••.com"
	// invalidParams is the JSON-RPC code for a tool that is not served.
	invalidParams = -32602
)

// wantSupport checks tools, a mask and a limit. Several of its tools are in toolsets that are off.
func wantSupport(t *testing.T, c kit.Conn) {
	t.Helper()
	wantNames(t, c, supportTools)
	c.Call(t, "get_order", `{"id":6}`).OK(t).Want(t, `{"email":"`+maskedEmail+`"}`)
	c.Call(t, "get_order_timeline", `{"order_id":6}`).OK(t)
	c.Call(t, "refund_order", `{"order_id":6,"amount_minor":10001}`).Refused(t, "held for approval")
	c.Call(t, "set_variant_price", `{"variant_id":1,"price_minor":1}`).Fault(t, invalidParams, "the profile support does not have it")
}

func wantSupportOnCall(t *testing.T, home *kit.Home, flags ...string) {
	t.Helper()
	call := func(tool, args string) kit.Exit {
		return home.Run(t, home.Args("call", append([]string{tool, args}, flags...)...)...)
	}
	call("get_order", `{"id":6}`).Want(t, 0, maskedEmail)
	call("get_order_timeline", `{"order_id":6}`).Want(t, 0)
	call("refund_order", `{"order_id":6,"amount_minor":10001}`).Want(t, 1, "held for approval")
	call("set_variant_price", `{"variant_id":1,"price_minor":1}`).Want(t, 1, "the profile support does not have it")
}

func TestAKeysProfileBindsOnEveryDoor(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	key := newKey(t, home, "helpdesk", "support")
	server := home.Serve(t)
	wantSupport(t, server.As(key))
	kit.Equal(t, "the token has a toolset that is off", slices.Contains(names(t, server), "get_order_timeline"), false)

	// The flag is for callers without a profile, so it cannot widen a key.
	wantSupport(t, home.Serve(t, "--profile", "manager").As(key))
	home.Env = append(home.Env, "MCPCTL_KEY="+key)
	wantSupport(t, home.Stdio(t))
	wantSupport(t, home.Stdio(t, "--profile", "manager"))
	wantSupportOnCall(t, home)
	wantSupportOnCall(t, home, "--profile", "manager")
	kit.Equal(t, "writes", store.Writes(), 0)
}

func TestTheProfileFlagBindsOnEveryDoor(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	server := home.Serve(t, "--profile", "support")
	wantSupport(t, server)
	wantSupport(t, server.As(store.SignIn(t, "owner")))
	wantSupport(t, home.Stdio(t, "--profile", "support"))
	wantSupportOnCall(t, home, "--profile", "support")
	kit.Equal(t, "writes", store.Writes(), 0)
}

func TestAMaskedCallerCannotReadTheTrailInstead(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	agent := home.Serve(t).As(newKey(t, home, "helpdesk", "support"))
	for _, path := range []string{kit.AuditPath, "/api/admin/x/mcp/approvals"} {
		agent.Do(t, http.MethodGet, path, "").Want(t, http.StatusForbidden)
	}
}

func TestTheServersFlagsWinOverAProfile(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	key := newKey(t, home, "helpdesk", "support")
	agents := map[string]kit.Client{
		"--disable":           home.Serve(t, "--disable", "refund_order", "--disable", "update_order").As(key),
		"--read-only":         home.Serve(t, "--read-only").As(key),
		"--rights":            home.Serve(t, "--rights", "orders.read").As(key),
		"a key's --read-only": home.Serve(t).As(newKey(t, home, "reader", "support", "--read-only")),
		"a key's --rights":    home.Serve(t).As(newKey(t, home, "capped", "support", "--rights", "orders.read")),
	}
	// The note's tool is in a toolset that is off.
	withheld := map[string]kit.JSON{"refund_order": `{"order_id":6,"amount_minor":1}`, "update_order": `{"number":"GC-000006","note":"Called."}`}
	for flag, agent := range agents {
		agent.Call(t, "get_order", `{"id":6}`).OK(t).Want(t, `{"email":"`+maskedEmail+`"}`)
		for tool, args := range withheld {
			kit.Equal(t, flag+" lists "+tool, slices.Contains(names(t, agent), tool), false)
			agent.Call(t, tool, args).Want(t, `{"error":{},"result":null}`)
		}
	}
	kit.Equal(t, "writes", store.Writes(), 0)
}

func TestAMissingProfileIsRefused(t *testing.T) {
	t.Parallel()
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	manage(t, home, "keys", "create", "--name=till", "--profile=supprt").Want(t, 2, `no profile "supprt"`, "support")
	for _, args := range [][]string{home.Args("serve", "--listen=127.0.0.1:0"), home.Args("stdio"), home.Args("call", "store_info")} {
		home.Run(t, append(args, "--profile", "supprt")...).Want(t, 1, `no profile "supprt"`, "support")
	}

	saveProfile(t, home, "clerk", "tools: [get_order]\n")
	key := newKey(t, home, "till", "clerk")
	// The key must not fall back on the server's own profile.
	server := home.Serve(t, "--no-watch", "--profile", "manager")
	server.As(key).Call(t, "get_order", `{"id":1}`).OK(t)
	kit.Check(t, os.Remove(filepath.Join(home.Tools, "clerk.yaml")))
	reload(t, server)
	answer := server.As(key).Post(t, kit.ToolCall(1, "get_order", `{"id":1}`), "Content-Type: application/json")
	kit.Contains(t, string(answer.Body), "clerk")
	lacks(t, string(answer.Body), "GC-000001")
	lacks(t, string(server.As(key).Post(t, kit.Request(1, "tools/list", ""), "Content-Type: application/json").Body), "get_order")
	home.Run(t, home.Args("doctor")...).Want(t, 1, "clerk", "key:till")
}
