package audit

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

var shop = db.Store{URL: "https://shop.example.com"}

// onEachDatabase runs a test with the options of a new, empty database.
func onEachDatabase(t *testing.T, test func(*testing.T, Settings)) {
	t.Helper()
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, Settings{Options: db.Options{Dir: t.TempDir(), Store: shop}}) })
	t.Run("postgres", func(t *testing.T) { test(t, Settings{Options: db.Options{URL: pgtest.NewDatabase(t), Store: shop}}) })
}

func mustOpen(t testing.TB, opts Settings) *Trail {
	t.Helper()
	trail, err := OpenWith(t.Context(), opts)
	must(t, err)
	t.Cleanup(func() { must(t, trail.Close()) })
	return trail
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newRow(tool string) *Row {
	return &Row{Tool: tool, Arguments: json.RawMessage(`{"order_id":1}`), Outcome: OK, CalledAt: time.Now(), Caller: "token", Transport: "http"}
}

func list(t testing.TB, trail *Trail, f Filter) Page {
	t.Helper()
	page, err := trail.List(t.Context(), f)
	must(t, err)
	return page
}

// alter changes the database behind the trail's back.
func alter(t testing.TB, trail *Trail, query string, args ...any) {
	t.Helper()
	must(t, trail.db.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.Exec(query, args...)
		return err
	}))
}

func withWriter(tx *db.Tx, row *Row, write func(*Writer, *Row)) error {
	newRows := 1
	if row.ID != 0 {
		newRows = 0
	}
	w := NewWriter(tx, newRows)
	if err := tx.Wait(); err != nil {
		return err
	}
	write(w, row)
	w.Flush()
	return nil
}

// open starts a write.
func open(ctx context.Context, trail *Trail, row *Row) error {
	return trail.db.Write(ctx, func(tx *db.Tx) error { return withWriter(tx, row, (*Writer).Begin) })
}

func complete(ctx context.Context, trail *Trail, row *Row) error {
	return trail.db.Write(ctx, func(tx *db.Tx) error { return withWriter(tx, row, (*Writer).Seal) })
}

// record adds a write that has its outcome.
func record(ctx context.Context, trail *Trail, row *Row) error {
	return trail.db.Write(ctx, func(tx *db.Tx) error { return withWriter(tx, row, (*Writer).Add) })
}
