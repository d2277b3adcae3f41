// Package inflight bounds how many calls hold a large reply of the store, many replies or a large plan at once.
// A reply takes many times its size once it is decoded.
package inflight

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A reply over each of these sizes needs a place of that class.
const (
	Large = 64 << 10
	Huge  = 1 << 20
)

// worthCollecting is the size of a reply whose garbage must not lie beside the next huge one.
const worthCollecting = 2 << 20

// A Pool has the places of one process.
type Pool struct {
	large, huge, wide chan struct{}
	plans             *planRooms
	// hasGarbage says that the last holder of the huge place had a reply worth collecting.
	hasGarbage atomic.Bool

	mu     sync.Mutex
	shares map[string]*share
}

// NewPool returns an empty one.
func NewPool() *Pool {
	return &Pool{
		large: make(chan struct{}, 6), huge: make(chan struct{}, 1), wide: make(chan struct{}, maxWide),
		plans: newPlanRooms(), shares: map[string]*share{},
	}
}

// NoRoom answers a call that has waited too long for a place.
func NoRoom() error {
	return &service.Error{Code: "overloaded", Message: "the server is busy with other large answers; try again, or ask for fewer rows"}
}

// A Lease is one call's places. It takes at most one of each class, the large
// one first, so that no two calls wait for each other.
type Lease struct {
	pool              *Pool
	caller            string
	mu                sync.Mutex
	hasLarge, hasHuge bool
	plan              planClaim
}

type leaseKey struct{}

// Lease returns a context whose replies count against the pool, until Release.
func (p *Pool) Lease(ctx context.Context, caller string) (context.Context, *Lease) {
	l := &Lease{pool: p, caller: caller, plan: planClaim{rooms: p.plans}}
	return context.WithValue(ctx, leaseKey{}, l), l
}

// Detach returns a context for reads that outlive their call, and so its lease.
func Detach(ctx context.Context) context.Context {
	return context.WithValue(ctx, leaseKey{}, (*Lease)(nil))
}

// Release gives the places back.
func (l *Lease) Release() {
	l.plan.end()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.hasLarge {
		<-l.pool.large
	}
	if l.hasHuge {
		<-l.pool.huge
	}
	l.pool, l.hasLarge, l.hasHuge = nil, false, false
}

// Await returns once the context's call may hold a reply of this size.
func Await(ctx context.Context, size int64) error {
	if size <= Large {
		return nil
	}
	l, _ := ctx.Value(leaseKey{}).(*Lease)
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.pool == nil {
		return nil
	}
	if err := take(ctx, l.pool.large, &l.hasLarge); err != nil || size <= Huge {
		return err
	}
	return l.takeHuge(ctx, size)
}

// takeHuge clears away the last holder's values. The collector last saw them
// alive, so by itself it would let the heap grow to three times as much.
func (l *Lease) takeHuge(ctx context.Context, size int64) error {
	isNew := !l.hasHuge
	if err := take(ctx, l.pool.huge, &l.hasHuge); err != nil {
		return err
	}
	if isNew && l.pool.hasGarbage.Swap(false) {
		runtime.GC()
	}
	if size > worthCollecting {
		l.pool.hasGarbage.Store(true)
	}
	return nil
}

func take(ctx context.Context, places chan struct{}, held *bool) error {
	if *held {
		return nil
	}
	select {
	case places <- struct{}{}:
		*held = true
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
