//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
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
