package ledger

import (
	"context"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// KeepAnswersFor is how long a repeat gets an answer that was never delivered.
const KeepAnswersFor = 10 * time.Minute

// An Earlier is the row that answers a call in place of the store.
type Earlier struct {
	audit.Row
	// Undelivered says that it is found by its lost answer, not by an idempotency key.
	Undelivered bool
	// Delivered says that the agent has had that answer since, which is kept because a person ran the call.
	Delivered bool
}

// answerFacts are the rows that could answer a call.
type answerFacts struct {
	callers, keys set[string]

	byKey       []audit.Row
	undelivered []Earlier
}

func (f *answerFacts) need(row audit.Row) {
	f.callers.add(row.Caller)
	f.keys.add(row.IdempotencyKey)
}

func (f *answerFacts) fetch(tx *db.Tx, now time.Time) {
	if f.callers == nil {
		return
	}
	if f.keys != nil {
		audit.FetchRows(tx, &f.byKey, `caller IN {set} AND idempotency_key IN {set} AND idempotency_key <> ''
			AND (outcome = 'ok' OR (outcome IN ('pending', 'unknown') AND subject NOT IN (?, ?)))`,
			f.callers.list(), f.keys.list(), audit.PlanSubject, audit.UndoSubject)
	}
	scan := func(row db.Row) (Earlier, error) {
		r := Earlier{Row: audit.Row{Outcome: audit.OK}, Undelivered: true}
		err := row.Scan(&r.ID, &r.Tool, &r.Caller, &r.IdempotencyKey, &r.CallHash, &r.RequestHash, &r.Mask, &r.Answer, &r.Delivered)
		return r, err
	}
	tx.Fetch(db.Into(&f.undelivered, scan), "SELECT id, tool, caller, idempotency_key, call_hash, request_hash, mask, undelivered, delivered FROM mcp_audit"+
		tx.Hint("mcp_audit_undelivered_idx")+" WHERE store_id = ? AND caller IN {set} AND undelivered <> '' AND undelivered_until > ?",
		tx.Store, f.callers.list(), now)
}

// began lets the later requests of the group see a new row.
func (f *answerFacts) began(row audit.Row) {
	if row.IdempotencyKey != "" && !row.IsPlan() {
		f.byKey = append(f.byKey, row)
	}
}

// answering returns the row that answers a call, or nil. effectHash is "" if the call has not been planned.
func (f *answerFacts) answering(call audit.Row, effectHash string) *Earlier {
	if call.IdempotencyKey == "" {
		return f.lost(call, effectHash)
	}
	for _, row := range f.byKey {
		if row.Caller == call.Caller && row.IdempotencyKey == call.IdempotencyKey {
			return &Earlier{Row: row}
		}
	}
	return nil
}

// lost returns a row of the same call or effect whose answer was never delivered, or nil.
func (f *answerFacts) lost(call audit.Row, effectHash string) *Earlier {
	for _, row := range f.undelivered {
		// Two keys mean two changes.
		mayRepeat := row.Caller == call.Caller && (row.IdempotencyKey == "" || call.IdempotencyKey == "")
		if mayRepeat && (SameCall(row.Row, call.CallHash) || row.RequestHash == requestHash(effectHash)) {
			return &row
		}
	}
	return nil
}

// Earlier returns the row that answers a call which has not been planned, or nil.
func (l *Ledger) Earlier(ctx context.Context, call audit.Row) (*Earlier, error) {
	var answers answerFacts
	answers.need(call)
	err := l.db.LookUp(ctx, func(tx *db.Tx) error {
		answers.fetch(tx, time.Now())
		return nil
	})
	return answers.answering(call, ""), err
}

// KeepAnswer keeps the answer of a write whose client never got it, so that a
// repeat of the call is answered and not run.
func (l *Ledger) KeepAnswer(ctx context.Context, row audit.Row, answer []byte) {
	l.trail.Finish(row, func() error {
		return l.db.Write(ctx, func(tx *db.Tx) error {
			keepAnswer(tx, row.ID, answer, KeepAnswersFor)
			return nil
		})
	})
}

// Delivered forgets a kept answer, so that the next such call is a new change. That of a call which was
// approved, or in doubt, stays for its time: the agent may be asking again only to see whether it has run.
func (l *Ledger) Delivered(ctx context.Context, id int64) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		tx.Do(`UPDATE mcp_audit SET delivered = ?,
			undelivered = CASE WHEN (approved_by <> '' OR resolved_by <> '') AND request_hash <> '' THEN undelivered ELSE '' END
			WHERE id = ? AND store_id = ?`, true, id, tx.Store)
		return nil
	})
}

func keepAnswer(tx *db.Tx, id int64, answer []byte, lasts time.Duration) {
	tx.Do("UPDATE mcp_audit SET undelivered = ?, undelivered_until = ?, delivered = ? WHERE id = ? AND store_id = ?",
		strings.ToValidUTF8(string(answer), "\uFFFD"), time.Now().Add(lasts), false, id, tx.Store)
}
