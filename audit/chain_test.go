package audit

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// chained returns a trail of five writes, of which the second was settled by a sixth.
func chained(t *testing.T, opts Settings) (trail *Trail, head string) {
	t.Helper()
	trail = mustOpen(t, opts)
	for i := range 5 {
		row := newRow("refund")
		// PostgreSQL rewrites all of these.
		row.Arguments = json.RawMessage(`{"zz":1e-7,"a":[9007199254740993,"\u00e9\u2028",null,true],"b":{"y":0.10,"x":1}}`)
		must(t, open(t.Context(), trail, row))
		row.Outcome, row.Detail = map[bool]Outcome{true: Unknown, false: OK}[i == 1], strings.Repeat("é", 1500)
		must(t, complete(t.Context(), trail, row))
	}
	alter(t, trail, "UPDATE mcp_audit SET outcome = 'ok', resolved_by = 'cli:ann' WHERE id = 2")
	must(t, trail.db.Write(t.Context(), func(tx *db.Tx) error {
		_, err := AddAct(tx, Actor{"cli:ann", "cli"}, ActResolve, map[string]any{"id": 2, "outcome": OK})
		return err
	}))
	report, err := trail.Inspect(t.Context(), "")
	if err != nil || report.Fault != "" || report.Rows != 6 {
		t.Fatalf("an untouched trail gives %+v, %v", report, err)
	}
	return trail, report.Head
}

func TestVerifyNamesTheRowThatWasTouched(t *testing.T) {
	cases := map[string]string{
		"DELETE FROM mcp_audit WHERE id = 3":                                                   "row 3 was removed",
		"DELETE FROM mcp_audit WHERE id = 1":                                                   "row 1 was removed",
		"DELETE FROM mcp_audit WHERE id IN (3, 4)":                                             "2 rows were removed",
		"UPDATE mcp_audit SET kind = 'read' WHERE id = 3":                                      "row 3 was removed",
		"UPDATE mcp_audit SET outcome = 'error' WHERE id = 2":                                  "row 2 was altered",
		"UPDATE mcp_audit SET resolved_by = 'cli:bob' WHERE id = 2":                            "row 2 was altered",
		"UPDATE mcp_audit SET outcome = 'unknown', resolved_by = '' WHERE id = 2":              "row 2 was altered",
		"UPDATE mcp_audit SET caller = 'user:9' WHERE id = 6":                                  "row 6 was altered",
		"UPDATE mcp_audit SET chain_seq = 0 WHERE id = 6":                                      "was altered",
		"UPDATE mcp_audit SET called_at = (SELECT min(called_at) FROM mcp_audit) WHERE id = 4": "row 4 was altered",
		`INSERT INTO mcp_audit (store_id, tool, outcome, called_at, caller)
			SELECT store_id, tool, 'ok', called_at, 'user:9' FROM mcp_audit WHERE id = 1`: "was added",
	}
	for _, change := range strings.Split("tool = 'x'|arguments = '{}'|outcome = 'error'|detail = NULL|caller = 'x'|transport = 'x'|client = 'x'|reason = 'x'|"+
		"duration_ms = 7|deadline = called_at|approval_id = 1|approved_by = 'x'|resolved_by = 'x'|idempotency_key = 'x'|call_hash = 'x'|"+
		"records = '\norder 6\tGC-6'|parts = '{\"said\":\"x\"}'|request_hash = 'x'|subject = 'x'|answer = 'x'|chain_prev = 1|chain_hash = 'x'|"+
		"form = 1|summary = 'x'|record = 'x'|profile = 'x'|parent_id = 1|undoes = 1", "|") {
		cases["UPDATE mcp_audit SET "+change+" WHERE id = 4"] = "row 4 was altered"
	}
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail, _ := chained(t, opts)
		alter(t, trail, "CREATE TABLE intact AS SELECT * FROM mcp_audit")
		for change, want := range cases {
			alter(t, trail, change)
			if report, err := trail.Inspect(t.Context(), ""); err != nil || !strings.Contains(report.Fault, want) {
				t.Errorf("%s: %+v, %v; want %q", change, report, err, want)
			}
			alter(t, trail, "DELETE FROM mcp_audit")
			alter(t, trail, "INSERT INTO mcp_audit SELECT * FROM intact")
		}
	})
}

