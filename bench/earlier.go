package main

import (
	"context"
	"slices"
)

// raceEarlier calls both builds with the admin token, each with its own built-in tools.
func (r *rig) raceEarlier(ctx context.Context) error {
	return r.compare(ctx, usualRounds, func(b *build) (column, error) {
		data, err := r.newDir()
		if err != nil {
			return column{}, err
		}
		flags := []string{"--store", r.backend, "--tools", "builtin", "--data", data}
		p, err := r.start(b.serve(ctx, slices.Concat(flags, b.noLimits(ctx))))
		reads := r.calling("get_order", withToken(p.url), reading("get_order"))
		writes := r.calling("refund_order with no limit", withToken(p.url), writing)
		return column{
			contenders: []*contender{reads, writes},
			lines:      []line{reads.line("%.0f", "/s"), writes.line("%.0f", "/s")},
		}, err
	})
}
