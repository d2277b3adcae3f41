package audit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

func TestAWriteIsPendingUntilCompleted(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail, row := mustOpen(t, opts), newRow("refund_order")
		gone, cancel := context.WithCancel(t.Context())
		cancel()
		must(t, open(gone, trail, row))
		other := mustOpen(t, opts)
		if rows := list(t, other, Filter{}).Rows; len(rows) != 1 || rows[0].Outcome != Pending {
			t.Fatalf("another process sees %+v, want one pending row", rows)
		}
		row.Outcome, row.Detail, row.Reason, row.DurationMS = Error, "no\x00 \xff", "conflict", 12
		must(t, complete(gone, trail, row))
		got := list(t, other, Filter{}).Rows[0]
		if got.Outcome != Error || got.Detail != "no\\0 \uFFFD" || got.Reason != "conflict" || got.DurationMS != 12 || !got.CalledAt.Equal(row.CalledAt) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestOnlyOverdueRowsBecomeUnknown(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail, running, abandoned := mustOpen(t, opts), newRow("running"), newRow("abandoned")
		must(t, open(t.Context(), trail, running))
		must(t, open(t.Context(), trail, abandoned))
		alter(t, trail, "UPDATE mcp_audit SET deadline = ? WHERE id = ?", time.Now().Add(-time.Second), abandoned.ID)
		if rows := list(t, mustOpen(t, opts), Filter{}).Rows; rows[0].Outcome != Unknown || rows[1].Outcome != Pending {
			t.Errorf("got %+v", rows)
		}
	})
}

func TestFilters(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail := mustOpen(t, opts)
		for i, tool := range []string{"a", "b", "r", "a", "r"} {
			row := newRow(tool)
			row.CalledAt, row.Caller, row.Client = time.Date(2026, 1, 1+i, 0, 0, 0, 0, time.UTC), fmt.Sprint("user:", i%2), fmt.Sprint(i)
			if i == 3 {
				row.Outcome = Error
			}
			if tool == "r" {
				trail.RecordRead(t.Context(), *row)
			} else {
				must(t, record(t.Context(), trail, row))
			}
		}
		for query, want := range map[string]string{
			"": "310 of 3", "kind=read": "42 of 2", "kind=all": "43210 of 5", "tool=a": "30 of 2", "outcome=error": "3 of 1",
			"kind=all&caller=user:0": "420 of 3", "kind=all&from=2026-01-02&to=2026-01-04": "21 of 2",
			"from=2026-01-02T01:00:00%2B01:00": "31 of 2", "kind=all&limit=2&page=2&offset=1": "21 of 5",
			"kind=all&tool=a&caller=user:1&outcome=error": "3 of 1", "limit=2&offset=2": "0 of 3", "tool=a'%00--": " of 0",
		} {
			values, _ := url.ParseQuery(query)
			f, err := ParseFilter(values)
			must(t, err)
			page, got := list(t, trail, f), ""
			for _, row := range page.Rows {
				got += row.Client
			}
			if got = fmt.Sprint(got, " of ", page.Meta.Total); got != want || page.Rows == nil {
				t.Errorf("?%s gave %q, want %q", query, got, want)
			}
		}
	})
}

func TestBadFilters(t *testing.T) {
	for _, query := range []string{"limit=0", "limit=201", "offset=-1", "page=0", "page=x", "kind=x", "outcome=fine", "from=01/02/2026"} {
		values, _ := url.ParseQuery(query)
		name, _, _ := strings.Cut(query, "=")
		if _, err := ParseFilter(values); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("?%s: %v", query, err)
		}
	}
}

