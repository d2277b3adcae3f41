package dispatcher

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// queues line up the calls of this process that wait for one record, so that
// only the first plans again. The lock itself is in the ledger.
type queues struct {
	mu    sync.Mutex
	byKey map[string]*queue
}

type queue struct {
	front   *semaphore.Weighted
	members int
}

// A turn is one call's place in a queue.
type turn struct {
	queues *queues
	// key is set while the call is at the front.
	key string
	// arrived is nil until the call reads a record or waits for one.
	arrived *ledger.Mark
}

func (qs *queues) newTurn() *turn { return &turn{queues: qs} }

// take waits until the call is at the front of its record's queue.
func (t *turn) take(ctx context.Context, c call, locks plan.Locks) error {
	if t.key != "" {
		return nil
	}
	key := locks.Keys[0]
	waiting, cancel := context.WithDeadline(ctx, c.started.Add(lockWait))
	defer cancel()
	if t.queues.join(key).front.Acquire(waiting, 1) == nil {
		t.key = key
		return nil
	}
	t.queues.leave(key)
	if ctx.Err() != nil {
		return errCancelled
	}
	return errBusy
}

func (t *turn) end() {
	if t.key != "" {
		t.queues.leave(t.key).front.Release(1)
		t.key = ""
	}
}

func (qs *queues) has(key string) bool {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	return qs.byKey[key] != nil
}

func (qs *queues) join(key string) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if qs.byKey == nil {
		qs.byKey = map[string]*queue{}
	}
	if qs.byKey[key] == nil {
		qs.byKey[key] = &queue{front: semaphore.NewWeighted(1)}
	}
	qs.byKey[key].members++
	return qs.byKey[key]
}

func (qs *queues) leave(key string) *queue {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	q := qs.byKey[key]
	q.members--
	if q.members == 0 {
		delete(qs.byKey, key)
	}
	return q
}
