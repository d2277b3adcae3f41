package main

import (
	"context"
	"slices"
)

// raceEarlier calls both builds with the admin token, each with its own built-in tools.
func (r *rig) raceEarlier(ctx context.Context) {
	r.compare(ctx, usualRounds, func(b *build) column {
		flags := []string{"--store", r.backend, "--tools", "builtin", "--data", r.newDir()}
		p := r.start(b.serve(ctx, slices.Concat(flags, b.noLimits(ctx))))
		reads := r.calling("get_order", withToken(p.url), reading("get_order"))
		writes := r.calling("refund_order with no limit", withToken(p.url), writing)
		return pair(reads, writes, "%.0f", "/s")
	})
}
