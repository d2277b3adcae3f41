package release

import (
	"compress/gzip"
	"database/sql"
	"encoding/json"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// current is the release whose formats are today's.
const current = "v3"

var (
	beforeProfilesAndPlans = []string{"v0", "v1"}
	beforeSettling         = []string{"v0", "v1", "v2"}
	// Adjustments, footprints and notices came with batches.
	beforeBatches = beforeSettling
)

func TestStoredDataOpens(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/v*")
	if len(releases) == 0 {
		t.Fatalf("there are no fixtures: %v", err)
	}
	for _, release := range releases {
		name := filepath.Base(release)
		t.Run(name+" sqlite", func(t *testing.T) { wantSQLiteTrail(t, release) })
		t.Run(name+" postgres", func(t *testing.T) { wantPostgresTrail(t, release) })
		t.Run(name+" sandbox", func(t *testing.T) { wantStoredSandbox(t, release) })
	}
}

func wantSQLiteTrail(t *testing.T, release string) {
	t.Parallel()
	data := t.TempDir()
	kit.WriteFile(t, filepath.Join(data, "trail.db"), storedTrail(t, release, "sqlite/trail.db"))
	wantStoredTrail(t, release, "sqlite", "--data", data)
}

func wantPostgresTrail(t *testing.T, release string) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	execute(t, "pgx", url, storedTrail(t, release, "postgres/trail.sql"))
	wantStoredTrail(t, release, "postgres", "--db", url)
}

func execute(t *testing.T, driver, source, statements string) {
	t.Helper()
	db, err := sql.Open(driver, source)
	kit.Check(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), statements)
	kit.Check(t, err)
}

// storedTrail unpacks a trail that is large because it has batches.
func storedTrail(t *testing.T, release, name string) string {
	t.Helper()
	if slices.Contains(beforeBatches, filepath.Base(release)) {
		return readFile(t, release, name)
	}
	return readPacked(t, release, name+".gz")
}

func storedShop(t *testing.T, release string) string {
	t.Helper()
	return readPacked(t, release, "sandbox/shop.db.gz")
}

func readPacked(t *testing.T, path ...string) string {
	t.Helper()
	packed, err := gzip.NewReader(strings.NewReader(readFile(t, path...)))
	kit.Check(t, err)
	text, err := io.ReadAll(packed)
	kit.Check(t, err)
	return string(text)
}

func wantStoredSandbox(t *testing.T, release string) {
	t.Parallel()
	data := t.TempDir()
	kit.WriteFile(t, filepath.Join(data, "sandbox", "shop.db"), storedShop(t, release))
	// 1234 was refunded before.
	kit.NewHome(t, "--sandbox", "--data", data).Stdio(t).Call(t, "refund_order", `{"order_id":6,"amount_minor":1}`).
		OK(t).Want(t, `{"refunded":{"amount_minor":1235}}`)
}

func wantStoredTrail(t *testing.T, release, folder string, database ...string) {
	t.Helper()
	var stored manifest
	kit.Check(t, json.Unmarshal([]byte(readFile(t, release, folder, "manifest.json")), &stored))
	// The approval holds only for the order that its approver saw.
	store := storeOf(t, storedShop(t, release))
	tr := newTrail(t, store, release, database...)
	tr.key = stored.Key

	first := tr.home.Run(t, tr.args("keys", "list")...)
	first.Want(t, 0)
	kit.Equal(t, "migrated", strings.Contains(first.Stderr, "the trail was migrated"), filepath.Base(release) != current)
	export := readFile(t, release, folder, "export.jsonl")
	wantRows(t, tr.do(t, "audit", "export", "--kind", "all"), export)
	for _, outcome := range []string{"pending", "ok", "error", "unknown", "held", "dry_run", "replayed"} {
		kit.Contains(t, export, `"outcome":"`+outcome+`"`)
	}
	tr.do(t, "audit", "verify", "--head", stored.Head)
	kit.JSON(tr.do(t, "audit", "list", "--json", "--tool", "refund", "--caller", "key:agent", "--outcome", "ok")).Want(t, `{"meta":{"total":1}}`)
	wantStoredApprovals(t, tr)
	hasBatches := !slices.Contains(beforeBatches, filepath.Base(release))
	if hasBatches {
		wantStoredFootprint(t, tr)
	}

	// Calls need a store that runs, so the trail moves to this test's own.
	tr.storeURL = store.URL
	tr.call(t, "--rebind", "order", `{"id":6}`).Want(t, 0, "GC-000006")
	tr.call(t, "refund", keyedRefund).Want(t, 0, `"refunded_minor":6000`)
	tr.call(t, "refund", `{"id":6,"amount_minor":6001,"idempotency_key":"first"}`).Want(t, 1, "other arguments")
	tr.call(t, "refund", waitingRefund).Want(t, 1, "held")
	hasClues := !slices.Contains(beforeSettling, filepath.Base(release))
	if !hasClues {
		tr.call(t, "refund", unknownRefund).Want(t, 1, "unknown")
	}
	kit.JSON(tr.call(t, "refund", `{"id":6,"amount_minor":4001,"dry_run":true}`).Stdout).
		Want(t, `{"would":"hold","budgets":[{"name":"per_order","used":6000}]}`)
	kit.Equal(t, "writes to the store", store.Writes(), 0)
	tr.call(t, "refund", approvedRefund).Want(t, 0, `"refunded_minor":20000`)
	tr.call(t, "refund", approvedRefund).Want(t, 1, "held")
	kit.Equal(t, "writes after one approval", store.Writes(), 1)
	if hasClues {
		// The stored row says how to see that the refund was never made.
		tr.call(t, "refund", unknownRefund).Want(t, 0)
	}
	if writes := store.Writes(); !slices.Contains(beforeProfilesAndPlans, filepath.Base(release)) {
		wantStoredLimitAndPause(t, tr, stored)
		kit.Equal(t, "writes after one more within the limit", store.Writes(), writes+1)
		wantStoredPlan(t, tr.as(stored.PlannerKey), store)
		wantStoredUndo(t, tr, store, stored)
		if hasBatches {
			wantStoredAdjustment(t, tr.as(stored.RaisedKey))
			wantStoredBatches(t, tr, store, stored.Batches)
			wantStoredNotice(t, tr, stored.UntoldHold)
		}
		// Servers come last, since they prune what is old.
		wantStoredGrant(t, tr, stored.Grant)
	}
	tr.do(t, "audit", "verify", "--head", stored.Head)
}

