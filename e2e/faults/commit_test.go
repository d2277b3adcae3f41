//go:build unix

package faults

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestACommitLandsButItsReplyIsLost(t *testing.T) {
	t.Parallel()
	unsent, next := newWrite(), newWrite()
	unsent.tool, next.tool = cappedTool, cappedTool
	database, err := url.Parse(pgtest.Start(t).NewDatabase(t))
	kit.Check(t, err)
	database.Host = loseCommitReply(t, database.Host, unsent.marker)
	r := newRig(t)
	r.home.Flags = []string{"--store", r.store.URL, "--db", database.String()}
	r.addTool(t, cappedTool, fmt.Sprintf(budget, 1))
	server := r.serve(t)

	a := r.send(t.Context(), server, unsent)
	wantClaim(t, "a write whose row was not confirmed", a, unchanged)
	kit.Contains(t, a.text, "audit trail")
	eventually(t, "the row to be settled", func() bool { return server.Trail(t, "").Get("0.outcome").Text() != audit.Pending })
	rows := server.Trail(t, "")
	rows.Want(t, `[{"outcome":"error","reason":"trail_unavailable"}]`)
	kit.Contains(t, rows.Get("0.detail").Text(), "never sent")
	kit.Equal(t, "writes at the store", r.store.Writes(), 0)

	// The budget has room for one write only.
	wantClaim(t, "the next write", r.send(t.Context(), server, next), done)
	r.check(t, server)
}
