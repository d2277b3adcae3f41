package ledger

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

var databases = map[string]func(testing.TB) db.Options{
	"sqlite":   func(t testing.TB) db.Options { return db.Options{Dir: t.TempDir()} },
	"postgres": func(t testing.TB) db.Options { return db.Options{URL: pgtest.NewDatabase(t)} },
}

func openLedger(t testing.TB, opts db.Options) *Ledger {
	t.Helper()
	opts.Store = db.Store{URL: "https://shop.example"}
	rows, err := audit.OpenWith(t.Context(), audit.Settings{Options: opts})
	must(t, err)
	t.Cleanup(func() { must(t, rows.Close()) })
	return New(rows)
}

var priceReversal = plan.Reversal{
	Service: "variants.update", Input: map[string]any{"id": 1, "product_id": 1},
	Restores: map[string]any{"price_minor": 10000}, Left: map[string]any{"price_minor": 10100},
}

// addChanges adds one change to each of count variants, from the first on.
func addChanges(t testing.TB, l *Ledger, first, count int, reversal plan.Reversal) {
	t.Helper()
	must(t, l.db.Write(t.Context(), func(tx *db.Tx) error {
		last, err := tx.Number("SELECT coalesce(max(id), 0) FROM mcp_audit")
		if err != nil {
			return err
		}
		_, err = tx.Exec(fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT %d UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO mcp_audit (store_id, kind, tool, caller, outcome, called_at, arguments, record, summary)
			SELECT ?, 'write', 'reprice', 'key:a', 'ok', ?, '{}', 'variant ' || i, ? FROM n`, first, first+count-1),
			tx.Store, time.Now(), fmt.Sprintf("%500s", "as long as a real row"))
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT INTO mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at)
			SELECT id, store_id, 1, 1, 0, summary, ?, 0, called_at FROM mcp_audit WHERE id > ?`, encodeReversal(&reversal), last)
		return err
	}))
}

func TestLaterChangesAreFoundOnEveryPage(t *testing.T) {
	for name, options := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := openLedger(t, options(t))
			// A variant's number is its row. The first page ends with row last.
			const after, last = 1, 1 + rowsInARead
			addChanges(t, l, 1, last+1, priceReversal)
			mirroring := priceReversal
			mirroring.Mirrored = map[string]string{variant(2): "collections"}
			addChanges(t, l, last+2, 1, mirroring)

			want := map[string][]int64{variant(2): {2, last + 2}, variant(last): {last}, variant(last + 1): {last + 1}}
			changes, err := l.ChangesAfter(t.Context(), after, map[string]bool{variant(1): true, variant(2): true, variant(last): true, variant(last + 1): true}, nil)
			must(t, err)
			got := map[string][]int64{}
			for record, standing := range changes {
				for _, change := range standing {
					got[record] = append(got[record], change.Row)
				}
			}
			if !maps.EqualFunc(got, want, slices.Equal) {
				t.Errorf("got the rows %v, want %v", got, want)
			}
		})
	}
}

func variant(number int) string { return fmt.Sprint("variant ", number) }

// BenchmarkChangesAfter looks for one record among a million later changes, as the undo of an old change does.
func BenchmarkChangesAfter(b *testing.B) {
	for name, options := range databases {
		b.Run(name, func(b *testing.B) {
			opts := options(b)
			l := openLedger(b, opts)
			for batch := range 100 {
				addChanges(b, l, batch*10_000, 10_000, priceReversal)
			}
			if opts.URL != "" {
				// As autovacuum would have by now.
				must(b, l.db.Write(b.Context(), func(tx *db.Tx) error {
					_, err := tx.Exec("ANALYZE mcp_audit, mcp_changes")
					return err
				}))
			}
			for b.Loop() {
				changes, err := l.ChangesAfter(b.Context(), 0, map[string]bool{variant(777_777): true}, nil)
				if must(b, err); len(changes[variant(777_777)]) != 1 {
					b.Fatalf("got %v", changes)
				}
			}
		})
	}
}
