package audit

import "context"

// The questions that a write asks about those before it.

// keyed returns the row that has used up a caller's idempotency key, or nil.
func keyed(t *tx, caller, key string) (*Row, error) {
	return first(t, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
		WHERE store_id = ? AND caller = ? AND idempotency_key = ? AND idempotency_key <> '' AND outcome IN ('pending', 'ok', 'unknown')`,
		t.store, caller, key)
}

// Keyed returns the row that has used up a caller's idempotency key, or nil.
func (t *Trail) Keyed(ctx context.Context, caller, key string) (row *Row, err error) {
	err = t.read(ctx, func(tx *tx) error {
		row, err = keyed(tx, caller, key)
		return err
	})
	return row, err
}

// inDoubt returns a row of the same request that may have taken effect, or nil.
func inDoubt(t *tx, requestHash string) (*Row, error) {
	return first(t, scanRow, "SELECT "+rowColumns+` FROM mcp_audit
		WHERE store_id = ? AND kind = 'write' AND outcome IN ('pending', 'unknown') AND request_hash = ?`, t.store, requestHash)
}

// Only writes that ran have a subject.
const countSubject = "SELECT count(*) FROM mcp_audit WHERE store_id = ? AND subject = ? AND subject <> ''"

// Version counts the finished writes to a subject. Admit rules Stale if any
// other has begun, so a lookup made after this call is still current then.
func (t *Trail) Version(ctx context.Context, subject string) (version int64, err error) {
	err = t.read(ctx, func(tx *tx) error {
		version, err = tx.number(countSubject+" AND outcome <> 'pending'", tx.store, subject)
		return err
	})
	return version, err
}
