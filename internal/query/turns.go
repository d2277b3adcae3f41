package query

import (
	"context"
	"sync"
)

// MaxRunning is how many statements run at once. One caller gets all but one of the places.
const MaxRunning = 3

// turns keeps one caller's slow statements from holding up everybody else's.
type turns struct {
	mu       sync.Mutex
	running  int
	byCaller map[string]int
	// freed is closed when a statement ends.
	freed chan struct{}
}

func (t *turns) take(ctx context.Context, caller string) (giveBack func(), err error) {
	for {
		freed := t.try(caller)
		if freed == nil {
			return func() { t.giveBack(caller) }, nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// try returns nil if it has taken a place, and else what to wait for.
func (t *turns) try(caller string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.freed == nil {
		t.freed, t.byCaller = make(chan struct{}), map[string]int{}
	}
	if t.running == MaxRunning || t.byCaller[caller] == MaxRunning-1 {
		return t.freed
	}
	t.running++
	t.byCaller[caller]++
	return nil
}

func (t *turns) giveBack(caller string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running--
	if t.byCaller[caller]--; t.byCaller[caller] == 0 {
		delete(t.byCaller, caller)
	}
	close(t.freed)
	t.freed = make(chan struct{})
}
