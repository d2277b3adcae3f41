package ledger

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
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
		case row.IsPlan():
			return httpjson.Refuse(http.StatusConflict, "row %d is the call of a plan; repeat the call to carry it on, and settle the rows that name it as their parent", id)
		case row.ResolvedBy == audit.Server.ID:
			return httpjson.Refuse(http.StatusConflict, "the server has settled row %d as %s: %s", id, row.Outcome, row.Evidence)
		case row.Outcome != audit.Unknown:
			return httpjson.Refuse(http.StatusConflict, "row %d is %s; only an unknown outcome can be settled", id, row.Outcome)
		}
		return settle(tx, *row, Settlement{Outcome: outcome}, by)
	})
}

// A Settlement is what the server has found out about a write in doubt.
type Settlement struct {
	Row int64
	// Outcome is Unknown if only a person can tell. Evidence says why it is what it is.
	Outcome  audit.Outcome
	Evidence string
	// Reply, Reversal and Answer are for a write that was made. Each may be nil.
	Reply    []byte
	Reversal *plan.Reversal
	// Answer is kept for a repeat of the call, which has had none.
	Answer []byte
}

// Settle stores findings. It passes over a row that somebody else has settled meanwhile.
func (l *Ledger) Settle(ctx context.Context, found []Settlement) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		for _, s := range found {
			row, err := audit.FindRow(tx, "id = ? AND outcome = 'unknown' AND clues <> ''", s.Row)
			if row != nil {
				err = settle(tx, *row, s, audit.Server)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// settledAnswerLasts is long, since the agent was told to check before it repeats the call.
const settledAnswerLasts = 24 * time.Hour

func settle(tx *db.Tx, row audit.Row, s Settlement, by audit.Actor) error {
	evidence := db.Text(s.Evidence, 500)
	if s.Outcome == audit.Unknown {
		tx.Update("mcp_audit", "id clues evidence", []any{row.ID, "", evidence})
		return nil
	}
	tx.Update("mcp_audit", "id outcome resolved_by clues evidence", []any{row.ID, s.Outcome, by.ID, "", evidence})
	if s.Outcome == audit.Error {
		release(tx, row)
	}
	if s.Reply != nil {
		tx.Update("mcp_changes", "audit_id reply", []any{row.ID, string(s.Reply)})
	}
	if s.Reversal != nil {
		tx.Update("mcp_changes", "audit_id reversal", []any{row.ID, encodeReversal(s.Reversal)})
	}
	if s.Answer != nil {
		keepAnswer(tx, row.ID, s.Answer, settledAnswerLasts)
	}
	arguments := map[string]any{"id": row.ID, "outcome": s.Outcome}
	if evidence != "" {
		arguments["evidence"] = evidence
	}
	_, err := audit.AddActOn(tx, by, audit.ActResolve, arguments, row.Subject)
	return err
}

// A Doubt is a write of unknown outcome that the server may be able to settle.
type Doubt struct {
	plan.Doubt
	Row, ParentID int64
	// MayRepeat says that the write does harm if it is made twice.
	MayRepeat bool
}

// Doubts returns those among some rows, or all if none is named. It first marks overdue rows as unknown.
func (l *Ledger) Doubts(ctx context.Context, rows ...int64) (doubts []Doubt, err error) {
	const most = 2000
	if err := l.trail.ExpirePending(ctx); err != nil {
		return nil, err
	}
	scan := func(row db.Row) (d Doubt, err error) {
		var clues []byte
		if err = row.Scan(&d.Row, &d.ParentID, &d.MayRepeat, db.TimeInto(&d.CalledAt), db.TimeInto(&d.Deadline), &clues); err == nil {
			// Clues that cannot be read name no service, and so are left to a person.
			_ = json.Unmarshal(clues, &d.Clues)
		}
		d.Marker = plan.Marker(d.Row, d.CalledAt)
		return d, err
	}
	query := "SELECT id, parent_id, request_hash <> '', called_at, deadline, clues FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND outcome = 'unknown' AND clues <> ''"
	err = l.db.LookUp(ctx, func(tx *db.Tx) (err error) {
		if rows == nil {
			doubts, err = db.All(tx, scan, query+" ORDER BY called_at LIMIT ?", tx.Store, most)
		} else {
			doubts, err = db.All(tx, scan, query+" AND id IN {set}", tx.Store, rows)
		}
		return err
	})
	return doubts, err
}
