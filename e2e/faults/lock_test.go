//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

// The lookup makes a write take its variant for itself.
const guard = `lookups: {places: {service: inventory.by_location, input: {id: "args.units > 0 ? 1 : 2"}}}
guards: [{require: len(places) > 0, message: The variant is kept nowhere.}]
`

// passDeadlines spares a test the 90 s for which a row stays pending.
func (r *rig) passDeadlines(t *testing.T) {
	t.Helper()
	past := time.Now().Add(-time.Second)
	if r.postgres == "" {
		_, err := r.openTrail(t).ExecContext(t.Context(), "UPDATE mcp_audit SET deadline = ? WHERE outcome = 'pending'", past.UnixMicro())
		kit.Check(t, err)
		return
	}
	conn, err := pgx.Connect(t.Context(), r.postgres)
	kit.Check(t, err)
	defer conn.Close(t.Context())
	// Row security shows no row until a store is named.
	_, err = conn.Exec(t.Context(), "SET gocommerce.store_id = 'default'")
	kit.Check(t, err)
	_, err = conn.Exec(t.Context(), "UPDATE mcp_audit SET deadline = $1 WHERE outcome = 'pending'", past)
	kit.Check(t, err)
}

func TestALockOfAKilledProcessEndsWithItsDeadline(t *testing.T) {
	t.Parallel()
	const tool = "guarded_restock"
	r := newRig(t)
	r.addTool(t, tool, guard)
	server := r.serve(t)

	arrived := make(chan struct{})
	holder := r.inject(newWrite(), func(_ http.ResponseWriter, req *http.Request, _ http.Handler) {
		close(arrived)
		<-req.Context().Done()
	})
	holder.tool, holder.variant = tool, 1
	answers := r.sendAll(t, server, []write{holder})
	kit.Await(t, "the write", arrived)
	server.Kill(t)
	wantClaim(t, "the write of the killed process", answers()[0], lost)

	next := newWrite()
	call := r.home.Args("call", tool, fmt.Sprintf(`{"variant":1,"reason":%q,"units":%d}`, next.marker, next.units))
	r.home.Run(t, call...).Want(t, 1, "another write to the same record")
	kit.Equal(t, "writes while the record is held", r.store.Writes(), 1)

	r.passDeadlines(t)
	r.home.Run(t, call...).Want(t, 0)
	kit.Equal(t, "writes after the deadline", r.store.Writes(), 2)
	r.audit(t, "verify").Want(t, 0)
}
