//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

// The lookup makes a write take its variant for itself.
const guard = `lookups: {places: {service: inventory.by_location, input: {id: "args.units > 0 ? 1 : 2"}}}
guards: [{require: len(places) > 0, message: The variant is kept nowhere.}]
`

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
	holder.tool = tool
	answers := r.sendAll(t, server, []write{holder})
	kit.Await(t, "the write", arrived)
	server.Kill(t)
	wantClaim(t, "the write of the killed process", answers()[0], lost)

	next := newWrite()
	call := r.home.Args("call", tool, fmt.Sprintf(`{"reason":%q,"units":%d}`, next.marker, next.units))
	r.home.Run(t, call...).Want(t, 1, "another write to the same record")
	kit.Equal(t, "writes while the record is held", r.store.Writes(), 1)

	past := time.Now().Add(-time.Second).UnixMicro()
	_, err := r.openTrail(t).ExecContext(t.Context(), "UPDATE mcp_audit SET deadline = ? WHERE outcome = 'pending'", past)
	kit.Check(t, err)
	r.home.Run(t, call...).Want(t, 0)
	kit.Equal(t, "writes after the deadline", r.store.Writes(), 2)
	r.audit(t, "verify").Want(t, 0)
}
