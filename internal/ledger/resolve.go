package ledger

import (
	"context"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// Resolve settles a write of unknown outcome as OK or Error, once a person has
// looked at the store. Error gives its budgets, approval and idempotency key back.
func (l *Ledger) Resolve(ctx context.Context, id int64, outcome audit.Outcome, by audit.Actor) error {
	if outcome != audit.OK && outcome != audit.Error {
		return httpjson.Refuse(http.StatusBadRequest, "the outcome must be ok or error")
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
			return httpjson.Refuse(http.StatusNotFound, "there is no row %d", id)
		case row.Outcome == audit.Pending:
			return httpjson.Refuse(http.StatusConflict, "row %d may still be running; if not, it becomes unknown at %s", id, row.Deadline.Format("15:04:05 MST"))
		case isPlanCall(*row):
			return httpjson.Refuse(http.StatusConflict, "row %d is the call of a plan; repeat the call to carry it on, and settle the rows that name it as their parent", id)
		case row.Outcome != audit.Unknown:
			return httpjson.Refuse(http.StatusConflict, "row %d is %s; only an unknown outcome can be settled", id, row.Outcome)
		}
		tx.Update("mcp_audit", "id outcome resolved_by", []any{id, outcome, by.ID})
		if outcome == audit.Error {
			release(tx, *row)
		}
		_, err = audit.AddAct(tx, by, audit.ActResolve, map[string]any{"id": id, "outcome": outcome})
		return err
	})
}
