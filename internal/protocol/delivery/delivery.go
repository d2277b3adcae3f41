// Package delivery joins the dispatcher to a transport, for what a call's result
// does not say: how far it has got, and whether its answer reached the client.
package delivery

import (
	"context"
	"time"
)

// A Receipt belongs to one call, and so to one goroutine.
type Receipt struct{ onLost func() }

type receiptKey struct{}

// Track returns a context for one call, and that call's receipt.
func Track(ctx context.Context) (context.Context, *Receipt) {
	r := &Receipt{}
	return context.WithValue(ctx, receiptKey{}, r), r
}

// OnLost has f run if the transport reports that the answer was lost.
func OnLost(ctx context.Context, f func()) {
	if r, ok := ctx.Value(receiptKey{}).(*Receipt); ok {
		r.onLost = f
	}
}

// Lost reports that the answer was not sent.
func (r *Receipt) Lost() {
	if r.onLost != nil {
		r.onLost()
	}
}

type keepKey struct{}

// ForLater marks a call that is made for an agent who is not there. Its answer
// is kept for the agent's repeat, for as long as lasts.
func ForLater(ctx context.Context, lasts time.Duration) context.Context {
	return context.WithValue(ctx, keepKey{}, lasts)
}

// KeptFor returns what ForLater was given, or 0.
func KeptFor(ctx context.Context) time.Duration {
	lasts, _ := ctx.Value(keepKey{}).(time.Duration)
	return lasts
}

type progressKey struct{}

// WithProgress has report told how far a plan has got. Its calls never overlap, and end before the call does.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// Progress tells the transport, if it asked.
func Progress(ctx context.Context, done, total int) {
	if report, ok := ctx.Value(progressKey{}).(func(done, total int)); ok {
		report(done, total)
	}
}
