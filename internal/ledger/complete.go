package ledger

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

// Complete gives a pending row its outcome. After a definite failure, all that
// the row reserved is free again. A non-empty undelivered is kept as with KeepAnswer.
func (l *Ledger) Complete(ctx context.Context, row trail.Row, undelivered []byte) {
	l.trail.Finish(ctx, row, func(tx *db.Tx) error {
		if err := complete(tx, row); err != nil || len(undelivered) == 0 {
			return err
		}
		return keepAnswer(tx, row.ID, undelivered)
	})
}

// complete takes a copy of the row, since a transaction may run again.
func complete(tx *db.Tx, row trail.Row) error {
	if err := trail.Seal(tx, &row); err != nil || row.Outcome != trail.Error || row.ChainHash == "" {
		return err
	}
	return release(tx, row)
}

// release gives back what a row took, once it is known to have changed nothing.
func release(tx *db.Tx, row trail.Row) error {
	for _, table := range []string{"mcp_spend", "mcp_usage"} {
		if _, err := tx.Exec("DELETE FROM "+table+" WHERE audit_id = ?", row.ID); err != nil {
			return err
		}
	}
	if row.ApprovalID == 0 {
		return nil
	}
	return reopenApproval(tx, row.ApprovalID)
}

// abandon settles a row whose commit failed, in case it has landed all the same.
func (l *Ledger) abandon(ctx context.Context, row trail.Row) {
	row.Outcome, row.Reason = trail.Error, string(policy.TrailUnavailable)
	row.Detail = "the row's commit was not confirmed, so the write was never sent"
	l.trail.FinishLater(ctx, row, func(tx *db.Tx) error {
		// SQLite gives the id of a row that was rolled back to the next one.
		landed, err := trail.FindRow(tx, "id = ? AND called_at = ? AND call_hash = ? AND deadline = ?", row.ID, row.CalledAt, row.CallHash, row.Deadline)
		if landed == nil {
			return err
		}
		return complete(tx, row)
	})
}
