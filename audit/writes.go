package audit

import (
	"context"
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

const (
	// PendingFor is how long a row may stay pending: a store call, the wait for
	// the trail on either side of it, and room for clocks that differ.
	PendingFor = 90 * time.Second
	// answerWait is how long a caller's answer waits for its outcome to be stored.
	answerWait = 5 * time.Second
)

func insertRow(tx *db.Tx, r *Row) (err error) {
	r.form = currentForm
	r.tidy()
	r.ID, err = tx.Insert(`INSERT INTO mcp_audit
		(store_id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms,
		deadline, approval_id, approved_by, idempotency_key, call_hash, request_hash, subject,
		form, summary, record, profile, parent_id, undoes, mask)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		tx.Store, r.Tool, string(r.Arguments), string(r.Outcome), nullable(r.Detail), r.CalledAt,
		string(r.Kind), r.Caller, r.Transport, r.Client, r.Reason, r.DurationMS,
		db.Time(r.Deadline), r.ApprovalID, r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject,
		r.form, r.Summary, r.Record, r.Profile, r.ParentID, r.Undoes, r.Mask)
	return err
}

// Begin inserts a write's row as pending. Seal gives it its outcome.
func Begin(tx *db.Tx, r *Row) error {
	r.Kind = KindWrite
	r.Outcome = Pending
	// Both databases keep microseconds, and the hash must match what is stored.
	r.Deadline = time.Now().Add(PendingFor).Truncate(time.Microsecond)
	return insertRow(tx, r)
}

// Add inserts a write's row that already has its outcome.
func Add(tx *db.Tx, r *Row) error {
	r.Kind = KindWrite
	if err := insertRow(tx, r); err != nil {
		return err
	}
	return Seal(tx, r)
}

// Record writes the finished row of a write that never reached the store.
func (t *Trail) Record(ctx context.Context, row *Row) error {
	return t.db.Write(ctx, func(tx *db.Tx) error { return Add(tx, row) })
}

// Finish runs op, which settles a pending row, again and again until it gets
// through or the row's deadline passes. It returns after a few seconds at most,
// and goes on in the background; Close waits for that.
func (t *Trail) Finish(ctx context.Context, row Row, op func(*db.Tx) error) {
	if err := t.retry(ctx, time.Now().Add(answerWait), op); err != nil {
		t.FinishLater(ctx, row, op)
	}
}

// FinishLater is Finish, all in the background.
func (t *Trail) FinishLater(ctx context.Context, row Row, op func(*db.Tx) error) {
	t.background.Go(func() {
		if err := t.retry(ctx, row.Deadline, op); err != nil {
			t.log.Error("an outcome is missing from the trail", "tool", row.Tool, "row", row.ID, "outcome", row.Outcome, "error", err)
		}
	})
}

func (t *Trail) retry(ctx context.Context, giveUp time.Time, op func(*db.Tx) error) error {
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, time.Second) {
		err := t.db.Write(ctx, op)
		if err == nil || errors.Is(err, db.ErrClosed) || time.Now().Add(wait).After(giveUp) {
			return err
		}
		time.Sleep(wait)
	}
}

// An Actor is a person who acts on the trail or the ledger itself.
type Actor struct{ ID, Transport string }

// ActResolve names the act of settling an unknown outcome.
const ActResolve = "audit.resolve"

// AddAct puts a person's act on the trail. Its name has a dot, which no tool's has.
func AddAct(tx *db.Tx, by Actor, name string, arguments map[string]any) (*Row, error) {
	row := &Row{Tool: name, Arguments: jsonvalue.MustEncode(arguments), Outcome: OK, CalledAt: time.Now(), Caller: by.ID, Transport: by.Transport}
	return row, Add(tx, row)
}

// RecordAct is AddAct in a transaction of its own.
func (t *Trail) RecordAct(ctx context.Context, by Actor, name string, arguments map[string]any) error {
	return t.db.Write(ctx, func(tx *db.Tx) error {
		_, err := AddAct(tx, by, name, arguments)
		return err
	})
}
