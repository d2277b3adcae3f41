package audit

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

// BenchmarkFirstPage lists a million rows that are unkind to filters: two
// callers who share no tool, and 20,000 errors that all come from one tool.
func BenchmarkFirstPage(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) { firstPages(b, Settings{Options: db.Options{Dir: b.TempDir(), Store: shop}}) })
	b.Run("postgres", func(b *testing.B) {
		firstPages(b, Settings{Options: db.Options{URL: pgtest.NewDatabase(b), Store: shop}})
	})
}

func firstPages(b *testing.B, opts Settings) {
	trail := mustOpen(b, opts)
	store, err := trail.db.StoreOf(b.Context())
	must(b, err)
	// In batches, since a write has a deadline.
	for batch := range 100 {
		alter(b, trail, `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 9999)
			INSERT INTO mcp_audit (store_id, kind, tool, caller, outcome, called_at, arguments)
			SELECT ?, 'read', 'tool' || (i % 4), 'key:' || (i % 2), CASE WHEN i % 100 < 8 AND i % 4 = 0 THEN 'error' ELSE 'ok' END, ?, '{"id":42}' FROM n`,
			store, time.Now().Add(time.Duration(batch-100)*time.Minute))
	}
	if opts.URL != "" {
		// As autovacuum would have by now.
		pool, err := sql.Open("pgx", opts.URL)
		must(b, err)
		_, err = pool.ExecContext(b.Context(), "VACUUM ANALYZE mcp_audit")
		must(b, errors.Join(err, pool.Close()))
	}
	for _, c := range []struct {
		Filter
		rows int
	}{
		{Filter{}, 50},
		{Filter{Tool: "tool1", Caller: "key:1", Outcome: OK}, 50},
		{Filter{Tool: "tool0", Outcome: Error}, 50},
		{Filter{Tool: "tool1", Caller: "key:0"}, 0},
		{Filter{Tool: "tool1", Caller: "key:0", Outcome: OK}, 0},
		{Filter{Tool: "tool1", Outcome: Error}, 0},
		{Filter{Caller: "key:1", Outcome: Error}, 0},
	} {
		c.Reads = true
		b.Run(fmt.Sprintf("tool=%s,caller=%s,outcome=%s", c.Tool, c.Caller, c.Outcome), func(b *testing.B) {
			for b.Loop() {
				if got := len(list(b, trail, c.Filter).Rows); got != c.rows {
					b.Fatalf("%d rows, want %d", got, c.rows)
				}
			}
		})
	}
}
