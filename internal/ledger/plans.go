package ledger

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const (
	planLasts = 24 * time.Hour
	// A run that starts no effect for this long may be taken over. That is safe even if it lives.
	planIdle = 5 * time.Second
)

// A StoredPlan is a plan of several effects that has begun.
type StoredPlan struct {
	ID int64
	// Key is the idempotency key that carries it on.
	Key, CallHash string
	// Content is empty once the plan has expired.
	Content []byte
	// Running says that another call is at work on it.
	Running bool
	// Sent has the effects that were, or may have been, made.
	Sent []SentEffect

	toolHash          string
	runID, approvalID int64
}

// A SentEffect is the row of one effect of a stored plan.
type SentEffect struct {
	Seq     int
	Row     int64
	Outcome audit.Outcome
	Reply   []byte
	// Settles is set for one in doubt that the server may yet settle.
	Settles *policy.Write
}

// InDoubt returns the rows of the effects that the server may yet settle.
func (p *StoredPlan) InDoubt() (rows []int64) {
	for _, sent := range p.Sent {
		if sent.Settles != nil {
			rows = append(rows, sent.Row)
		}
	}
	return rows
}

// IsOf reports whether the plan was made by a tool file that does the same as this one.
// An earlier release stored the hash of the whole file.
func (p *StoredPlan) IsOf(tool *registry.Tool) bool {
	return p.toolHash == tool.Behaviour || p.toolHash == toolHash(tool)
}

// PlanKey is the idempotency key of a plan whose call had none.
func PlanKey(id int64) string { return fmt.Sprint("plan-", id) }

// FindPlan returns the plan that the call of this row carries on, or nil. With a
// key, that is the key's. Without one, it is an unfinished plan of the same call.
func (l *Ledger) FindPlan(ctx context.Context, row audit.Row) (p *StoredPlan, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		if p, err = findPlan(tx, row); p == nil {
			return err
		}
		return p.load(tx)
	})
	return p, err
}

func findPlan(tx *db.Tx, row audit.Row) (*StoredPlan, error) {
	scan := func(rows db.Row) (p StoredPlan, err error) {
		var claimedAt, lastEffectAt time.Time
		var outcome audit.Outcome
		err = rows.Scan(&p.ID, &p.Key, &p.CallHash, &p.toolHash, &p.runID, &p.approvalID, db.TimeInto(&claimedAt), db.TimeInto(&lastEffectAt), &outcome)
		p.Running = outcome == audit.Pending && min(time.Since(claimedAt), time.Since(lastEffectAt)) < planIdle
		return p, err
	}
	// A run's effects show that it lives. Noting each in the plan's row would have SQLite write all its content again.
	const query = `SELECT p.id, p.idempotency_key, p.call_hash, p.tool_hash, p.run_id, p.approval_id, p.active_at,
		coalesce((SELECT max(c.made_at) FROM mcp_changes c WHERE c.store_id = p.store_id AND c.plan_id > 0 AND c.plan_id = p.id), p.active_at), a.outcome
		FROM mcp_plans p JOIN mcp_audit a ON a.id = p.run_id WHERE p.store_id = ? AND p.caller = ? AND `
	if row.IdempotencyKey != "" {
		return db.First(tx, scan, query+"p.idempotency_key = ?", tx.Store, row.Caller, row.IdempotencyKey)
	}
	open, err := db.All(tx, scan, query+"NOT p.finished AND p.content <> '' AND p.expires_at > ? ORDER BY p.id DESC", tx.Store, row.Caller, time.Now())
	for _, p := range open {
		if SameCall(audit.Row{CallHash: p.CallHash}, row.CallHash) {
			return &p, err
		}
	}
	return nil, err
}

