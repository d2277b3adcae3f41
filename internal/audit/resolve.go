package audit

import (
	"context"
	"net/http"
)

const actResolve = "audit.resolve"

// Resolve settles a write of unknown outcome as OK or Error, once a person has
// looked at the store. Error gives its budgets and its idempotency key back.
func (t *Trail) Resolve(ctx context.Context, id int64, outcome Outcome, by Actor) error {
	if outcome != OK && outcome != Error {
		return refusal(http.StatusBadRequest, "the outcome must be ok or error")
	}
	if err := t.expirePending(ctx); err != nil {
		return err
	}
	return t.write(ctx, func(tx *tx) error {
		row, err := first(tx, scanRow, "SELECT "+rowColumns+" FROM mcp_audit WHERE id = ? AND store_id = ?", id, tx.store)
		switch {
		case err != nil:
			return err
		case row == nil:
			return refusal(http.StatusNotFound, "there is no row %d", id)
		case row.Outcome == Pending:
			return refusal(http.StatusConflict, "row %d may still be running; if not, it becomes unknown at %s", id, row.deadline.Format("15:04:05 MST"))
		case row.Outcome != Unknown:
			return refusal(http.StatusConflict, "row %d is %s; only an unknown outcome can be settled", id, row.Outcome)
		}
		if _, err := tx.exec("UPDATE mcp_audit SET outcome = ?, resolved_by = ? WHERE id = ?", string(outcome), by.ID, id); err != nil {
			return err
		}
		if _, err := recordAct(tx, by, actResolve, map[string]any{"id": id, "outcome": outcome}); err != nil || outcome == OK {
			return err
		}
		return giveBack(tx, id)
	})
}