func wantStoredApprovals(t *testing.T, tr *trail) {
	t.Helper()
	var refunds []string
	for _, approval := range kit.JSON(tr.do(t, "approvals", "list", "--all", "--json")).Get("approvals").Items() {
		if approval.Get("tool").Text() == "refund" {
			refunds = append(refunds, string(approval))
		}
	}
	kit.JSON("["+strings.Join(refunds, ",")+"]").
		Want(t, `[{"status":"waiting","arguments":`+waitingRefund+`},{"status":"approved","arguments":`+approvedRefund+`}]`)
}

func wantStoredLimitAndPause(t *testing.T, tr *trail, stored manifest) {
	t.Helper()
	paused := tr.as(stored.PausedKey)
	paused.call(t, "order", `{"id":6}`).Want(t, 0, "GC-000006")
	paused.call(t, "refund", `{"id":3,"amount_minor":1}`).Want(t, 1, "paused")

	// 7.00 of the profile's 10.00 were used before.
	capped := tr.as(stored.CappedKey)
	capped.call(t, "refund", `{"id":3,"amount_minor":301}`).Want(t, 1, "over the limit")
	capped.call(t, "refund", `{"id":3,"amount_minor":300}`).Want(t, 0)
}

// The stored shop has none of the trail's changes, so the effect that was made must not show in it.
func wantStoredPlan(t *testing.T, planner *trail, store *kit.Store) {
	t.Helper()
	writes := store.Writes()
	for range 2 {
		planner.call(t, "restock", stoppedRestock).Want(t, 0, `"on_hand":10`, `"price_minor":1320`)
	}
	kit.Equal(t, "writes of the plan", store.Writes()-writes, 1)
	store.Admin.Data(t, "/api/admin/products/3").Get("variants.0").Want(t, `{"stock_on_hand":3,"price":{"amount_minor":1320}}`)
}

func wantStoredUndo(t *testing.T, tr *trail, store *kit.Store, stored manifest) {
	t.Helper()
	// An undo restores only a price that is still as the change left it.
	store.Admin.Do(t, http.MethodPatch, "/api/admin/variants/2", `{"price_minor":2500}`, asJSON).Want(t, http.StatusOK)
	tr.do(t, "undo", stored.UndoableRow)
	store.Admin.Data(t, "/api/admin/products/2").Get("variants.0").Want(t, `{"price":{"amount_minor":2400}}`)
	tr.home.Run(t, tr.args("undo", stored.UndoneRow)...).Want(t, 1, "undone already")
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
		// That of a plan's call is no write itself, so only its effects are in doubt.
		expired := `"outcome":"unknown","reason":"deadline"`
		if kit.JSON(want[i]).Get("tool").Text() == "reprice" && kit.JSON(want[i]).Get("parent_id") == "" {
			expired = `"outcome":"partial","reason":"deadline"`
		}
		row := strings.Replace(want[i], `"outcome":"pending"`, expired, 1)
		kit.JSON(got[i]).Want(t, kit.JSON(row))
	}
}
