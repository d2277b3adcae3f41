package ledger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// recentFor is how long an approver is told that the same change has been made.
const recentFor = 24 * time.Hour

// Recent returns the last row that made one of a plan's effects and is not undone, if making that twice does harm, or nil.
func (l *Ledger) Recent(ctx context.Context, p *plan.Plan) (recent *policy.Repeat, err error) {
	var hashes set[string]
	records := set[string]{}
	for _, e := range p.Effects {
		if !e.Service.Idempotent && e.Undo == nil {
			hashes.add(e.Hash())
			records[e.RecordKey] = true
		}
	}
	if hashes == nil {
		return nil, nil
	}
	scan := func(row db.Row) (r policy.Repeat, err error) {
		err = row.Scan(&r.Row, db.TimeInto(&r.At))
		return r, err
	}
	err = l.db.LookUp(ctx, func(tx *db.Tx) (err error) {
		// The uses have an index by record, and the rows have none.
		recent, err = db.First(tx, scan, `SELECT id, called_at FROM mcp_audit WHERE outcome = 'ok' AND substr(request_hash, 1, 32) IN {set} AND id IN
			(SELECT audit_id FROM mcp_usage WHERE store_id = ? AND profile IN (SELECT name FROM mcp_profiles WHERE store_id = ?)
			AND measure = 'changes' AND record IN {set} AND used_at > ?)
			AND NOT EXISTS (SELECT 1 FROM mcp_changes c WHERE c.audit_id = mcp_audit.id AND c.undone_by <> 0) ORDER BY id DESC`,
			hashes.list(), tx.Store, tx.Store, records.list(), time.Now().Add(-recentFor))
		return err
	})
	return recent, err
}

// NoteRepeat adds to a waiting approval that the same change has been made.
func (l *Ledger) NoteRepeat(ctx context.Context, a *Approval, repeat *policy.Repeat) error {
	details := a.Details
	details.Repeats = repeat
	details.Told = details.Reasons()
	return l.db.Write(ctx, func(tx *db.Tx) error {
		tx.Do("UPDATE mcp_approvals SET details = ? WHERE id = ? AND status = 'waiting'", string(jsonvalue.MustEncode(details)), a.ID)
		return nil
	})
}

// An Unfinished is a stopped plan, and the first of a new plan's effects that it has made already.
type Unfinished struct {
	ID          int64
	Caller, Key string
	Effect      *plan.Effect
}

// Unfinished returns a plan of the same tool that p would repeat a part of, or nil.
func (l *Ledger) Unfinished(ctx context.Context, p *plan.Plan) (found *Unfinished, err error) {
	byRecord, byHash := map[string]*plan.Effect{}, map[string]*plan.Effect{}
	for _, e := range slices.Backward(p.Effects) {
		byRecord[e.Record], byHash[requestHash(e.Hash())] = e, e
	}
	delete(byRecord, "")
	// Two calls on one record take turns, so a running one is no stopped one.
	takesTurns := len(p.Locks()) > 0
	visit := func(row db.Row) error {
		var u Unfinished
		var record, hash string
		var running bool
		err := row.Scan(&u.ID, &u.Caller, &u.Key, &running, &record, &hash)
		if u.Effect = cmp.Or(byRecord[record], byHash[hash]); u.Effect != nil && found == nil && (!running || !takesTurns) {
			found = &u
		}
		return err
	}
	err = l.db.LookUp(ctx, func(tx *db.Tx) error {
		now := time.Now()
		return tx.Each(visit, `SELECT p.id, p.caller, p.idempotency_key, run.outcome = 'pending' AND run.deadline > ?, a.record, a.request_hash
			FROM mcp_plans p JOIN mcp_audit run ON run.id = p.run_id JOIN mcp_changes c ON c.store_id = p.store_id AND c.plan_id = p.id AND c.plan_id > 0
			JOIN mcp_audit a ON a.id = c.audit_id
			WHERE p.store_id = ? AND p.content <> '' AND p.expires_at > ? AND NOT p.finished AND a.tool = ?`, now, tx.Store, now, p.Target().Name)
	})
	return found, err
}
