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

func batchOf(firstVariant, rows int) kit.JSON {
	each := make([]string, rows)
	for i := range each {
		each[i] = fmt.Sprintf(`{"variant_id":%d,"adjust":1}`, firstVariant+i)
	}
	return jsonf(`{"tool":%q,"dry_run":true,"rows":[%s]}`, restock, strings.Join(each, ","))
}

// One batch takes the room and two wait for it, so the fourth is refused.
func TestLargePlansTakeTurns(t *testing.T) {
	t.Parallel()
	const calls, rows, stalledFrom = 4, 6000, 900_000
	stalled := make(chan struct{})
	letGo := sync.OnceFunc(func() { close(stalled) })
	defer letGo()
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.URL.Path, fmt.Sprint("/", stalledFrom/1000)) {
				store.ServeHTTP(w, r)
				return
			}
			<-stalled
			w.WriteHeader(http.StatusUnauthorized)
		})
	}})
	server := store.Home(t).Serve(t, "--toolsets", "all")
	ended := make(chan answers, calls)
	for range calls {
		go func() { ended <- crowd(t, server.Client, 1, 1, "batch", always(batchOf(stalledFrom, rows))) }()
	}
	refused := kit.Await(t, "the refusal", ended)
	kit.Equal(t, "batches that ran", refused.count(t, "busy with other plans of many changes"), 0)

	server.Call(t, restock, `{"variant_id":1,"adjust":1}`).OK(t)
	server.Call(t, "batch", batchOf(1, 30)).OK(t).Want(t, `{"changes":30}`)

	letGo()
	for range calls - 1 {
		kit.Await(t, "a stalled batch", ended)
	}
	// The room is free again.
	server.Call(t, "batch", batchOf(1, 210)).OK(t).Want(t, `{"changes":210}`)
}
