package ledger

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// KeepAnswersFor is how long a repeat gets an answer that was never delivered.
const KeepAnswersFor = 10 * time.Minute

// An Earlier is the row that answers a call in place of the store.
type Earlier struct {
	audit.Row
	// Undelivered says that it is found by its lost answer, not by an idempotency key.
	Undelivered bool
}

// Earlier returns the row that answers the call of this row, or nil. p is nil
// if the call has not been planned.
func (l *Ledger) Earlier(ctx context.Context, row audit.Row, p *plan.Plan) (earlier *Earlier, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		earlier, err = findEarlier(tx, row, p)
		return err
	})
	return earlier, err
}

func findEarlier(tx *db.Tx, row audit.Row, p *plan.Plan) (*Earlier, error) {
	if row.IdempotencyKey == "" {
		return findUndelivered(tx, row, p)
	}
	first, err := audit.FindRow(tx, "caller = ? AND idempotency_key = ? AND idempotency_key <> '' AND (outcome = 'ok' OR (outcome IN ('pending', 'unknown') AND subject NOT IN (?, ?)))",
		row.Caller, row.IdempotencyKey, planSubject, UndoSubject)
	if first == nil {
		return nil, err
	}
	return &Earlier{Row: *first}, nil
}

func findUndelivered(tx *db.Tx, row audit.Row, p *plan.Plan) (*Earlier, error) {
	scan := func(rows *sql.Rows) (Earlier, error) {
		e := Earlier{Row: audit.Row{Outcome: audit.OK}, Undelivered: true}
		err := rows.Scan(&e.ID, &e.Tool, &e.CallHash, &e.RequestHash, &e.Mask, &e.Answer)
		return e, err
	}
	lost, err := db.All(tx, scan, "SELECT id, tool, call_hash, request_hash, mask, undelivered FROM mcp_audit"+tx.Hint("mcp_audit_undelivered_idx")+
		" WHERE store_id = ? AND caller = ? AND undelivered <> '' AND undelivered_until > ? AND (idempotency_key = '' OR ? = '')",
		tx.Store, row.Caller, time.Now(), row.IdempotencyKey)
	for _, e := range lost {
		if SameCall(e.Row, row.CallHash) || (p != nil && e.RequestHash == requestHash(p.Hash())) {
			return &e, err
		}
	}
	return nil, err
}

// KeepAnswer keeps the answer of a write whose client never got it, so that a
// repeat of the call is answered and not run.
func (l *Ledger) KeepAnswer(ctx context.Context, row audit.Row, answer []byte) {
	l.trail.Finish(ctx, row, func(tx *db.Tx) error { return keepAnswer(tx, row.ID, answer, KeepAnswersFor) })
}

func keepAnswer(tx *db.Tx, id int64, answer []byte, lasts time.Duration) error {
	_, err := tx.Exec("UPDATE mcp_audit SET undelivered = ?, undelivered_until = ? WHERE id = ? AND store_id = ?",
		strings.ToValidUTF8(string(answer), "\uFFFD"), time.Now().Add(lasts), id, tx.Store)
	return err
}

// Delivered forgets a kept answer, so that the next such call is a new change.
func (l *Ledger) Delivered(ctx context.Context, id int64) error {
	return l.db.Write(ctx, func(tx *db.Tx) error { return keepAnswer(tx, id, nil, 0) })
}
