package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A Report is the result of Inspect.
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

// ErrBroken is wrapped by Verify's error if the trail was tampered with.
var ErrBroken = errors.New("the trail is broken")

// Verify checks that no write's row was changed, added or removed, and returns
// the hash of the last. Keep that somewhere else and pass it as earlierHead
// next time: only that shows that the newest rows were not removed.
func (t *Trail) Verify(ctx context.Context, earlierHead string) (head string, err error) {
	report, err := t.Inspect(ctx, earlierHead)
	if err == nil && report.Fault != "" {
		return "", fmt.Errorf("%w: %s", ErrBroken, report.Fault)
	}
	return report.Head, err
}

// Inspect is Verify with a full report.
func (t *Trail) Inspect(ctx context.Context, earlierHead string) (Report, error) {
	// The chain can be checked by somebody who may only read.
	if err := t.adopt(ctx); err != nil {
		t.log.Warn("rows of GoCommerce's own module were not added to the chain", "error", err)
	}
	v := verifier{wantHead: earlierHead, shown: map[int64]settlement{}, recorded: map[int64]settlement{}}
	for done := false; !done && v.Fault == ""; {
		err := t.db.Read(ctx, func(tx *db.Tx) (err error) {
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

// nextLinks gives chain_seq one lower bound, or SQLite may start each batch from the other.
const nextLinks = "SELECT " + rowColumns + ` FROM mcp_audit
	WHERE store_id = ? AND kind = 'write' AND chain_seq >= ? AND (chain_seq > ? OR id > ?) ORDER BY chain_seq, id LIMIT ?`

// step checks one batch. The last one also makes the checks that need the whole chain.
func (v *verifier) step(tx *db.Tx) (done bool, err error) {
	rows, err := db.All(tx, scanRow, nextLinks, tx.Store, max(1, v.last.seq), v.last.seq, v.last.id, batchSize)
	if err != nil {
		return false, err
	}
	for i := 0; i < len(rows) && v.Fault == ""; i++ {
		v.check(&rows[i])
	}
	if len(rows) == batchSize {
		return false, nil
	}
	return true, v.finish(tx)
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
	if r.Tool == ActResolve && json.Unmarshal(r.Arguments, &act) == nil {
		v.recorded[act.ID] = settlement{act.Outcome, r.Caller}
	}
}

func (v *verifier) finish(tx *db.Tx) error {
	// Read in the last batch's snapshot, so that a row settled meanwhile is no fault.
	settled, err := db.All(tx, scanRow, "SELECT "+rowColumns+" FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND resolved_by <> ''", tx.Store)
	if err != nil {
		return err
	}
	for _, r := range settled {
		v.shown[r.ID] = settlement{r.Outcome, r.ResolvedBy}
	}
	for _, id := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(v.shown)), maps.Keys(v.recorded)))) {
		if v.shown[id] != v.recorded[id] {
			v.fail(id, "row %d was altered: its outcome is not the one that it was settled as", id)
		}
	}
	stray, err := db.First(tx, db.ScanOne[int64], `SELECT id FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND chain_seq <= 0 AND outcome <> 'pending' AND caller <> '' ORDER BY chain_seq, id`, tx.Store)
	if stray != nil {
		v.fail(*stray, "row %d was added or altered: it is finished, but not in the chain", *stray)
	}
	if v.wantHead != "" {
		v.fail(0, "the given head is not in the chain: rows after row %d were removed, or the chain was rewritten", v.last.id)
	}
	return err
}
