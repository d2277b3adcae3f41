package ledger

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// An Ending is the outcome of a pending row, and what is stored beside it.
type Ending struct {
	Row audit.Row
	// Unsent marks an effect of a plan that never left. Its row is taken off the trail.
	Unsent bool
	// Undelivered is an answer to keep for a repeat, as with KeepAnswer, for Lasts.
	Undelivered []byte
	Lasts       time.Duration
	// Reply and Reversal are those of an effect that was made.
	Reply    []byte
	Reversal *plan.Reversal
	// PlanID is set for the call of a stored plan.
	PlanID int64
}

type endings []Ending

// Complete gives pending rows their outcomes. After a definite failure, all that
// a row reserved is free again.
func (l *Ledger) Complete(ctx context.Context, ends ...Ending) {
	if len(ends) > 0 {
		l.trail.Finish(ends[0].Row, func() error { return l.submit(ctx, endings(ends)) })
	}
}

func (ends endings) need(g *group) {
	for _, end := range ends {
		g.writes.ending.add(end.Row.ID)
	}
}

func (ends endings) apply(g *group) {
	for _, end := range ends {
		row := end.Row
		switch isUnsealed := g.writes.takeUnsealed(row); {
		case isUnsealed && end.Unsent:
			release(g.tx, row)
			g.tx.Do("DELETE FROM mcp_audit WHERE id = ?", row.ID)
		case isUnsealed:
			g.rows.Seal(&row)
			if row.Outcome == audit.Error {
				release(g.tx, row)
			}
			endRun(g.tx, row, end.PlanID)
		}
		if row.Outcome == audit.OK && (end.Reply != nil || end.Reversal != nil) {
			g.changes.complete(row.ID, end)
		}
		if len(end.Undelivered) > 0 {
			keepAnswer(g.tx, row.ID, end.Undelivered, end.Lasts)
		}
	}
}

// release gives back what a row took, once it is known to have changed nothing.
func release(tx *db.Tx, row audit.Row) {
	tx.Do("DELETE FROM mcp_usage WHERE audit_id = ?", row.ID)
	tx.Do("DELETE FROM mcp_changes WHERE audit_id = ?", row.ID)
	switch {
	case row.ParentID != 0 && row.Undoes != 0:
		tx.Do("UPDATE mcp_changes SET undone_by = 0 WHERE audit_id = ? AND undone_by = ?", row.Undoes, row.ID)
	case row.ParentID == 0 && row.ApprovalID != 0:
		tx.Do(`UPDATE mcp_approvals SET status = CASE decided_by WHEN '' THEN 'waiting' ELSE 'approved' END
			WHERE id = ? AND status = 'used' AND binding <> ''`, row.ApprovalID)
	}
}

// abandon settles a row whose commit failed, in case it has landed all the same.
func (l *Ledger) abandon(ctx context.Context, row audit.Row) {
	row.Outcome, row.Reason = audit.Error, string(policy.TrailUnavailable)
	row.Detail = "the row's commit was not confirmed, so the write was never sent"
	l.trail.FinishLater(row, func() error { return l.submit(ctx, endings{{Row: row}}) })
}

// A recording is the finished row of a write that never reached the store.
type recording struct{ given, stored audit.Row }

// Record puts such a row on the trail.
func (l *Ledger) Record(ctx context.Context, row *audit.Row) error {
	r := &recording{given: *row}
	err := l.submit(ctx, r)
	if err == nil {
		*row = r.stored
	}
	return err
}

func (*recording) need(g *group) { g.newRows++ }

func (r *recording) apply(g *group) {
	r.stored = r.given
	g.rows.Add(&r.stored)
}
