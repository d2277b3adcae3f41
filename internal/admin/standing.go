package admin

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

// A Standing is what needs a person now.
type Standing struct {
	// Waiting counts approvals, and Unknown the writes that can be settled.
	Waiting, Unknown int64
	// Head is the newest write's row, and Running counts those that have not ended.
	Head, Running int64
	// Paused is the pause of all writes, or nil.
	Paused *Pause
}

// A Pause says who stopped the writes, and when.
type Pause struct {
	By string
	At time.Time
}

// Standing is cheap enough to be asked every few seconds.
func (a *Admin) Standing(ctx context.Context) (s Standing, err error) {
	// The trail stays readable when it cannot be written, and its upkeep logs why.
	_ = a.Trail.ExpirePending(ctx)
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		byOutcome := "SELECT count(*) FROM mcp_audit a" + tx.Hint("mcp_audit_outcome_idx") + " WHERE store_id = ? AND kind = 'write' AND "
		err := tx.Each(func(rows db.Row) error { return rows.Scan(&s.Waiting, &s.Unknown, &s.Running, &s.Head) }, `SELECT
			(SELECT count(*) FROM mcp_approvals WHERE store_id = ? AND `+ledger.IsWaiting+`),
			(`+byOutcome+toSettle+`), (`+byOutcome+`outcome = 'pending'), (`+selectHead(tx)+`)`, tx.Store, time.Now(), time.Now(), tx.Store, tx.Store, tx.Store)
		if err != nil {
			return err
		}
		return tx.Each(func(rows db.Row) error {
			s.Paused = &Pause{}
			return rows.Scan(&s.Paused.By, db.TimeInto(&s.Paused.At))
		}, `SELECT coalesce(a.caller, ''), a.called_at FROM mcp_pauses p LEFT JOIN mcp_audit a ON a.id = p.audit_id
			WHERE p.store_id = ? AND p.caller = ?`, tx.Store, auth.Everyone)
	})
	return s, err
}

func selectHead(tx *db.Tx) string {
	return "SELECT coalesce(max(id), 0) FROM mcp_audit" + tx.Hint("mcp_audit_writes_idx") + " WHERE store_id = ? AND kind = 'write'"
}
