package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// maxCallsPerRound bounds a round on any machine.
const maxCallsPerRound = 2_000_000

func (r *rig) throughput(ctx context.Context) error {
	var errs []error
	keep := func(p process, err error) target {
		errs = append(errs, err)
		return withToken(p.url)
	}
	read := reading("get_order")
	ours, oursErr := r.ours(ctx, r.current, 0)
	keyed, keyErr := r.profiled(ctx, r.current)
	crowded, crowdedErr := r.ours(ctx, r.current, 1000)
	errs = append(errs, oursErr, keyErr, crowdedErr)
	bare := r.calling("bare net/http", keep(r.rival(ctx, "net/http")), read)
	mcpGo := r.calling("mcp-go", keep(r.rival(ctx, "mcp-go")), read)
	goSDK := r.calling("go-sdk", keep(r.rival(ctx, "go-sdk")), read)
	reads := r.calling("mcpctl get_order", withToken(ours.url), read)
	shaped := r.calling("mcpctl get_order, with a result expression", withToken(ours.url), reading("get_order_shaped"))
	masked := r.calling("the same with a key and a mask", keyed.masking, reading("get_order_shaped"))
	writes := r.calling("mcpctl refund_order", withToken(ours.url), writing)
	many := r.calling("mcpctl get_order, 1,000 tools", withToken(crowded.url), read)
	if err := errors.Join(errs...); err != nil {
		return err
	}
	all := []*contender{bare, mcpGo, reads, many, goSDK, shaped, masked, writes}
	if err := interleave(ctx, r.roundsOr(usualRounds), all); err != nil {
		return err
	}
	report(all, [][2]*contender{{reads, mcpGo}, {reads, goSDK}, {shaped, mcpGo}, {masked, mcpGo}, {masked, goSDK}, {writes, reads}, {reads, many}}...)
	peak, err := ours.megabytes("VmHWM")
	keyedPeak, keyedErr := keyed.megabytes("VmHWM")
	crowdedPeak, crowdedErr := crowded.megabytes("VmHWM")
	fmt.Printf("peak memory of mcpctl: %.1f MB, %.1f MB with keys and profiles, and %.1f MB with 1,000 tools\n", peak, keyedPeak, crowdedPeak)
	return errors.Join(err, keyedErr, crowdedErr)
}

func report(all []*contender, pairs ...[2]*contender) {
	for _, c := range all {
		fmt.Printf("%-44s %6.0f requests/s (%.0f to %.0f)\n", c.name, median(c.figures), slices.Min(c.figures), slices.Max(c.figures))
	}
	for _, pair := range pairs {
		printRatio(ratios(pair[0].figures, pair[1].figures), pair[0].name+" / "+pair[1].name)
	}
}

// calling measures the calls a second that a target answers. The replicas share the connections with it.
func (r *rig) calling(name string, to target, next mix, replicas ...string) *contender {
	return &contender{name: name, turn: func(ctx context.Context, _ int) (float64, error) {
		started := time.Now()
		made, err := load(ctx, to, next, r.round, maxCallsPerRound, replicas...)
		return float64(made) / time.Since(started).Seconds(), err
	}}
}
