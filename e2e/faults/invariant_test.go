//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A breach is a way to break the invariant.
type breach string

const (
	noRow          breach = "a change has no row"
	falseOK        breach = "a row says ok, but there was no change"
	falseError     breach = "a row says error, but the change was made"
	madeTwice      breach = "a change was made twice"
	admittedTwice  breach = "two rows let one write run"
	falseDone      breach = "the client heard ok, but there was no change"
	falseUnchanged breach = "the client heard that nothing was changed, but it was"
)

// A history is what the store, the trail and the client know of one write.
type history struct {
	tool     string
	changes  int
	outcomes []audit.Outcome
	answers  []answer
	// doubts are those of its rows that are in doubt, or once were.
	doubts []fate
}

// A fate is what the trail says of a row.
type fate struct {
	ID         int64
	Outcome    audit.Outcome
	ResolvedBy string `json:"resolved_by"`
	Evidence   string
}

func (f fate) isOpen() bool { return f.Outcome == audit.Pending || f.Outcome == audit.Unknown }

func (h *history) rows(outcomes ...audit.Outcome) (n int) {
	for _, outcome := range h.outcomes {
		if slices.Contains(outcomes, outcome) {
			n++
		}
	}
	return n
}

// admitted counts the rows that allow for a change.
func (h *history) admitted() int { return h.rows(audit.OK, audit.Pending, audit.Unknown) }

func (h *history) heard(c claim) bool {
	return slices.ContainsFunc(h.answers, func(a answer) bool { return a.claim == c })
}

// breaches allows an error row beside an admitted one, which is another attempt's.
// No such excuse holds for answers, since clients stop at "nothing was changed".
func (h *history) breaches() (found []breach) {
	made := h.changes > 0
	for b, holds := range map[breach]bool{
		noRow:          made && h.admitted()+h.rows(audit.Error) == 0,
		falseOK:        !made && h.rows(audit.OK) > 0,
		falseError:     made && h.admitted() == 0 && h.rows(audit.Error) > 0,
		madeTwice:      h.changes > 1,
		admittedTwice:  h.admitted() > 1,
		falseDone:      !made && h.heard(done),
		falseUnchanged: made && h.heard(unchanged),
	} {
		if holds {
			found = append(found, b)
		}
	}
	slices.Sort(found)
	return found
}

// evidence is the history of every write that anyone knows of.
type evidence struct {
	writes  map[marker]*history
	rows    map[audit.Outcome]int
	changes int
	verify  kit.Exit
}

func (e *evidence) of(m marker) *history {
	if e.writes[m] == nil {
		e.writes[m] = &history{}
	}
	return e.writes[m]
}

func (e *evidence) addRow(m marker, row fate) {
	h := e.of(m)
	h.outcomes = append(h.outcomes, row.Outcome)
	e.rows[row.Outcome]++
	if row.isOpen() || row.ResolvedBy != "" {
		h.doubts = append(h.doubts, row)
	}
}

func (e *evidence) problems() (found []string) {
	for m, h := range e.writes {
		for _, b := range h.breaches() {
			found = append(found, fmt.Sprintf("%s: %s: %+v", m, b, *h))
		}
	}
	if e.verify.Code != 0 {
		found = append(found, "audit verify: "+e.verify.Stdout+e.verify.Stderr)
	}
	return found
}

// check stops the server, which finishes its writes, and wants the invariant to hold.
func (r *rig) check(t *testing.T, server *kit.Server) *evidence {
	t.Helper()
	e := r.gather(t, server)
	for _, problem := range e.problems() {
		t.Error(problem)
	}
	if e.changes == 0 {
		t.Error("the store made no change, so nothing was shown")
	}
	t.Logf("%d writes, %d changes; rows %v; answers %v", len(e.writes), e.changes, e.rows, r.answers.byClaim)
	return e
}

func (r *rig) gather(t *testing.T, server *kit.Server) *evidence {
	t.Helper()
	// A connection that was opened but never used would delay the stop.
	r.client.CloseIdleConnections()
	server.Stop(t).Want(t, 0)
	e := &evidence{writes: map[marker]*history{}, rows: map[audit.Outcome]int{}}
	for m, answers := range r.answers.byMarker {
		e.of(m).answers = answers
	}
	r.readStore(t, e)
	r.readTrail(t, e)
	e.verify = r.audit(t, "verify")
	return e
}

func (r *rig) readStore(t *testing.T, e *evidence) {
	t.Helper()
	for variant := range int64(variants) {
		for _, movement := range r.adjustments(t, 1+variant) {
			if m := markerIn(movement.Get("reason")); strings.HasPrefix(string(m), markerPrefix) {
				e.of(m).changes++
				e.changes++
			}
		}
	}
}

// adjustments returns a variant's, from the store's own ledger.
func (r *rig) adjustments(t *testing.T, variant int64) (movements []kit.JSON) {
	t.Helper()
	const pageSize = 200
	for page := 1; len(movements) == (page-1)*pageSize; page++ {
		path := fmt.Sprintf("/api/admin/variants/%d/movements?kind=adjust&limit=%d&page=%d", variant, pageSize, page)
		movements = append(movements, r.store.Admin.Data(t, path).Items()...)
	}
	return movements
}

func (r *rig) readTrail(t *testing.T, e *evidence) {
	t.Helper()
	export := r.audit(t, "export")
	export.Want(t, 0)
	for line := range strings.Lines(export.Stdout) {
		var row struct {
			fate
			Tool      string
			Arguments struct{ Reason marker }
		}
		kit.Check(t, json.Unmarshal([]byte(line), &row))
		if row.Tool == audit.ActResolve {
			continue
		}
		e.of(row.Arguments.Reason).tool = row.Tool
		e.addRow(row.Arguments.Reason, row.fate)
	}
}

func (r *rig) audit(t *testing.T, command string) kit.Exit {
	t.Helper()
	return r.home.Run(t, append([]string{"audit", command}, r.home.Flags...)...)
}
