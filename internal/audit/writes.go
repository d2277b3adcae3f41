package audit

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// pendingFor is how long a row may stay pending: a store call, the wait for
// the trail on either side of it, and room for clocks that differ.
const pendingFor = 90 * time.Second

func insertRow(t *tx, r *Row) (err error) {
	var deadline any
	if !r.deadline.IsZero() {
		deadline = r.deadline
	}
	r.ID, err = t.insert(`INSERT INTO mcp_audit
		(store_id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms,
		deadline, approval_id, approved_by, idempotency_key, call_hash, request_hash, subject)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.store, r.Tool, string(r.Arguments), string(r.Outcome), nullable(r.Detail), r.CalledAt,
		string(r.Kind), r.Caller, r.Transport, r.Client, r.Reason, r.DurationMS,
		deadline, r.ApprovalID, r.ApprovedBy, r.IdempotencyKey, r.CallHash, r.RequestHash, r.Subject)
	return err
}

// begin inserts a write's row as pending.
func begin(t *tx, r *Row) error {
	r.Kind, r.Outcome, r.deadline = KindWrite, Pending, time.Now().Add(pendingFor)
	r.tidy()
	return insertRow(t, r)
}

// record inserts a write's row that already has its outcome.
func record(t *tx, r *Row) error {
	r.Kind = KindWrite
	r.tidy()
	if err := insertRow(t, r); err != nil {
		return err
	}
	return seal(t, r)
}

// Record writes the finished row of a write that never reached the store.
func (t *Trail) Record(ctx context.Context, row *Row) error {
	return t.write(ctx, func(tx *tx) error { return record(tx, row) })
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
	if err := seal(t, r); err != nil || r.Outcome != Error || r.ChainHash == "" {
		return err
	}
	return giveBack(t, r.ID)
}

// An Actor is a person who acts on the trail itself.
type Actor struct{ ID, Transport string }

// recordAct puts a person's act on the trail. Its name has a dot, which no tool's has.
func recordAct(t *tx, by Actor, name string, arguments map[string]any) (*Row, error) {
	row := &Row{Tool: name, Arguments: jsonvalue.MustEncode(arguments), Outcome: OK, CalledAt: time.Now(), Caller: by.ID, Transport: by.Transport}
	return row, record(t, row)
}

// refusal says why an act is not allowed, as opposed to a fault of the database.
func refusal(status int, format string, args ...any) error {
	codes := map[int]string{http.StatusBadRequest: "validation_failed", http.StatusForbidden: "forbidden", http.StatusNotFound: "not_found", http.StatusConflict: "conflict"}
	return &service.Error{Status: status, Code: codes[status], Message: fmt.Sprintf(format, args...)}
}
