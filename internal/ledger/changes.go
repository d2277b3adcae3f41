package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

func encodeReversal(r *plan.Reversal) string {
	if r == nil {
		return ""
	}
	return string(jsonvalue.MustEncode(r))
}

// changeFacts keep the rows of mcp_changes: before-images, and the places of a plan's effects.
type changeFacts struct {
	// undoing are the rows that are about to be taken back, and standing those of them that nothing has yet.
	undoing, standing set[int64]

	added, completed, undone [][]any
}

func (f *changeFacts) fetch(tx *db.Tx) {
	if f.undoing == nil {
		return
	}
	tx.Fetch(func(row db.Row) error {
		id, err := db.ScanOne[int64](row)
		f.standing.add(id)
		return err
	}, "SELECT audit_id FROM mcp_changes WHERE audit_id IN {set} AND undone_by = 0", f.undoing.list())
}

// add keeps a write's before-image from before it is sent, in case its
// reply is lost. A private write has none: it could hold a sensitive value.
func (f *changeFacts) add(g *group, row audit.Row, planID int64, e *plan.Effect, private bool) {
	mayBeUndone := !private && e.Declared != nil && e.Declared.Inverse != nil
	if mayBeUndone || planID != 0 {
		reversal := e.Reversal(nil, plan.Marker(row.ID, row.CalledAt))
		f.added = append(f.added, []any{row.ID, g.tx.Store, planID, int64(e.Seq), int64(e.Step), "", encodeReversal(reversal), int64(0), g.now})
	}
}

func (f *changeFacts) complete(row int64, end Ending) {
	f.completed = append(f.completed, []any{row, strings.ToValidUTF8(string(end.Reply), "\uFFFD"), encodeReversal(end.Reversal)})
}

func (f *changeFacts) markUndone(undo audit.Row) {
	delete(f.standing, undo.Undoes)
	f.undone = append(f.undone, []any{undo.Undoes, undo.ID})
}

func (f *changeFacts) flush(tx *db.Tx) {
	tx.Insert("mcp_changes", "audit_id store_id plan_id seq step reply reversal undone_by made_at", f.added...)
	tx.Update("mcp_changes", "audit_id reply reversal", f.completed...)
	tx.Update("mcp_changes", "audit_id undone_by", f.undone...)
	if f.undone != nil {
		// A plan that is being taken back must not be carried on, least of all under its approval.
		tx.Do("UPDATE mcp_plans SET expires_at = ? WHERE store_id = ? AND NOT finished AND id IN (SELECT plan_id FROM mcp_changes WHERE audit_id IN {set})",
			time.Now(), tx.Store, f.undoing.list())
	}
}

// A Change is a write that was, or may have been, made.
type Change struct {
	Row                    int64
	Tool, Caller           string
	Summary, Mask          string
	Values                 audit.Values
	Outcome                audit.Outcome
	ParentID, ApprovalID   int64
	ApprovedBy, ResolvedBy string
	// CalledAt is when it began, and Took how long it did.
	CalledAt time.Time
	Took     time.Duration
	// Step is its place in a plan.
	Step int
	// Reversal is nil if the write has no inverse, or its before-image is gone.
	Reversal *plan.Reversal
	// UndoneBy is the row that has taken it back, or 0. UndoOutcome is that row's.
	UndoneBy    int64
	UndoOutcome audit.Outcome
}

// A Selection is either one row, with all the effects of its plan, or one caller's writes since a time.
type Selection struct {
	Row    int64
	Caller string
	Since  time.Time
	// Before leaves out this row and later ones, unless it is 0.
	Before int64
	// UpTo leaves out the rows after it, unless it is 0.
	UpTo int64
}

func scanChange(rows db.Row) (c Change, err error) {
	var reversal, values string
	var milliseconds int64
	err = rows.Scan(&c.Row, &c.Tool, &c.Caller, &c.Summary, &c.Mask, &c.Outcome, &c.ParentID, &c.ApprovalID, &c.ApprovedBy, &c.Step, &reversal, &c.UndoneBy, &c.UndoOutcome, &values,
		&c.ResolvedBy, db.TimeInto(&c.CalledAt), &milliseconds)
	c.Took = time.Duration(milliseconds) * time.Millisecond
	c.Values = audit.DecodeValues(values)
	if err == nil && reversal != "" {
		err = json.Unmarshal([]byte(reversal), &c.Reversal)
	}
	return c, err
}

// The rows of plans' calls, of undos and of people's acts change nothing of their own.
const selectChanges = `SELECT a.id, a.tool, a.caller, a.summary, a.mask, a.outcome, a.parent_id, a.approval_id, a.approved_by,
	coalesce(c.step, 0), coalesce(c.reversal, ''), coalesce(c.undone_by, 0), coalesce(u.outcome, ''), a.parts, a.resolved_by, a.called_at, a.duration_ms
	FROM mcp_audit a LEFT JOIN mcp_changes c ON c.audit_id = a.id LEFT JOIN mcp_audit u ON u.id = c.undone_by
	WHERE a.store_id = ? AND a.kind = 'write' AND a.outcome IN ('ok', 'unknown', 'pending')
	AND a.undoes = 0 AND a.subject NOT IN ('` + audit.PlanSubject + `', '` + audit.UndoSubject + `') AND a.tool NOT LIKE '%.%' AND a.id < ? AND a.id <= ? AND `

// Changes returns the selected writes, newest first, at most limit. If the
// selection is a Row, it also returns that row.
func (l *Ledger) Changes(ctx context.Context, s Selection, limit int) (changes []Change, named *audit.Row, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		condition, args := "a.caller = ? AND a.called_at >= ?", []any{s.Caller, s.Since}
		if s.Row != 0 {
			if named, err = audit.FindRow(tx, "id = ?", s.Row); named == nil {
				return err
			}
			if condition, args, err = rowsOfCall(tx, named); err != nil {
				return err
			}
		}
		args = append([]any{tx.Store, cmp.Or(s.Before, math.MaxInt64), cmp.Or(s.UpTo, math.MaxInt64)}, args...)
		changes, err = db.All(tx, scanChange, selectChanges+condition+" ORDER BY a.id DESC LIMIT ?", append(args, limit)...)
		return err
	})
	return changes, named, err
}

// rowsOfCall selects a single write, or the effects of every run of a plan.
func rowsOfCall(tx *db.Tx, row *audit.Row) (condition string, args []any, err error) {
	if row.Subject != audit.PlanSubject {
		return "a.id = ?", []any{row.ID}, nil
	}
	planID, err := tx.Number(`SELECT coalesce(max(id), 0) FROM mcp_plans WHERE store_id = ? AND caller = ? AND (id = ? OR run_id = ? OR id IN
		(SELECT c.plan_id FROM mcp_changes c JOIN mcp_audit a ON a.id = c.audit_id WHERE a.store_id = ? AND a.parent_id > 0 AND a.parent_id = ?))`,
		tx.Store, row.Caller, row.ID, row.ID, tx.Store, row.ID)
	return `a.id IN (SELECT audit_id FROM mcp_changes WHERE store_id = ? AND plan_id > 0 AND plan_id = ?
		UNION SELECT id FROM mcp_audit WHERE store_id = ? AND parent_id > 0 AND parent_id = ?)`, []any{tx.Store, planID, tx.Store, row.ID}, err
}
