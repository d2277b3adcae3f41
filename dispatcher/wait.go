package dispatcher

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// lockWait is how long a call waits for others on the same record or key.
const lockWait = 20 * time.Second

var errBusy = policy.Refusef(policy.Busy, "another write to the same record has not finished; nothing was changed, so try again in a minute")

// undoWait is how long a write waits for its record only so that it can be undone.
const undoWait = 3 * time.Second

// waitOrForgoUndo never refuses a write that would have run without reading its
// record. If that stays busy, the write goes ahead with no before-image.
func (d *Dispatcher) waitOrForgoUndo(ctx context.Context, c call, p planned, turn *turn) (call, error) {
	if !p.Locks.Yielding {
		return c, d.awaitRecords(ctx, c, p, turn)
	}
	brief := c
	brief.started = c.started.Add(undoWait - lockWait)
	err := d.awaitRecords(ctx, brief, p, turn)
	if !errors.Is(err, errBusy) {
		return c, err
	}
	turn.end()
	c.forgoesUndo = true
	return c, d.readmit(ctx, c)
}

// awaitRecords returns once the plan's records look free, and the caller is
// still let in. It asks the ledger, so waiting costs the store nothing.
func (d *Dispatcher) awaitRecords(ctx context.Context, c call, p planned, turn *turn) error {
	if err := d.queue(ctx, c, p.Locks, turn); err != nil {
		return err
	}
	for pause := time.Millisecond; ; pause = longer(pause) {
		if err := c.sleep(ctx, pause); err != nil {
			return err
		}
		others, err := d.ledger.OpenWrites(context.WithoutCancel(ctx), p.Locks, 0)
		if err != nil {
			return d.trailDown(c, err)
		}
		if decision, _ := policy.CheckLocks(p.Locks, others); decision.Verdict != policy.Wait {
			return d.readmit(ctx, c)
		}
	}
}

// giveWay makes a write that shares its record let the waiting ones go first,
// which a stream of such writes would otherwise shut out.
func (d *Dispatcher) giveWay(ctx context.Context, c call, locks plan.Locks, turn *turn) error {
	if turn.key != "" || locks.Exclusive || len(locks.Keys) == 0 || !d.queues.has(locks.Keys[0]) {
		return nil
	}
	if err := d.queue(ctx, c, locks, turn); err != nil {
		return err
	}
	turn.end()
	return d.readmit(ctx, c)
}

func (d *Dispatcher) queue(ctx context.Context, c call, locks plan.Locks, turn *turn) error {
	if turn.arrived == nil {
		if _, err := d.mark(ctx, c, turn); err != nil {
			return err
		}
	}
	return turn.take(ctx, c, locks)
}

// readmit checks the credential of a call that has waited, since it may have ended.
func (d *Dispatcher) readmit(ctx context.Context, c call) error {
	if refusal := d.permit(c.tool, d.bind(c.served.tools, c.caller.Again(context.WithoutCancel(ctx), true))); refusal != nil {
		return refusal
	}
	return nil
}

func longer(pause time.Duration) time.Duration { return min(2*pause, 200*time.Millisecond) }

// sleep pauses a waiting call, or says why it should wait no more.
func (c call) sleep(ctx context.Context, pause time.Duration) error {
	if time.Since(c.started) > lockWait {
		return errBusy
	}
	select {
	// Replicas must not keep meeting.
	case <-time.After(pause/2 + rand.N(pause)):
		return nil
	case <-ctx.Done():
		return errCancelled
	}
}
