package audit

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Verify is linear if a batch costs the same wherever it is, however long the chain.
func TestABatchOfVerifyTouchesOnlyItsOwnRows(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		const long = 40_000
		trail := mustOpen(t, opts)
		store, err := trail.db.StoreOf(t.Context())
		must(t, err)
		grow := func(from, to int) {
			for ; from < to; from += 2 * batchSize {
				alter(t, trail, `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
					INSERT INTO mcp_audit (store_id, kind, tool, caller, outcome, called_at, arguments, chain_seq)
					SELECT ?, 'write', 'refund', 'token', 'ok', ?, '{}', i + ? FROM n`, 2*batchSize, store, time.Now(), from)
			}
		}
		pages := func(after int) int {
			args := []any{store, max(1, after), after, after, batchSize}
			if opts.URL != "" {
				return postgresPages(t, trail, args)
			}
			return sqlitePages(t, opts.Dir, args)
		}
		grow(0, 2*batchSize)
		short := pages(0)
		grow(2*batchSize, long)
		for _, after := range []int{0, long / 2, long - batchSize} {
			if got := pages(after); got == 0 || got > 2*short {
				t.Errorf("the batch after row %d of %d touches %d pages, and the first of a short chain %d", after, long, got, short)
			}
		}
	})
}

func postgresPages(t *testing.T, trail *Trail, args []any) int {
	var explained []struct {
		Plan struct {
			Hit  int `json:"Shared Hit Blocks"`
			Read int `json:"Shared Read Blocks"`
		}
	}
	// As autovacuum would have.
	alter(t, trail, "ANALYZE mcp_audit")
	must(t, trail.db.Read(t.Context(), func(tx *db.Tx) error {
		text, err := db.All(tx, db.ScanOne[string], "EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) "+nextLinks, args...)
		must(t, err)
		return json.Unmarshal([]byte(text[0]), &explained)
	}))
	return explained[0].Plan.Hit + explained[0].Plan.Read
}

// sqlitePages counts what a new connection, whose cache is empty, has to fetch.
func sqlitePages(t *testing.T, dir string, args []any) (pages int) {
	pool, err := sql.Open("sqlite", filepath.Join(dir, db.FileName))
	must(t, err)
	defer pool.Close()
	conn, err := pool.Conn(t.Context())
	must(t, err)
	defer conn.Close()
	rows, err := conn.QueryContext(t.Context(), nextLinks, args...)
	must(t, err)
	found := 0
	for rows.Next() {
		found++
	}
	if must(t, rows.Err()); found != batchSize {
		t.Fatalf("the batch has %d rows, want %d", found, batchSize)
	}
	must(t, conn.Raw(func(driver any) (err error) {
		pages, _, err = driver.(sqlite.DBStatus).Status(sqlite.DBStatusCacheMiss, false)
		return err
	}))
	return pages
}