func (p *StoredPlan) load(tx *db.Tx) error {
	content, err := db.First(tx, db.ScanOne[[]byte], "SELECT content FROM mcp_plans WHERE store_id = ? AND id = ? AND expires_at > ?", tx.Store, p.ID, time.Now())
	if content == nil {
		return err
	}
	p.Content = *content
	scan := func(rows db.Row) (e SentEffect, err error) {
		var w policy.Write
		if err = rows.Scan(&e.Seq, &e.Row, &e.Outcome, &e.Reply, &w.Settles, db.TimeInto(&w.Deadline)); w.Settles {
			e.Settles = &w
		}
		return e, err
	}
	p.Sent, err = db.All(tx, scan, `SELECT c.seq, a.id, a.outcome, c.reply, a.clues <> '', a.deadline FROM mcp_changes c JOIN mcp_audit a ON a.id = c.audit_id
		WHERE c.store_id = ? AND c.plan_id > 0 AND c.plan_id = ? ORDER BY c.seq`, tx.Store, p.ID)
	return err
}

// beginStored decides on a plan that is stored or carried on. The verdict is to wait
// if another call has done either since this one looked.
func (r *reserving) beginStored(tx *db.Tx) error {
	r.Reservation = Reservation{Decision: policy.Decision{Verdict: policy.Wait}}
	call := r.Row
	if r.Resumes != nil {
		call.IdempotencyKey = r.Resumes.Key
	}
	found, err := findPlan(tx, call)
	if err != nil || (found == nil) != (r.Resumes == nil) {
		return err
	}
	if found != nil {
		if taken, err := takeOver(tx, found, r.Resumes); !taken || err != nil {
			return err
		}
	}
	dropDeadReservations(tx)
	return commit(tx, r)
}

// takeOver ends the row of a run that has gone quiet, after which it can start nothing.
func takeOver(tx *db.Tx, now, seen *StoredPlan) (taken bool, err error) {
	sent, err := tx.Number("SELECT count(*) FROM mcp_changes WHERE store_id = ? AND plan_id > 0 AND plan_id = ?", tx.Store, now.ID)
	if err != nil || now.ID != seen.ID || now.runID != seen.runID || now.Running || int(sent) != len(seen.Sent) {
		return false, err
	}
	tx.Do(dropReservation, now.runID)
	return true, audit.SealAll(tx, func(run *audit.Row) {
		run.Outcome, run.Reason = audit.Partial, string(policy.TakenOver)
		run.Detail = "this call stopped without an outcome, and a later one took its plan over"
	}, "id = ?", now.runID)
}

const dropReservation = "DELETE FROM mcp_usage WHERE audit_id = ? AND seq > 0"

func dropDeadReservations(tx *db.Tx) {
	tx.Do("DELETE FROM mcp_usage WHERE store_id = ? AND seq > 0 AND used_at < ?", tx.Store, time.Now())
}

// claimPlan stores a new plan, or makes this call the one that runs a stored plan.
func (r *reserving) claimPlan(g *group) {
	row := r.Reservation.Row
	switch {
	case r.Resumes != nil:
		r.Reservation.PlanID = r.Resumes.ID
		g.tx.Update("mcp_plans", "id run_id active_at approval_id", []any{r.Resumes.ID, row.ID, g.now, cmp.Or(row.ApprovalID, r.Resumes.approvalID)})
	case r.Content != nil:
		r.Reservation.PlanID = row.ID
		const columns = "id store_id caller idempotency_key call_hash tool_hash content finished approval_id run_id active_at expires_at"
		values := []any{
			row.ID, g.tx.Store, row.Caller, cmp.Or(row.IdempotencyKey, PlanKey(row.ID)), row.CallHash,
			r.Plan.Tool.Behaviour, r.Content(), false, row.ApprovalID, row.ID, g.now, g.now.Add(planLasts),
		}
		g.afterRows = append(g.afterRows, func() { g.tx.Insert("mcp_plans", columns, values) })
	}
}

// endRun gives back what a plan's call reserved for the effects that did not run.
// A plan of which nothing was ever sent is dropped, so that a repeat plans afresh.
func endRun(tx *db.Tx, row audit.Row, planID int64) {
	if !row.IsPlan() {
		return
	}
	tx.Do(dropReservation, row.ID)
	switch {
	case row.Outcome == audit.OK:
		tx.Do("UPDATE mcp_plans SET finished = ? WHERE id = ? AND run_id = ?", true, planID, row.ID)
	case row.Outcome == audit.Error && planID == row.ID:
		tx.Do("DELETE FROM mcp_plans WHERE id = ? AND run_id = ?", planID, row.ID)
	}
}
