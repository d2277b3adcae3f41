package ledger

import (
	"context"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// Resolve settles a write of unknown outcome as OK or Error, once a person has
// looked at the store. Error gives its budgets, approval and idempotency key back.
func (l *Ledger) Resolve(ctx context.Context, id int64, outcome audit.Outcome, by audit.Actor) error {
	if outcome != audit.OK && outcome != audit.Error {
		return refusal(http.StatusBadRequest, "the outcome must be ok or error")
	}
	if err := l.trail.ExpirePending(ctx); err != nil {
		return err
	}
	return l.db.Write(ctx, func(tx *db.Tx) error {
		row, err := audit.FindRow(tx, "id = ?", id)
		switch {
		case err != nil:
			return err
		case row == nil:
			return refusal(http.StatusNotFound, "there is no row %d", id)
		case row.Outcome == audit.Pending:
			return refusal(http.StatusConflict, "row %d may still be running; if not, it becomes unknown at %s", id, row.Deadline.Format("15:04:05 MST"))
		case row.Subject == planSubject || row.Subject == UndoSubject:
			return refusal(http.StatusConflict, "row %d is the call of a plan; repeat the call to carry it on, and settle the rows that name it as their parent", id)
		case row.Outcome != audit.Unknown:
			return refusal(http.StatusConflict, "row %d is %s; only an unknown outcome can be settled", id, row.Outcome)
		}
		if _, err := tx.Exec("UPDATE mcp_audit SET outcome = ?, resolved_by = ? WHERE id = ?", string(outcome), by.ID, id); err != nil {
			return err
		}
		if _, err := audit.AddAct(tx, by, audit.ActResolve, map[string]any{"id": id, "outcome": outcome}); err != nil || outcome == audit.OK {
			return err
		}
		return release(tx, *row)
	})
}
