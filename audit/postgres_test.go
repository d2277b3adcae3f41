package audit

import (
	"context"
	"database/sql"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

// enginesTable is the table as GoCommerce's own module first made it, with rows.
const enginesTable = `
CREATE TABLE mcp_audit (id bigserial PRIMARY KEY, tool text NOT NULL, arguments jsonb NOT NULL DEFAULT '{}',
	outcome text NOT NULL, detail text, called_at timestamptz NOT NULL DEFAULT now());
CREATE INDEX mcp_audit_called_idx ON mcp_audit (called_at DESC);
INSERT INTO mcp_audit (tool, arguments, outcome, detail, called_at) VALUES
	('mark_order_paid', '{"order_id": 9007199254740993}', 'ok', NULL, '2026-03-01 10:00:00.123456Z'),
	('cancel_order', 'null', 'error', 'conflict: déjà expédiée', '2026-02-01Z');`

// enginesScoping is what the engine's second migration does to it, with a second store's row.
const enginesScoping = `
CREATE TABLE stores (id text PRIMARY KEY);
INSERT INTO stores VALUES ('store_a'), ('store_b');
ALTER TABLE mcp_audit ADD store_id text NOT NULL DEFAULT 'store_a' REFERENCES stores ON DELETE CASCADE;
INSERT INTO mcp_audit (tool, outcome, store_id) VALUES ('refund_order', 'ok', 'store_b');
ALTER TABLE mcp_audit ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY store_scope ON mcp_audit USING (store_id = current_setting('gocommerce.store_id', true));`

func newPostgresWith(t *testing.T, statements string) (*sql.DB, string) {
	t.Helper()
	url := pgtest.NewDatabase(t)
	pool, err := sql.Open("pgx", url)
	must(t, err)
	t.Cleanup(func() { must(t, pool.Close()) })
	_, err = pool.ExecContext(t.Context(), statements)
	must(t, err)
	return pool, url
}

func TestTheEnginesTableIsAdoptedWhole(t *testing.T) {
	for name, c := range map[string]struct{ sql, storeID string }{
		"before stores": {enginesTable, ""},
		"per store":     {enginesTable + enginesScoping, "store_a"},
	} {
		t.Run(name, func(t *testing.T) {
			_, url := newPostgresWith(t, c.sql)
			trail := mustOpen(t, Settings{Options: db.Options{URL: url, Store: db.Store{URL: shop.URL, ID: c.storeID}}})
			must(t, record(t.Context(), trail, newRow("new")))
			rows := list(t, trail, Filter{}).Rows
			if len(rows) != 3 || rows[0].Tool != "new" || rows[1].ID != 2 || rows[1].Detail != "conflict: déjà expédiée" || rows[1].Outcome != Error {
				t.Fatalf("got %+v", rows)
			}
			if r := rows[2]; string(r.Arguments) != `{"order_id": 9007199254740993}` || r.CalledAt.Format(time.RFC3339Nano) != "2026-03-01T10:00:00.123456Z" {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestAPerStoreTableNeedsAStoreID(t *testing.T) {
	_, url := newPostgresWith(t, enginesTable+enginesScoping)
	if _, err := OpenWith(t.Context(), Settings{Options: db.Options{URL: url, Store: shop}}); err == nil || !strings.Contains(err.Error(), "--store-id") {
		t.Errorf("got %v", err)
	}
}

func TestRowSecurityHoldsWithoutOurFilters(t *testing.T) {
	pool, url := newPostgresWith(t, "SELECT")
	a := mustOpen(t, Settings{Options: db.Options{URL: url, Store: db.Store{URL: shop.URL, ID: "store_a"}}})
	b := mustOpen(t, Settings{Options: db.Options{URL: url, Store: db.Store{URL: shop.URL, ID: "store_b"}}})
	must(t, record(t.Context(), a, newRow("a")))
	var unbound, other int64
	must(t, pool.QueryRowContext(t.Context(), "SELECT count(*) FROM mcp_audit").Scan(&unbound))
	must(t, b.db.Read(t.Context(), func(tx *db.Tx) (err error) {
		other, err = tx.Number("SELECT count(*) FROM mcp_audit")
		return err
	}))
	if own := list(t, a, Filter{}).Meta.Total; own != 1 || unbound != 0 || other != 0 {
		t.Errorf("the store sees %d rows, no store %d, another store %d", own, unbound, other)
	}
}

type storeKey struct{}

func TestInsideAnAppBackgroundWorkRunsPerStore(t *testing.T) {
	schema := enginesTable + enginesScoping
	for _, m := range db.PostgresMigrations()[2:] {
		schema += m.SQL
	}
	pool, _ := newPostgresWith(t, schema)
	app := &db.App{
		DB:        pool,
		StoreFrom: func(ctx context.Context) (string, bool) { id, ok := ctx.Value(storeKey{}).(string); return id, ok },
		WithStore: func(ctx context.Context, id string) context.Context { return context.WithValue(ctx, storeKey{}, id) },
	}
	trail := mustOpen(t, Settings{Options: db.Options{App: app}})
	if err := open(t.Context(), trail, newRow("unbound")); err == nil {
		t.Error("a write for no store was recorded")
	}
	stores := []string{"store_a", "store_b"}
	for _, id := range stores {
		ctx := app.WithStore(t.Context(), id)
		trail.RecordRead(ctx, *newRow(id))
		must(t, open(ctx, trail, newRow(id)))
		must(t, trail.db.Write(ctx, func(tx *db.Tx) error {
			_, err := tx.Exec("UPDATE mcp_audit SET deadline = now() - interval '1 hour' WHERE outcome = 'pending'")
			return err
		}))
	}
	trail.flush(t.Context())
	trail.upkeep(t.Context())
	for _, id := range stores {
		must(t, trail.db.Read(app.WithStore(t.Context(), id), func(tx *db.Tx) error {
			got, err := db.All(tx, db.ScanOne[string], "SELECT tool || ' ' || outcome FROM mcp_audit WHERE caller = 'token' ORDER BY kind")
			if want := id + " ok," + id + " unknown"; strings.Join(got, ",") != want {
				t.Errorf("got %q, want %q", got, want)
			}
			return err
		}))
	}
}

func TestADatabasePasswordIsNotRepeated(t *testing.T) {
	_, err := OpenWith(t.Context(), Settings{Options: db.Options{URL: "postgres://u:hunter2@127.0.0.1:port/db"}})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
