//go:build unix

package faults

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A sendingRow is the row of a single write, or of one effect of a plan or an undo.
type sendingRow struct {
	fate
	Tool, Profile string
	Arguments     struct {
		Variant, Units int64
		Input          struct{ Adjust int64 }
	}
}

// units is 0 for any other row.
func (row sendingRow) units() int64 { return row.Arguments.Units + row.Arguments.Input.Adjust }

// judge stops the server, and compares the trail with the store and with what clients heard.
func (tr *traffic) judge(t *testing.T, server *kit.Server) {
	t.Helper()
	tr.client.CloseIdleConnections()
	server.Stop(t).Want(t, 0)
	e, rows := tr.gatherByUnits(t)
	for _, problem := range e.problems() {
		t.Error(problem)
	}
	undone := 0
	for m, arrivals := range tr.arrivals {
		// Only a request that the store refused may be sent again, and then under a new row.
		if h := e.of(m); arrivals > h.admitted()+h.rows(audit.Error) {
			t.Errorf("%s reached the store %d times: %+v", m, arrivals, *h)
		}
		if added, isUndo := strings.CutPrefix(string(m), "-"); isUndo {
			undone += e.of(m).changes
			kit.Equal(t, "changes that "+string(m)+" takes back", e.of(marker("+"+added)).changes, 1)
		}
	}
	t.Logf("%d changes, of which %d take another back; rows %v; %s", e.changes, undone, e.rows, strings.TrimSpace(e.verify.Stdout))
	if undone == 0 {
		t.Error("nothing was undone")
	}
	e.wantAllSettled(t)
	tr.wantLimitsKept(t, rows)
}

func (tr *traffic) gatherByUnits(t *testing.T) (e *evidence, rows []sendingRow) {
	t.Helper()
	e = &evidence{writes: map[marker]*history{}, rows: map[audit.Outcome]int{}, verify: tr.audit(t, "verify")}
	for m, answers := range tr.answers.byMarker {
		e.of(m).answers = answers
	}
	for _, variant := range slices.Concat(tr.records, tr.scarce) {
		for _, movement := range tr.adjustments(t, variant) {
			var units int64
			kit.Check(t, json.Unmarshal([]byte(movement.Get("on_hand_delta")), &units))
			e.of(unitsMarker(units)).changes++
			e.changes++
		}
	}
	export := tr.audit(t, "export")
	export.Want(t, 0)
	for text := range strings.Lines(export.Stdout) {
		var row sendingRow
		if kit.Check(t, json.Unmarshal([]byte(text), &row)); row.units() != 0 {
			e.addRow(unitsMarker(row.units()), row.fate)
			rows = append(rows, row)
		}
	}
	return e, rows
}

// wantLimitsKept counts the rows that allow for a change, since no change lacks one.
// A limit that was spent to the end must be used exactly: a kill neither frees nor leaks any.
func (tr *traffic) wantLimitsKept(t *testing.T, rows []sendingRow) {
	t.Helper()
	ofTool, ofProfile, ofRecord := map[string]int{}, map[string]int{}, map[int64]int{}
	for _, row := range rows {
		if row.Outcome != audit.OK && row.Outcome != audit.Pending && row.Outcome != audit.Unknown {
			continue
		}
		ofTool[row.Tool]++
		ofProfile[row.Profile]++
		if row.Profile == perRecord {
			ofRecord[row.Arguments.Variant]++
		}
	}
	kit.Equal(t, "writes that hold the tool's budget", ofTool[cappedTool], tr.budget)
	kit.Equal(t, "changes that hold the profile's limit", ofProfile[rationed], tr.ration)
	kit.Equal(t, "changes that hold the first record's limit", ofRecord[tr.scarce[0]], changesARecord)
	full := 0
	for variant, changes := range ofRecord {
		if changes > changesARecord {
			t.Errorf("variant %d had %d changes, on a limit of %d", variant, changes, changesARecord)
		} else if changes == changesARecord {
			full++
		}
	}
	t.Logf("a budget of %d, a limit of %d and the limits of %d records were used up; refusals by limits: %s", tr.budget, tr.ration, full, counts(tr.overLimit))
}