func TestOnlyAHeadShowsThatTheNewestRowsWent(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		trail, earlier := chained(t, opts)
		must(t, record(t.Context(), trail, newRow("later")))
		fault := func(head string) string {
			report, err := trail.Inspect(t.Context(), head)
			must(t, err)
			return report.Fault
		}
		latest := list(t, trail, Filter{}).Rows[0].ChainHash
		alter(t, trail, "DELETE FROM mcp_audit WHERE tool = 'later'")
		must(t, record(t.Context(), trail, newRow("cover")))
		if fault("") != "" || fault(earlier) != "" || !strings.Contains(fault(latest), "not in the chain") {
			t.Errorf("no head: %q; earlier: %q; latest: %q", fault(""), fault(earlier), fault(latest))
		}
	})
}

// Rows already stored were hashed this way, so the value must never change.
func TestTheHashIsStable(t *testing.T) {
	row := Row{ID: 7, Tool: "refund_order", Arguments: []byte(`{"b":[1.5,null],"a":"é"}`), Outcome: OK, Caller: "user:1", CalledAt: time.Unix(1_800_000_000, 0), chainSeq: 2, form: 1}
	if got, want := row.digest("previous"), "839f4b1cdae23f24cca9d7b51458876ca61649bd0feaf2f5e1cd886321b4c7ab"; got != want {
		t.Errorf("form 1: got %s, want %s", got, want)
	}
	row.form, row.Summary, row.Record, row.Profile, row.ParentID, row.Undoes = 2, "Refund $1.00 of order 6", "order 6", "support", 5, 3
	if got, want := row.digest("previous"), "ce5e1c12cb844b7c92ce300d5097486123e7a3d338620ef72995fc42fabd8f11"; got != want {
		t.Errorf("form 2: got %s, want %s", got, want)
	}
	row.form, row.Records, row.Values.Said = 3, []Record{{"order 6", "GC-000006"}}, "no"
	if got, want := row.digest("previous"), "26032c50275aeb32e7601bbab9b1163091d49f08bfd72c06086923853c18c2a4"; got != want {
		t.Errorf("form 3: got %s, want %s", got, want)
	}
}

func TestTheEnginesRowsJoinTheChain(t *testing.T) {
	_, url := newPostgresWith(t, enginesTable)
	trail := mustOpen(t, Settings{Options: db.Options{URL: url, Store: shop}})
	must(t, record(t.Context(), trail, newRow("new")))
	if report, err := trail.Inspect(t.Context(), ""); err != nil || report.Fault != "" || report.Rows != 3 {
		t.Fatalf("got %+v, %v", report, err)
	}
	alter(t, trail, "UPDATE mcp_audit SET outcome = 'ok' WHERE id = 2")
	if report, err := trail.Inspect(t.Context(), ""); err != nil || report.Row != 2 {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestOldReadsExpireAndWritesNever(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, opts Settings) {
		opts.KeepReads = time.Hour
		trail := mustOpen(t, opts)
		old := newRow("old")
		old.CalledAt = time.Now().Add(-2 * time.Hour)
		for range batchSize + 5 {
			trail.RecordRead(t.Context(), *old)
		}
		trail.RecordRead(t.Context(), *newRow("recent"))
		must(t, record(t.Context(), trail, old))
		visit := func() (count int, last string) {
			for r, err := range trail.Rows(t.Context(), Filter{Reads: true}) {
				must(t, err)
				count, last = count+1, fmt.Sprint(r.Kind, " ", r.Tool)
			}
			return count, last
		}
		if count, last := visit(); count != batchSize+7 || last != "read recent" {
			t.Errorf("before: %d rows, ending in %s", count, last)
		}
		trail.upkeep(t.Context())
		if count, _ := visit(); count != 2 || list(t, trail, Filter{}).Meta.Total != 1 {
			t.Errorf("after: %d rows", count)
		}
	})
}
