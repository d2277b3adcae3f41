package audit

import (
	"context"
	"time"
)

// pendingFor is how long a row may stay pending: a store call, the wait for
// the trail on either side of it, and room for clocks that differ.
const pendingFor = 90 * time.Second

func insertRow(t *tx, r *Row, deadline time.Time) (int64, error) {
	var until any
	if !deadline.IsZero() {
		until = deadline
	}
	return t.insert(`INSERT INTO mcp_audit
		(store_id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms, deadline)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.store, r.Tool, string(r.Arguments), string(r.Outcome), nullable(r.Detail), r.CalledAt,
		string(r.Kind), r.Caller, r.Transport, r.Client, r.Reason, r.DurationMS, until)
}

// Record writes the finished row of a write that never reached the store.
func (t *Trail) Record(ctx context.Context, row *Row) error {
	row.Kind = KindWrite
	row.tidy()
	return t.write(ctx, func(tx *tx) (err error) {
		row.ID, err = insertRow(tx, row, time.Time{})
		return err
	})
}

// Begin writes row as pending. Unless it returns nil, the write must not run.
func (t *Trail) Begin(ctx context.Context, row *Row) error {
	row.Kind, row.Outcome = KindWrite, Pending
	row.tidy()
	return t.write(ctx, func(tx *tx) (err error) {
		row.ID, err = insertRow(tx, row, time.Now().Add(pendingFor))
		return err
	})
}

// Complete gives a pending row its outcome. If that cannot be written, the row
// becomes unknown at its deadline.
func (t *Trail) Complete(ctx context.Context, row *Row) (err error) {
	row.tidy()
	giveUp := time.Now().Add(lockWait)
	for wait := 50 * time.Millisecond; ; wait *= 2 {
		err = t.write(ctx, func(tx *tx) error { return complete(tx, row) })
		if err == nil || time.Now().Add(wait).After(giveUp) {
			return err
		}
		time.Sleep(wait)
	}
}

func complete(t *tx, r *Row) error {
	_, err := t.exec(`UPDATE mcp_audit SET outcome = ?, detail = ?, reason = ?, duration_ms = ?
		WHERE store_id = ? AND id = ? AND outcome = 'pending'`,
		string(r.Outcome), nullable(r.Detail), r.Reason, r.DurationMS, t.store, r.ID)
	return err
}
