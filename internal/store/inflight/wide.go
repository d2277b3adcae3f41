package inflight

import (
	"context"
	"time"
)

// Replies that are each small add up, so only so many calls make many reads at once.
// One caller gets a share of those places, since a slow store keeps them taken.
const (
	maxWide          = 24
	maxWideForCaller = 8
	maxWideWait      = 30 * time.Second
)

// A share is one caller's places. It is kept while any of its calls holds or awaits one.
type share struct {
	places chan struct{}
	calls  int
}

func (p *Pool) join(caller string) *share {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shares[caller] == nil {
		p.shares[caller] = &share{places: make(chan struct{}, maxWideForCaller)}
	}
	p.shares[caller].calls++
	return p.shares[caller]
}

func (p *Pool) leave(caller string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shares[caller].calls--; p.shares[caller].calls == 0 {
		delete(p.shares, caller)
	}
}

// Wide runs reads once the context's call may make many of them.
func Wide(ctx context.Context, reads func() error) error {
	l, _ := ctx.Value(leaseKey{}).(*Lease)
	if l == nil {
		return reads()
	}
	l.mu.Lock()
	pool, hasLarge := l.pool, l.hasLarge
	l.mu.Unlock()
	// The calls ahead may be waiting for the place that this one holds.
	if pool == nil || hasLarge {
		return reads()
	}
	own := pool.join(l.caller)
	defer pool.leave(l.caller)
	waiting, cancel := context.WithTimeout(ctx, maxWideWait)
	defer cancel()
	for _, places := range []chan struct{}{own.places, pool.wide} {
		if take(waiting, places, new(bool)) != nil {
			return NoRoom()
		}
		defer func() { <-places }()
	}
	return reads()
}
