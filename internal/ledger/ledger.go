// Package ledger keeps reservations: what writes have taken from limits, the
// approvals and records that they hold, their plans and their before-images. It
// shares the trail's database, so that a decision and its row are one transaction.
package ledger

import (
	"context"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	trail *audit.Trail
	db    *db.DB
	marks db.Rounds[string, int64]
	// upgraded holds the stores whose rows are all of the current form.
	upgraded sync.Map
}

// New returns the ledger beside a trail.
func New(t *audit.Trail) *Ledger { return &Ledger{trail: t, db: t.DB()} }

// A Mark is a moment in the trail's chain. Every write that ended before it is
// seen by a read of the store that is made after it.
type Mark int64

// Mark returns the present one.
func (l *Ledger) Mark(ctx context.Context) (Mark, error) {
	store, err := l.db.StoreOf(ctx)
	if err != nil {
		return 0, err
	}
	length, err := l.marks.Join(store, func() (int64, error) { return l.trail.Length(context.WithoutCancel(ctx)) })
	return Mark(length), err
}

// A Caller is whose write is being judged.
type Caller struct {
	ID string
	// KeyName is that of their agent key, if they have one, and KeyProfile what bound it when the call began.
	KeyName, KeyProfile string
	// IsPerson marks a person's undo, which no pause or denial stops.
	IsPerson bool
}

// since returns the start of a rolling period. 0 is for ever.
func since(now time.Time, per time.Duration) time.Time {
	if per == 0 {
		return time.Unix(0, 0)
	}
	return now.Add(-per)
}
