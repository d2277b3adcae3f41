package ledger

import (
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// findTwin returns a write that this one may repeat by mistake, or nil.
func findTwin(tx *db.Tx, a Attempt) (*policy.Write, error) {
	if a.Plan.Tool.Repeatable() || a.Resumes != nil {
		return nil, nil
	}
	if a.Row.IdempotencyKey != "" {
		return findKeylessTwin(tx, a)
	}
	twin, err := findSame(tx, a, "outcome IN ('pending', 'unknown')")
	if twin != nil || err != nil || a.Arrived == nil {
		return twin, err
	}
	// The caller sent this one before it could have had that answer.
	return findSame(tx, a, "chain_seq > ? AND outcome = 'ok' AND caller = ?", int64(*a.Arrived), a.Row.Caller)
}

// findKeylessTwin is for a call with a new idempotency key, which means "again,
// on purpose". A caller cannot mean that before it has heard of the first.
func findKeylessTwin(tx *db.Tx, a Attempt) (*policy.Write, error) {
	twin, err := findSame(tx, a, "outcome = 'pending' AND idempotency_key = '' AND caller = ? AND deadline > ?", a.Row.Caller, time.Now())
	if twin != nil || err != nil {
		return twin, err
	}
	lost, err := findUndelivered(tx, a.Row, a.Plan)
	if lost == nil {
		return nil, err
	}
	return &policy.Write{Row: lost.ID, State: policy.Undelivered}, nil
}

// findSame matches the call as well as the effect: a request that is built from
// a lookup comes out differently once the first has landed.
func findSame(tx *db.Tx, a Attempt, condition string, args ...any) (*policy.Write, error) {
	// With LIKE, SQLite would plan the query again for every write.
	const query = `SELECT id, outcome, subject, deadline FROM mcp_audit WHERE store_id = ? AND kind = 'write'
		AND (substr(request_hash, 1, 32) IN (?, ?) OR (call_hash = ? AND call_hash <> '')) AND `
	same := []any{tx.Store, a.Plan.Hash(), firstFormEffectHash(a.Plan), a.Row.CallHash}
	return db.First(tx, scanWrite, query+condition, append(same, args...)...)
}

// findTwinOfEffect returns a write in doubt, outside the plan's own run, that an effect would repeat.
func findTwinOfEffect(tx *db.Tx, row audit.Row) (*policy.Write, error) {
	return db.First(tx, scanWrite, `SELECT id, outcome, subject, deadline FROM mcp_audit WHERE store_id = ? AND kind = 'write'
		AND outcome IN ('pending', 'unknown') AND request_hash = ? AND parent_id <> ?`, tx.Store, row.RequestHash, row.ParentID)
}
