package inflight

import (
	"context"
	"sync/atomic"
)

type gatheredKey struct{}

// Gathering returns a context for reads whose replies are all kept, as those of a call's lookups are.
func Gathering(ctx context.Context) context.Context {
	return context.WithValue(ctx, gatheredKey{}, new(atomic.Int64))
}

// Gather counts a reply, if the context keeps them. Once they add up to a huge one they take all the room
// of large plans: how many more will come is not known, and a call that waited halfway would hold its half.
func Gather(ctx context.Context, size int) error {
	gathered, isKept := ctx.Value(gatheredKey{}).(*atomic.Int64)
	if !isKept || gathered.Add(int64(size)) <= Huge {
		return nil
	}
	return MakeRoom(ctx, LargestPlan)
}
