package profiles

import (
	"regexp"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func refundsUpTo(amount string) string {
	return "tools: [refund_order, get_order, my_limits]\nlimits: [{measure: refunded, max: " + amount + " USD, per: 24h}]\n"
}

func refund(t *testing.T, c kit.Conn, minor int) kit.Reply {
	t.Helper()
	return c.Call(t, "refund_order", jsonf(`{"order_id":10,"amount_minor":%d}`, minor))
}

func wantRefunded(t *testing.T, store *kit.Store, minor int) {
	t.Helper()
	store.Admin.Data(t, "/api/admin/orders/10").Want(t, jsonf(`{"refunded":{"amount_minor":%d}}`, minor))
}

func description(t *testing.T, c kit.Conn, name string) string {
	t.Helper()
	tools := where(kit.Tools(t, c).Items(), func(tool kit.JSON) bool { return tool.Get("name").Text() == name })
	return tools[0].Get("description").Text()
}

func TestAReloadChangesALimitAndKeepsWhatWasUsed(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := ownFolder(t, store)
	saveProfile(t, home, "clerk", refundsUpTo("10.00"))
	server := home.Serve(t, "--no-watch", "--profile", "clerk")
	refund(t, server, 800).OK(t)
	refund(t, server, 300).Refused(t, "$2.00 is left")

	saveProfile(t, home, "clerk", refundsUpTo("12.00"))
	reload(t, server)
	kit.Contains(t, description(t, server, "refund_order"), "$12.00")
	refund(t, server, 401).Refused(t, "$4.00 is left")
	refund(t, server, 300).OK(t)

	saveProfile(t, home, "clerk", refundsUpTo("5.00"))
	reload(t, server)
	refund(t, server, 1).Refused(t, "$0.00 is left")
	wantRefunded(t, store, 1100)
}

func TestADescriptionEndsWithTheCallersLimits(t *testing.T) {
	t.Parallel()
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	saveProfile(t, home, "clerk", refundsUpTo("10.00"))
	server := home.Unrestricted().Serve(t)
	agent := server.As(newKey(t, home, "till", "clerk"))
	kit.Equal(t, "a writer's", description(t, agent, "refund_order"), description(t, server, "refund_order")+" Refused over: refunds a day $10.00.")
	kit.Equal(t, "a reader's", description(t, agent, "get_order"), description(t, server, "get_order"))
}

func TestARefusalSaysWhichLimitWhatIsLeftAndWhenItRenews(t *testing.T) {
	t.Parallel()
	home := ownFolder(t, kit.NewStore(t, kit.StoreConfig{}))
	saveProfile(t, home, "clerk", refundsUpTo("10.00"))
	server := home.Serve(t, "--profile", "clerk")
	refund(t, server, 750).OK(t)
	used := decode[time.Time](t, server.Trail(t, "").Get("0.called_at"))

	refused := refund(t, server, 300)
	refused.Refused(t, "$3.00 would pass the limit of $10.00 on refunds a day", "$2.50 is left")
	renews := regexp.MustCompile(`renews from ([^)]+)`).FindStringSubmatch(string(refused.JSON))
	if want := used.Add(24 * time.Hour).UTC().Format(time.RFC3339); renews == nil || renews[1] != want {
		t.Fatalf("want a renewal from %s: %s", want, refused.JSON)
	}
	server.Call(t, "my_limits", "").OK(t).Want(t, jsonf(`{"limits":[{"left":"$2.50","renews_from":%q}]}`, renews[1]))
	refund(t, server, 1001).Refused(t, "waiting will not help")
}

func TestAPersonLetsOneCallOverALimit(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	server := home.Serve(t)
	agent, colleague := server.As(newKey(t, home, "one", "support")), server.As(newKey(t, home, "two", "support"))

	approve(t, home, refund(t, agent, 30_000))
	refund(t, colleague, 30_000).Refused(t, "held for approval")
	refund(t, agent, 30_001).Refused(t, "held for approval")
	wantRefunded(t, store, 0)
	refund(t, agent, 30_000).OK(t)
	refund(t, agent, 1).Refused(t, "held for approval")

	// What was approved counts against the day, which nobody can approve.
	refund(t, agent, 30_000).Refused(t, "refunds a day", "$200.00 is left")
	wantRefunded(t, store, 30_000)
}

func TestAPauseStopsWritesOnEveryServer(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	keys := map[string]string{"one": newKey(t, home, "one", "support"), "two": newKey(t, home, "two", "support"), "token": store.Admin.Token}
	servers, refunded := []*kit.Server{home.Serve(t), home.Serve(t)}, 0
	wantPaused := func(paused string) {
		t.Helper()
		for _, server := range servers {
			for name, key := range keys {
				server.As(key).Call(t, "get_order", `{"id":10}`).OK(t)
				if reply := refund(t, server.As(key), 1); strings.Contains(paused, name) {
					reply.Refused(t, "paused")
				} else {
					reply.OK(t)
					refunded++
				}
			}
		}
		wantRefunded(t, store, refunded)
	}
	wantPaused("")
	manage(t, home, "keys", "pause", "one").Want(t, 0)
	wantPaused("one")
	manage(t, home, "keys", "pause", "--all").Want(t, 0)
	wantPaused("one two token")
	refund(t, home.Stdio(t), 1).Refused(t, "paused")
	manage(t, home, "keys", "resume").Want(t, 0)
	wantPaused("one")
	manage(t, home, "keys", "resume", "one").Want(t, 0)
	wantPaused("")
	manage(t, home, "keys", "pause", "nobody").Want(t, 1, "nobody")
}
