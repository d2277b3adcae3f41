package dispatcher

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// lockWait is how long a call waits for others on the same record or key.
const lockWait = 20 * time.Second

var errBusy = policy.Refusef(policy.Busy, "another write to the same record has not finished")

// queues line up the calls of this process that wait for one record, so that
// only the first plans again. The lock itself is in the ledger.
type queues struct {
	mu     sync.Mutex
	byLock map[string]*queue
}

type queue struct {
	front   *semaphore.Weighted
	members int
}

func (qs *queues) join(lock string) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.byLock == nil {
		qs.byLock = map[string]*queue{}
	}
	if qs.byLock[lock] == nil {
		qs.byLock[lock] = &queue{front: semaphore.NewWeighted(1)}
	}
	qs.byLock[lock].members++
	return qs.byLock[lock]
}

func (qs *queues) leave(lock string) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	q := qs.byLock[lock]
	if q.members--; q.members == 0 {
		delete(qs.byLock, lock)
	}
	return q
}

// A waiter is what a call keeps from one try to the next.
type waiter struct {
	d *Dispatcher
	c call
	// arrived is the call's first mark, once hasArrived.
	arrived    ledger.Mark
	hasArrived bool
	// front is the lock whose queue the call is at the front of, or "".
	front string
	// planKey is that of the stored plan which the call has seen, or "".
	planKey string
	// asked has the rows in doubt that the store has been asked about.
	asked map[int64]bool
}

// settleOnce is settleRows for those rows that the call has not met before.
func (w *waiter) settleOnce(ctx context.Context, resends bool, rows ...int64) bool {
	rows = slices.DeleteFunc(rows, func(row int64) bool { return w.asked[row] })
	if w.asked == nil {
		w.asked = map[int64]bool{}
	}
	for _, row := range rows {
		w.asked[row] = true
	}
	// A dry run sends nothing again.
	return w.d.settleRows(ctx, resends && !w.c.dryRun, rows...)
}

// settleObstacle reports whether a write in doubt that has stopped the call is out of the way now.
func (w *waiter) settleObstacle(ctx context.Context, made decision) bool {
	if made.Refusal == nil || made.Refusal.Write == nil || !made.Refusal.Write.Settles {
		return false
	}
	other := made.Refusal.Write
	return w.settleOnce(ctx, other.CallHash == w.c.hash, other.Row)
}

// mark returns the present moment on the trail.
func (w *waiter) mark(ctx context.Context) (ledger.Mark, error) {
	mark, err := w.d.ledger.Mark(ctx)
	if err != nil {
		return 0, w.d.trailDown(w.c, err)
	}
	if !w.hasArrived {
		w.arrived, w.hasArrived = mark, true
	}
	return mark, nil
}

// awaitRecords returns once the locks look free, and the caller is still let in.
// It asks the ledger, so waiting costs the store nothing.
func (w *waiter) awaitRecords(ctx context.Context, locks plan.Locks) error {
	if len(locks) == 0 {
		// Another call got to the stored plan first.
		return nil
	}
	if err := w.queue(ctx, locks[0]); err != nil {
		return err
	}
	for pause := time.Millisecond; ; pause = longer(pause) {
		if err := sleep(ctx, w.c.started, pause); err != nil {
			return err
		}
		if locked, err := w.d.ledger.IsLocked(context.WithoutCancel(ctx), locks, 0); err != nil {
			return w.d.trailDown(w.c, err)
		} else if !locked {
			return w.d.readmit(ctx, w.c, true)
		}
	}
}

// queue waits until the call is at the front of its record's queue.
func (w *waiter) queue(ctx context.Context, lock string) error {
	if w.front != "" {
		return nil
	}
	waiting, cancel := context.WithDeadline(ctx, w.c.started.Add(lockWait))
	defer cancel()
	if w.d.queues.join(lock).front.Acquire(waiting, 1) == nil {
		w.front = lock
		return nil
	}
	w.d.queues.leave(lock)
	if ctx.Err() != nil {
		return errCancelled
	}
	return errBusy
}

func (w *waiter) leave() {
	if w.front != "" {
		w.d.queues.leave(w.front).front.Release(1)
	}
}

// readmit checks the credential of a call that has taken a while, since it may have ended.
func (d *Dispatcher) readmit(ctx context.Context, c call, fresh bool) error {
	caller := c.caller.Again(context.WithoutCancel(ctx), fresh)
	bound := d.bind(c.served.tools, caller)
	if refusal := cmp.Or(d.permit(c.tool, bound), d.permit(c.acting(), bound)); refusal != nil {
		return refusal
	}
	return nil
}

func longer(pause time.Duration) time.Duration { return min(2*pause, 200*time.Millisecond) }

// sleep pauses a call that has waited since a time, or says why it should wait no more.
func sleep(ctx context.Context, since time.Time, pause time.Duration) error {
	if time.Since(since) > lockWait {
		return errBusy
	}
	select {
	// Jitter keeps replicas from retrying at the same moment.
	case <-time.After(pause/2 + rand.N(pause)):
		return nil
	case <-ctx.Done():
		return errCancelled
	}
}
