package ledger

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// outcomeWait is how long a made effect's outcome waits for a commit to share.
const outcomeWait = 10 * time.Millisecond

// A Lane takes effects of a plan one after another. It stores the outcome of one
// with the pending row of the next, which saves a transaction, and still has at
// most one row pending. It is for one goroutine, which must call Flush at the end.
type Lane struct {
	ledger  *Ledger
	wait    time.Duration
	waiting *waitingOutcome
}

type waitingOutcome struct {
	row audit.Row
	end Ending
	// alone stores it if no next effect comes in time, and then closes stored.
	alone  *time.Timer
	stored chan struct{}
}

// NewLane returns one in which nothing waits.
func (l *Ledger) NewLane() *Lane { return &Lane{ledger: l, wait: outcomeWait} }

// Start decides on one effect, in one transaction with its pending row. Unless
// the verdict is policy.Run, the effect must not be sent.
func (n *Lane) Start(ctx context.Context, t Turn) (r Reservation, err error) {
	t.Row.Subject = encodeLocks(t.Claim.Locks)
	if !t.Effect.Service.Idempotent {
		t.Row.RequestHash = requestHash(t.Effect.Hash())
	}
	earlier := n.takeWaiting()
	err = n.ledger.writeOrAbandon(ctx, &r, func(tx *db.Tx) (err error) {
		r = Reservation{Row: t.Row}
		if earlier != nil {
			if err := storeOutcome(tx, earlier.row, earlier.end); err != nil {
				return err
			}
		}
		if r.Decision, err = decideTurn(tx, t); err != nil || r.Verdict != policy.Run {
			return err
		}
		return r.startTurn(tx, t)
	})
	if err != nil && earlier != nil {
		n.ledger.Complete(ctx, earlier.row, earlier.end)
	}
	return r, err
}

// Complete is the ledger's, for the row of the last Start. Only a success waits.
func (n *Lane) Complete(ctx context.Context, row audit.Row, end Ending) {
	if row.Outcome != audit.OK {
		n.ledger.Complete(ctx, row, end)
		return
	}
	stored := make(chan struct{})
	alone := time.AfterFunc(n.wait, func() {
		defer close(stored)
		n.ledger.Complete(ctx, row, end)
	})
	n.waiting = &waitingOutcome{row: row, end: end, alone: alone, stored: stored}
}

// Flush stores an outcome that still waits.
func (n *Lane) Flush(ctx context.Context) {
	if last := n.takeWaiting(); last != nil {
		n.ledger.Complete(ctx, last.row, last.end)
	}
}

// takeWaiting returns the outcome that the caller must store, or nil.
func (n *Lane) takeWaiting() *waitingOutcome {
	last := n.waiting
	n.waiting = nil
	if last == nil || last.alone.Stop() {
		return last
	}
	<-last.stored
	return nil
}
