package ledger

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// An Ending is what is stored beside a row's outcome.
type Ending struct {
	// Undelivered is an answer to keep for a repeat, as with KeepAnswer, for Lasts.
	Undelivered []byte
	Lasts       time.Duration
	// Reply and Reversal are those of an effect that was made.
	Reply    []byte
	Reversal *plan.Reversal
	// PlanID is set for the call of a stored plan.
	PlanID int64
}

// Complete gives a pending row its outcome. After a definite failure, all that
// the row reserved is free again.
func (l *Ledger) Complete(ctx context.Context, row audit.Row, end Ending) {
	l.trail.Finish(ctx, row, func(tx *db.Tx) error { return storeOutcome(tx, row, end) })
}

func storeOutcome(tx *db.Tx, row audit.Row, end Ending) error {
	if err := complete(tx, row); err != nil {
		return err
	}
	if err := completeChange(tx, row, end); err != nil {
		return err
	}
	if err := endRun(tx, row, end.PlanID); err != nil || len(end.Undelivered) == 0 {
		return err
	}
	return keepAnswer(tx, row.ID, end.Undelivered, end.Lasts)
}

// complete takes a copy of the row, since a transaction may run again.
func complete(tx *db.Tx, row audit.Row) error {
	if err := audit.Seal(tx, &row); err != nil || row.Outcome != audit.Error || row.ChainHash == "" {
		return err
	}
	return release(tx, row)
}

// release gives back what a row took, once it is known to have changed nothing.
func release(tx *db.Tx, row audit.Row) error {
	for _, table := range []string{"mcp_spend", "mcp_usage", "mcp_changes"} {
		if _, err := tx.Exec("DELETE FROM "+table+" WHERE audit_id = ?", row.ID); err != nil {
			return err
		}
	}
	if row.Undoes != 0 && row.ParentID != 0 {
		_, err := tx.Exec("UPDATE mcp_changes SET undone_by = 0 WHERE audit_id = ? AND undone_by = ?", row.Undoes, row.ID)
		return err
	}
	if row.ApprovalID == 0 || row.ParentID != 0 {
		return nil
	}
	return reopenApproval(tx, row.ApprovalID)
}

// abandon settles a row whose commit failed, in case it has landed all the same.
func (l *Ledger) abandon(ctx context.Context, row audit.Row) {
	row.Outcome, row.Reason = audit.Error, string(policy.TrailUnavailable)
	row.Detail = "the row's commit was not confirmed, so the write was never sent"
	l.trail.FinishLater(ctx, row, func(tx *db.Tx) error {
		// SQLite gives the id of a row that was rolled back to the next one.
		landed, err := audit.FindRow(tx, "id = ? AND called_at = ? AND call_hash = ? AND deadline = ?", row.ID, row.CalledAt, row.CallHash, row.Deadline)
		if landed == nil {
			return err
		}
		return complete(tx, row)
	})
}
