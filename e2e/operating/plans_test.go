//go:build linux

package operating

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// batchOf numbers its rows from first.
func batchOf(tool, row string, first, rows int) kit.JSON {
	each := make([]string, rows)
	for i := range each {
		each[i] = fmt.Sprintf(row, first+i)
	}
	return jsonf(`{"tool":%q,"rows":[%s]}`, tool, strings.Join(each, ","))
}

func restocks(first, rows int) kit.JSON {
	return batchOf(restock, `{"variant_id":%d,"adjust":1}`, first, rows)
}

const (
	// Its three orders are each under the size of a huge reply, and together over it.
	gatherer = `{name: gather, description: d, rights: [orders.read], mutating: false, result: len(orders),
		lookups: {orders: {service: orders.get, for_each: '[8001, 8002, 8003]', input: {id: item}}}}`
	holding = "{kind: profile, name: holding, description: d, tools: [batch, update_order], limits: [{measure: changes, max: 100, per: 1h, over: approve}]}"

	stalledFrom = 900_000
)

// stallingStore has large orders, and keeps the reads of some variants waiting until it is let go.
func stallingStore(t *testing.T) (store *kit.Store, letGo func()) {
	t.Helper()
	stalled, order := make(chan struct{}), jsonf(`{"data":{"id":1,"notes":%q}}`, strings.Repeat("x", 500<<10))
	return kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case strings.HasPrefix(r.URL.Path, "/api/admin/orders/800"):
				_, _ = w.Write([]byte(order))
			case strings.Contains(r.URL.Path, fmt.Sprint("/", stalledFrom/1000)):
				<-stalled
				w.WriteHeader(http.StatusUnauthorized)
			default:
				store.ServeHTTP(w, r)
			}
		})
	}}), sync.OnceFunc(func() { close(stalled) })
}

func TestLargePlansTakeTurns(t *testing.T) {
	t.Parallel()
	// An approval has the number of its row, and making the key is the first.
	const busy, approval = "busy with other", "/api/admin/x/mcp/approvals/2/"
	store, letGo := stallingStore(t)
	defer letGo()
	home := ownFolder(t, store, gatherer, holding)
	server := home.Serve(t, "--toolsets", "all")
	agent, owner := server.As(newKey(t, home, "bot", "--profile", "holding")), server.As(store.SignIn(t, "owner"))
	notes := batchOf("update_order", `{"number":"GC-%06d","note":"Checked."}`, 1, 210)
	agent.Call(t, "batch", notes).Refused(t, "held for approval 2")
	review := func() kit.JSON { return owner.Do(t, http.MethodGet, approval+"review", "").Body }
	yes := jsonf(`{"seen":%s}`, review().Get("data.seen"))
	approve := func() kit.Response {
		return owner.Do(t, http.MethodPost, approval+"approve", yes, "Content-Type: application/json")
	}

	// One batch takes the room and two wait for it, so any further large plan is refused.
	const calls = 4
	ended := make(chan answers, calls)
	for range calls {
		go func() { ended <- crowd(t, server.Client, 1, 1, "batch", always(restocks(stalledFrom, 6000))) }()
	}
	kit.Equal(t, "batches that ran", kit.Await(t, "the refusal", ended).count(t, busy), 0)
	server.Call(t, "gather", "").Refused(t, busy, "nothing was changed")
	kit.Contains(t, string(review()), busy)
	approve().Want(t, http.StatusServiceUnavailable, busy)

	server.Call(t, restock, `{"variant_id":101,"adjust":1}`).OK(t)
	server.Call(t, "batch", restocks(10, 30)).OK(t).Want(t, `{"changes":30}`)

	letGo()
	for range calls - 1 {
		kit.Await(t, "a stalled batch", ended)
	}
	server.Call(t, "gather", "").OK(t)
	approve().Want(t, http.StatusOK)
	agent.Call(t, "batch", notes).OK(t).Want(t, `{"changes":210}`)
}
