package release

import (
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

func TestTheSQLiteTrailOfV1Opens(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	kit.WriteFile(t, filepath.Join(data, "trail.db"), readFile(t, fixtures, "sqlite/trail.db"))
	wantStoredTrail(t, "sqlite", "--data", data)
}

func TestThePostgreSQLTrailOfV1Opens(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	db, err := sql.Open("pgx", url)
	kit.Check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), readFile(t, fixtures, "postgres/trail.sql"))
	kit.Check(t, err)
	wantStoredTrail(t, "postgres", "--db", url)
}

func TestTheSandboxOfV1Opens(t *testing.T) {
	t.Parallel()
	packed, err := gzip.NewReader(strings.NewReader(readFile(t, fixtures, "sandbox/shop.db.gz")))
	kit.Check(t, err)
	shop, err := io.ReadAll(packed)
	kit.Check(t, err)
	data := t.TempDir()
	kit.WriteFile(t, filepath.Join(data, "sandbox", "shop.db"), string(shop))
	// 1234 was refunded before.
	kit.NewHome(t, "--sandbox", "--data", data).Stdio(t).Call(t, "refund_order", `{"order_id":6,"amount_minor":1}`).
		OK(t).Want(t, `{"refunded":{"amount_minor":1235}}`)
}

func wantStoredTrail(t *testing.T, folder string, database ...string) {
	t.Helper()
	var stored manifest
	kit.Check(t, json.Unmarshal([]byte(readFile(t, fixtures, folder, "manifest.json")), &stored))
	store := kit.NewStore(t, kit.StoreConfig{})
	tr := newTrail(t, store, database...)
	tr.key = stored.Key

	wantRows(t, tr.do(t, "audit", "export", "--kind", "all"), readFile(t, fixtures, folder, "export.jsonl"))
	tr.do(t, "audit", "verify", "--head", stored.Head)
	kit.JSON(tr.do(t, "approvals", "list", "--all", "--json")).Get("approvals").
		Want(t, `[{"status":"waiting","arguments":`+waitingRefund+`},{"status":"approved","arguments":`+approvedRefund+`}]`)

	// Calls need a store that runs, so the trail moves to this test's own.
	tr.storeURL = store.URL
	tr.call(t, "--rebind", "order", `{"id":6}`).Want(t, 0, "GC-000006")
	tr.call(t, "refund", keyedRefund).Want(t, 0, `"refunded_minor":6000`)
	tr.call(t, "refund", waitingRefund).Want(t, 1, "held")
	tr.call(t, "refund", unknownRefund).Want(t, 1, "unknown")
	kit.JSON(tr.call(t, "refund", `{"id":6,"amount_minor":4001,"dry_run":true}`).Stdout).
		Want(t, `{"would":"hold","budgets":[{"name":"per_order","used":6000}]}`)
	kit.Equal(t, "writes to the store", store.Writes(), 0)
	tr.call(t, "refund", approvedRefund).Want(t, 0, `"refunded_minor":20000`)
	tr.do(t, "audit", "verify", "--head", stored.Head)
}

// wantRows lets a later release add fields to a row, but change none.
func wantRows(t *testing.T, export, stored string) {
	t.Helper()
	got, want := slices.Collect(strings.Lines(export)), slices.Collect(strings.Lines(stored))
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d:\n%s", len(got), len(want), export)
	}
	for i := range want {
		// The row that a crash left pending is long past its deadline.
		row := strings.Replace(want[i], `"outcome":"pending"`, `"outcome":"unknown","reason":"deadline"`, 1)
		kit.JSON(got[i]).Want(t, kit.JSON(row))
	}
	for _, outcome := range []string{"pending", "ok", "error", "unknown", "held", "dry_run", "replayed"} {
		kit.Contains(t, stored, `"outcome":"`+outcome+`"`)
	}
}