func TestProcessesStartAndWriteTogether(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				trail, err := OpenWith(t.Context(), opts)
				if err != nil {
					t.Error(err)
					return
				}
				var calls sync.WaitGroup
				for range 10 {
					calls.Go(func() {
						row := newRow("w")
						err := open(t.Context(), trail, row)
						row.Outcome = OK
						if err = errors.Join(err, complete(t.Context(), trail, row)); err != nil {
							t.Error(err)
						}
						trail.RecordRead(t.Context(), *newRow("r"))
					})
				}
				calls.Wait()
				if err := trail.Close(); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if total := list(t, mustOpen(t, opts), Filter{Reads: true, Outcome: OK}).Meta.Total; total != 80 {
			t.Errorf("%d rows, want 80", total)
		}
	})
}

func TestAFailedWriteSparesItsGroup(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail, broken := mustOpen(t, opts), errors.New("broken")
		var wg sync.WaitGroup
		for i := range 40 {
			wg.Go(func() {
				var want error
				if i%2 == 1 {
					want = broken
				}
				err := trail.db.Write(t.Context(), func(tx *db.Tx) error {
					return errors.Join(withWriter(tx, newRow("w"), (*Writer).Add), want)
				})
				if !errors.Is(err, want) {
					t.Errorf("got %v, want %v", err, want)
				}
			})
		}
		wg.Wait()
		if total := list(t, trail, Filter{}).Meta.Total; total != 20 {
			t.Errorf("%d rows, want 20", total)
		}
	})
}

func TestATrailBelongsToOneStore(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		must(t, record(t.Context(), mustOpen(t, opts), newRow("w")))
		refused := func(store db.Store, rebind bool, want string) {
			t.Helper()
			other := opts
			other.Store, other.Rebind = store, rebind
			if _, err := OpenWith(t.Context(), other); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: %v, want %q", store, err, want)
			}
		}
		moved := db.Store{URL: "https://new.example.com", ID: "store_1"}
		refused(moved, false, "--rebind")
		refused(db.Store{URL: shop.URL, ID: "store_1"}, false, "--rebind")
		refused(db.Store{ID: "sandbox"}, true, "cannot serve")
		opts.Store, opts.Rebind = moved, true
		if total := list(t, mustOpen(t, opts), Filter{}).Meta.Total; total != 1 {
			t.Errorf("%d rows after the move, want 1", total)
		}
		refused(shop, false, moved.URL)
	})
}

func TestANewerDatabaseIsRefused(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		alter(t, mustOpen(t, opts), "INSERT INTO mcp_migrations (id) VALUES ('9999_future')")
		if _, err := OpenWith(t.Context(), opts); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("got %v", err)
		}
	})
}

func TestCountingStopsFarPastThePage(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail := mustOpen(t, opts)
		must(t, record(t.Context(), trail, newRow("w")))
		alter(t, trail, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10010)
			INSERT INTO mcp_audit (store_id, tool, outcome, called_at, kind) SELECT store_id, tool, outcome, called_at, 'read' FROM mcp_audit, n`)
		if meta := list(t, trail, Filter{Reads: true}).Meta; meta.Total != countAhead || !meta.TotalIsMinimum {
			t.Errorf("first page: %+v", meta)
		}
		if meta := list(t, trail, Filter{Reads: true, Offset: 50}).Meta; meta.Total != 10011 || meta.TotalIsMinimum {
			t.Errorf("second page: %+v", meta)
		}
	})
}

func TestAnOutcomeIsRetriedUntilTheRowsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		trail := mustOpen(t, Settings{})
		for name, c := range map[string]struct {
			busyFor time.Duration
			want    Outcome
		}{"brief": {time.Second, OK}, "long": {PendingFor - 5*time.Second, OK}, "endless": {time.Hour, Unknown}} {
			row := newRow(name)
			must(t, open(t.Context(), trail, row))
			free := time.Now().Add(c.busyFor)
			trail.Finish(*row, func() error {
				if time.Now().Before(free) {
					return errors.New("database is locked")
				}
				row.Outcome = OK
				return complete(t.Context(), trail, row)
			})
			time.Sleep(2 * PendingFor)
			if got := list(t, trail, Filter{Tool: name}).Rows[0].Outcome; got != c.want {
				t.Errorf("after a %s outage the row is %s, want %s", name, got, c.want)
			}
		}
	})
}
