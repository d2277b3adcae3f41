// Package delivery lets a transport tell the dispatcher, after a call has
// returned, that its answer did not reach the client.
package delivery

import "context"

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
