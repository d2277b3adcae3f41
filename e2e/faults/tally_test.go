//go:build unix

package faults

import (
	"cmp"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A tally is what became of the rows that were ever in doubt.
type tally struct {
	inDoubt int
	// made and notMade count what the server has settled, and wrong those of them that the store belies.
	made, notMade, wrong int
	// left counts the others, by the reason that the server gave.
	left map[string]int
}

func (e *evidence) tally() tally {
	sum := tally{left: map[string]int{}}
	for _, h := range e.writes {
		// Each change needs a row of its own, so a later attempt's row hides nothing.
		agrees := h.rows(audit.OK) <= h.changes && h.changes <= h.admitted()
		for _, row := range h.doubts {
			sum.inDoubt++
			switch {
			case row.ResolvedBy != audit.Server.ID:
				sum.left[cmp.Or(row.Evidence, "no reason")]++
				continue
			case row.Outcome == audit.OK:
				sum.made++
			default:
				sum.notMade++
			}
			if !agrees || row.Evidence == "" {
				sum.wrong++
			}
		}
	}
	return sum
}

func (sum tally) leftInAll() int { return sum.inDoubt - sum.made - sum.notMade }

func (sum tally) log(t *testing.T) {
	t.Helper()
	t.Logf("rows in doubt: %d; settled by the server: %d as made and %d as not made; wrongly: %d; left for a person: %d %s",
		sum.inDoubt, sum.made, sum.notMade, sum.wrong, sum.leftInAll(), counts(sum.left))
}

// wantAllSettled is for a test in which no gateway fails and nobody else edits a record.
// Only those excuse a row, so it asks for more than the 99 % that is promised.
func (e *evidence) wantAllSettled(t *testing.T) tally {
	t.Helper()
	sum := e.tally()
	sum.log(t)
	kit.Equal(t, "rows that were settled wrongly", sum.wrong, 0)
	kit.Equal(t, "rows that were left for a person", sum.leftInAll(), 0)
	return sum
}

func TestTheTallyCanFail(t *testing.T) {
	t.Parallel()
	settled := func(outcome audit.Outcome) fate {
		return fate{Outcome: outcome, ResolvedBy: audit.Server.ID, Evidence: "the ledger"}
	}
	for name, c := range map[string]struct {
		rows                 []fate
		changes, wrong, left int
	}{
		"made":                     {rows: []fate{settled(audit.OK)}, changes: 1},
		"not made, and sent again": {rows: []fate{settled(audit.Error), {Outcome: audit.OK}}, changes: 1},
		"falsely made":             {rows: []fate{settled(audit.OK)}, wrong: 1},
		"falsely not made":         {rows: []fate{settled(audit.Error)}, changes: 1, wrong: 1},
		"made, and sent again":     {rows: []fate{settled(audit.Error), {Outcome: audit.OK}}, changes: 2, wrong: 1},
		"still unknown":            {rows: []fate{{Outcome: audit.Unknown}}, left: 1},
		"settled by a person":      {rows: []fate{{Outcome: audit.OK, ResolvedBy: "cli:ann"}}, changes: 1, left: 1},
	} {
		e := &evidence{writes: map[marker]*history{"w": {changes: c.changes}}, rows: map[audit.Outcome]int{}}
		for _, row := range c.rows {
			e.addRow("w", row)
		}
		kit.Equal(t, name+": wrong", e.tally().wrong, c.wrong)
		kit.Equal(t, name+": left", e.tally().leftInAll(), c.left)
	}
}
