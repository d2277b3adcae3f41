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
	ours := r.ours(ctx, r.current, 0)
	keyed := r.profiled(ctx, r.current)
	crowded := r.ours(ctx, r.current, 1000)
	proxy := r.rival(ctx, "mcp-go")

	var all []*contender
	var pairs [][2]*contender
	var costs []*contender
	for _, revision := range []string{olderRevision, newerRevision} {
		reader := func(name string, server process, to target, tool string) *contender {
			to.header = headerIn(revision, tool)
			c := r.calling(revision+" "+name, to, readingIn(revision, tool))
			costs = append(costs, costOf(c, server))
			return c
		}
		rival := reader("mcp-go", proxy, withToken(proxy.url), "get_order")
		plain := reader("mcpctl", ours, withToken(ours.url), "get_order")
		masked := reader("mcpctl with a key, a mask and a result", keyed.process, keyed.masking, "get_order_shaped")
		all = append(all, plain, rival, masked)
		pairs = append(pairs, [2]*contender{plain, rival}, [2]*contender{masked, rival})
	}
	many := r.calling(olderRevision+" mcpctl with 1,000 tools", withToken(crowded.url), reading("get_order"))
	r.race(ctx, append(all, many), append(pairs, [2]*contender{many, all[0]})...)
	for _, c := range costs {
		fmt.Printf("%-50s %6.0f µs of the server's CPU a call\n", c.name, median(c.figures))
	}
	fmt.Printf("peak memory of mcpctl: %.1f MB, %.1f MB with keys and profiles, and %.1f MB with 1,000 tools\n",
		ours.megabytes("VmHWM"), keyed.megabytes("VmHWM"), crowded.megabytes("VmHWM"))
}

// costOf has each turn of c also measure the server's CPU time for a call, which other load disturbs less.
func costOf(c *contender, server process) *contender {
	cost, turn := &contender{name: c.name}, c.turn
	c.turn = func(ctx context.Context, round int) float64 {
		started, before := time.Now(), server.cpuSeconds()
		rate := turn(ctx, round)
		if round > 0 {
			cost.figures = append(cost.figures, 1e6*(server.cpuSeconds()-before)/(rate*time.Since(started).Seconds()))
		}
		return rate
	}
	return cost
}

// race lets them take turns, and prints their rates and the ratio of each pair.
func (r *rig) race(ctx context.Context, all []*contender, pairs ...[2]*contender) {
	interleave(ctx, r.roundsOr(usualRounds), all)
	for _, c := range all {
		fmt.Printf("%-50s %6.0f requests/s (%.0f to %.0f)\n", c.name, median(c.figures), slices.Min(c.figures), slices.Max(c.figures))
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
