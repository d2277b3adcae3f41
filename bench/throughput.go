package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// maxCallsPerRound bounds a round on any machine.
const maxCallsPerRound = 2_000_000

func (r *rig) throughput(ctx context.Context) {
	read := reading("get_order")
	ours := r.ours(ctx, r.current, 0)
	keyed := r.profiled(ctx, r.current)
	crowded := r.ours(ctx, r.current, 1000)
	bare := r.calling("bare net/http", withToken(r.rival(ctx, "net/http").url), read)
	mcpGo := r.calling("mcp-go", withToken(r.rival(ctx, "mcp-go").url), read)
	goSDK := r.calling("go-sdk", withToken(r.rival(ctx, "go-sdk").url), read)
	reads := r.calling("mcpctl get_order", withToken(ours.url), read)
	shaped := r.calling("mcpctl get_order, with a result expression", withToken(ours.url), reading("get_order_shaped"))
	masked := r.calling("the same with a key and a mask", keyed.masking, reading("get_order_shaped"))
	writes := r.calling("mcpctl refund_order", withToken(ours.url), writing)
	many := r.calling("mcpctl get_order, 1,000 tools", withToken(crowded.url), read)

	all := []*contender{bare, mcpGo, reads, many, goSDK, shaped, masked, writes}
	r.race(ctx, all, [][2]*contender{{reads, mcpGo}, {reads, goSDK}, {shaped, mcpGo}, {masked, mcpGo}, {masked, goSDK}, {writes, reads}, {reads, many}}...)
	fmt.Printf("peak memory of mcpctl: %.1f MB, %.1f MB with keys and profiles, and %.1f MB with 1,000 tools\n",
		ours.megabytes("VmHWM"), keyed.megabytes("VmHWM"), crowded.megabytes("VmHWM"))
}

// race lets them take turns, and prints their rates and the ratio of each pair.
func (r *rig) race(ctx context.Context, all []*contender, pairs ...[2]*contender) {
	interleave(ctx, r.roundsOr(usualRounds), all)
	for _, c := range all {
		fmt.Printf("%-44s %6.0f requests/s (%.0f to %.0f)\n", c.name, median(c.figures), slices.Min(c.figures), slices.Max(c.figures))
	}
	for _, two := range pairs {
		printRatio(ratios(two[0].figures, two[1].figures), two[0].name+" / "+two[1].name)
	}
}

// calling measures the calls a second that a target answers. The replicas share the connections with it.
func (r *rig) calling(name string, to target, next mix, replicas ...string) *contender {
	return &contender{name: name, turn: func(ctx context.Context, _ int) float64 {
		started := time.Now()
		made := must(load(ctx, to, next, r.round, maxCallsPerRound, replicas...))
		return float64(made) / time.Since(started).Seconds()
	}}
}
