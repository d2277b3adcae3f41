package dispatcher

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	firstGap = 20 * time.Millisecond
	maxGap   = 2 * time.Second
	// mostTries bounds how often one request is sent while the store answers 429.
	mostTries = 10
)

// A pace spaces out one call's requests once the store has answered 429.
type pace struct {
	// giveUp is when the call must stop starting requests.
	giveUp time.Time

	mu sync.Mutex
	// next is the earliest start of the next request, and gap the time between two.
	next time.Time
	gap  time.Duration
}

// wait returns false if the call ends before its next request may start.
func (p *pace) wait(ctx context.Context) (waited time.Duration, mayStart bool) {
	p.mu.Lock()
	now := time.Now()
	waited = max(0, p.next.Sub(now))
	start := now.Add(waited)
	p.next = start.Add(p.gap)
	p.mu.Unlock()
	if waited == 0 || start.After(p.giveUp) {
		return 0, waited == 0
	}
	select {
	case <-time.After(waited):
		return waited, true
	case <-ctx.Done():
		return 0, false
	}
}

// slowsDown takes note of an answer, and reports whether it asked for fewer requests.
func (p *pace) slowsDown(err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	refusal, refused := errors.AsType[*service.Error](err)
	if !refused || refusal.Status != statusTooManyRequests {
		p.gap -= p.gap / 32
		return false
	}
	p.gap = min(max(firstGap, p.gap*3/2), maxGap)
	if resume := time.Now().Add(max(refusal.RetryAfter, p.gap)); resume.After(p.next) {
		p.next = resume
	}
	return true
}

const statusTooManyRequests = 429

// errOutOfTime ends a plan's reads, which change nothing.
var errOutOfTime = &service.Error{Code: "out_of_time", Message: "the store did not answer this call's reads in time; narrow the filter or shorten the list"}

// do makes a read, again and again while the store asks to slow down. p may be nil.
func (p *pace) do(ctx context.Context, read func() (service.Reply, error)) (reply service.Reply, err error) {
	if p == nil {
		return read()
	}
	err = errOutOfTime
	for range mostTries {
		if _, mayStart := p.wait(ctx); !mayStart || time.Now().After(p.giveUp) {
			break
		}
		if reply, err = read(); !p.slowsDown(err) {
			break
		}
	}
	return reply, err
}
