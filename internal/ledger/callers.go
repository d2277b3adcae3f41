package ledger

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// callerFacts say whose agent key has ended, and who is paused.
type callerFacts struct {
	ids, keyNames set[string]

	keys   map[string]auth.Key
	paused set[string]
}

func (f *callerFacts) need(c Caller) {
	f.ids.add(c.ID)
	f.keyNames.add(c.KeyName)
}

func (f *callerFacts) fetch(tx *db.Tx) {
	if f.ids != nil {
		tx.Fetch(func(row db.Row) error {
			caller, err := db.ScanOne[string](row)
			f.paused.add(caller)
			return err
		}, "SELECT caller FROM mcp_pauses WHERE store_id = ?", tx.Store)
	}
	if f.keyNames != nil {
		f.keys = map[string]auth.Key{}
		tx.Fetch(func(row db.Row) error {
			var k auth.Key
			err := row.Scan(&k.Name, &k.Profile, db.TimeInto(&k.ExpiresAt), db.TimeInto(&k.RevokedAt))
			f.keys[k.Name] = k
			return err
		}, "SELECT name, profile, expires_at, revoked_at FROM mcp_keys WHERE store_id = ? AND name IN {set}", tx.Store, f.keyNames.list())
	}
}

// of returns the facts that are about the caller alone.
func (f *callerFacts) of(c Caller) (facts policy.Facts) {
	if key, found := f.keys[c.KeyName]; found && key.Status() != auth.Active {
		facts.CallerEnded = key.Status()
	} else if found && key.Profile != c.KeyProfile {
		facts.CallerEnded = "bound to another profile since this call began; repeat the call to have it judged by that"
	}
	facts.Paused = !c.IsPerson && (f.paused[c.ID] || f.paused[auth.Everyone])
	return facts
}

// EndApprovalsOf ends those that a caller could still use, also for the rest of a plan.
func EndApprovalsOf(tx *db.Tx, caller string) {
	tx.Do("UPDATE mcp_approvals SET binding = '', status = CASE status WHEN 'used' THEN 'used' ELSE 'outdated' END "+
		"WHERE store_id = ? AND caller = ? AND status IN ('waiting', 'approved', 'used') AND binding <> '' AND (status = 'used' OR expires_at > ?)", tx.Store, caller, time.Now())
}

// MayGoOn says why a write that has started must not be sent again, or returns nil.
func (l *Ledger) MayGoOn(ctx context.Context, c Caller) (*policy.Refusal, error) {
	var callers callerFacts
	callers.need(c)
	err := l.db.LookUp(ctx, func(tx *db.Tx) error {
		callers.fetch(tx)
		return nil
	})
	return policy.Decide(policy.Claim{}, callers.of(c)).Refusal, err
}
