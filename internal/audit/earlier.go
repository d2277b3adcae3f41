package audit

import (
	"context"
	"database/sql"
	"strings"
)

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

// inDoubt returns the id and outcome of a row that may have had the request's effect,
// or nil: an unknown one with the same effect, or a pending one that is the same to the letter.
func inDoubt(t *tx, requestHash string) (*Row, error) {
	effect, _, _ := strings.Cut(requestHash, ":")
	scan := func(rows *sql.Rows) (r Row, err error) {
		err = rows.Scan(&r.ID, &r.Outcome)
		return r, err
	}
	// With LIKE, SQLite would plan the query again for every write.
	return first(t, scan, `SELECT id, outcome FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND outcome IN ('pending', 'unknown')
		AND (request_hash = ? OR (outcome = 'unknown' AND substr(request_hash, 1, ?) = ?))`, t.store, requestHash, len(effect)+1, effect+":")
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
