package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
)

// A Report is the result of Verify.
type Report struct {
	// Rows counts the intact rows, up to the first fault.
	Rows int64 `json:"rows"`
	// Head is the hash of the last of them.
	Head string `json:"head"`
	// Fault is empty when the chain is whole. Row is the row it is about, or 0.
	Fault string `json:"fault,omitempty"`
	Row   int64  `json:"row,omitempty"`
}

type settlement struct {
	outcome Outcome
	by      string
}

type verifier struct {
	Report
	last     link
	wantHead string
	// shown is how rows say they were settled; recorded is what the chain says.
	shown, recorded map[int64]settlement
}

// Verify walks the chain. If earlierHead is given, it must be a link of it:
// only that shows that the newest rows were not removed.
func (t *Trail) Verify(ctx context.Context, earlierHead string) (Report, error) {
	if err := t.adopt(ctx); err != nil {
		return Report{}, err
	}
	v := verifier{wantHead: earlierHead, shown: map[int64]settlement{}, recorded: map[int64]settlement{}}
	for done := false; !done && v.Fault == ""; {
		err := t.read(ctx, func(tx *tx) (err error) {
			done, err = v.step(tx)
			return err
		})
		if err != nil {
			return Report{}, err
		}
	}
	return v.Report, nil
}

func (v *verifier) fail(row int64, format string, args ...any) {
	if v.Fault == "" {
		v.Row, v.Fault = row, fmt.Sprintf(format, args...)
	}
}

// step checks one batch. The last one also makes the checks that need the whole chain.
func (v *verifier) step(t *tx) (done bool, err error) {
	rows, err := all(t, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND chain_seq > 0 AND (chain_seq, id) > (?, ?) ORDER BY chain_seq, id LIMIT ?`,
		t.store, v.last.seq, v.last.id, batchSize)
	if err != nil {
		return false, err
	}
	for i := 0; i < len(rows) && v.Fault == ""; i++ {
		v.check(&rows[i])
	}
	if len(rows) == batchSize {
		return false, nil
	}
	return true, v.finish(t)
}

func (v *verifier) check(r *Row) {
	switch missing := r.chainSeq - v.last.seq - 1; {
	case missing == 1:
		v.fail(r.chainPrev, "row %d was removed", r.chainPrev)
	case missing > 1:
		v.fail(r.chainPrev, "%d rows were removed: those after row %d, up to row %d", missing, v.last.id, r.chainPrev)
	case r.digest(v.last.hash) != r.ChainHash:
		v.fail(r.ID, "row %d was altered", r.ID)
	default:
		v.last, v.Head, v.Rows = link{r.ID, r.chainSeq, r.ChainHash}, r.ChainHash, v.Rows+1
	}
	if r.ChainHash == v.wantHead {
		v.wantHead = ""
	}
	var act struct {
		ID      int64
		Outcome Outcome
	}
	if r.Tool == actResolve && json.Unmarshal(r.Arguments, &act) == nil {
		v.recorded[act.ID] = settlement{act.Outcome, r.Caller}
	}
}

func (v *verifier) finish(t *tx) error {
	// Read in the last batch's snapshot, so that a row settled meanwhile is no fault.
	settled, err := all(t, scanRow, "SELECT "+rowColumns+" FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND resolved_by <> ''", t.store)
	if err != nil {
		return err
	}
	for _, r := range settled {
		v.shown[r.ID] = settlement{r.Outcome, r.ResolvedBy}
	}
	for _, id := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(v.shown)), maps.Keys(v.recorded)))) {
		if v.shown[id] != v.recorded[id] {
			v.fail(id, "row %d was altered: its outcome is not the one that a person settled", id)
		}
	}
	stray, err := first(t, scanOne[int64], `SELECT id FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND chain_seq <= 0 AND outcome <> 'pending' AND caller <> '' ORDER BY chain_seq, id`, t.store)
	if stray != nil {
		v.fail(*stray, "row %d was added or altered: it is finished, but not in the chain", *stray)
	}
	if v.wantHead != "" {
		v.fail(0, "the given head is not in the chain: rows after row %d were removed, or the chain was rewritten", v.last.id)
	}
	return err
}
