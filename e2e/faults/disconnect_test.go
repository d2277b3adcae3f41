//go:build unix

package faults

import (
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestClientsDisconnect(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.serve(t)

	// These two leave while the store has the write, before and after it commits.
	for _, committed := range []bool{false, true} {
		ctx, leave := context.WithCancel(t.Context())
		gone := make(chan struct{})
		w := r.inject(newKeyedWrite(), func(w http.ResponseWriter, req *http.Request, store http.Handler) {
			wait := func() { leave(); <-gone }
			if !committed {
				wait()
			}
			reply := httptest.NewRecorder()
			store.ServeHTTP(reply, req)
			wait()
			_, _ = reply.Body.WriteTo(w)
		})
		wantClaim(t, "a client that left", r.send(ctx, server, w), lost)
		server.AwaitLog(t, "hung up")
		close(gone)
		wantClaim(t, "its retry", r.send(t.Context(), server, w), done)
	}

	var clients sync.WaitGroup
	for i := range uint64(writers) {
		random := rand.New(rand.NewPCG(*seed, i))
		clients.Go(func() {
			for range 15 {
				// From 0.1 to 400 ms, to span a write on a fast machine and on a slow one.
				ctx, cancel := context.WithTimeout(t.Context(), 100*time.Microsecond<<random.IntN(13))
				w := mixedWrite()
				if a := r.send(ctx, server, w); w.keyed && !a.settled() {
					r.send(t.Context(), server, w)
				}
				cancel()
			}
		})
	}
	clients.Wait()

	e := r.check(t, server)
	kit.Equal(t, "rows left in doubt", e.rows[audit.Pending]+e.rows[audit.Unknown], 0)
}
