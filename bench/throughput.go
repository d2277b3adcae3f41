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

type contender struct {
	name string
	target
	// replicas share the connections with the target.
	replicas []string
	mix      mix
	rates    []float64
}

func (r *rig) throughput(ctx context.Context) error {
	var errs []error
	keep := func(p process, err error) target {
		errs = append(errs, err)
		return withToken(p.url)
	}
	read := reading("get_order")
	ours, oursErr := r.ours(ctx, 0)
	keyed, keyErr := r.profiled(ctx)
	crowded, crowdedErr := r.ours(ctx, 1000)
	errs = append(errs, oursErr, keyErr, crowdedErr)
	bare := &contender{name: "bare net/http", target: keep(r.rival(ctx, "net/http")), mix: read}
	mcpGo := &contender{name: "mcp-go", target: keep(r.rival(ctx, "mcp-go")), mix: read}
	goSDK := &contender{name: "go-sdk", target: keep(r.rival(ctx, "go-sdk")), mix: read}
	reads := &contender{name: "mcpctl get_order", target: withToken(ours.url), mix: read}
	shaped := &contender{name: "mcpctl get_order, with a result expression", target: withToken(ours.url), mix: reading("get_order_shaped")}
	masked := &contender{name: "the same with a key and a mask", target: keyed.masking, mix: shaped.mix}
	bounded := &contender{name: "mcpctl refund_order, under a profile", target: keyed.refunding, mix: writing}
	writes := &contender{name: "mcpctl refund_order", target: withToken(ours.url), mix: writing}
	many := &contender{name: "mcpctl get_order, 1,000 tools", target: withToken(crowded.url), mix: read}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	all := []*contender{bare, mcpGo, reads, many, goSDK, shaped, masked, writes, bounded}
	if err := r.interleave(ctx, all); err != nil {
		return err
	}
	report(all, [][2]*contender{{reads, mcpGo}, {reads, goSDK}, {shaped, mcpGo}, {masked, mcpGo}, {masked, goSDK}, {writes, reads}, {bounded, reads}, {reads, many}}...)
	peak, err := ours.megabytes("VmHWM")
	keyedPeak, keyedErr := keyed.megabytes("VmHWM")
	crowdedPeak, crowdedErr := crowded.megabytes("VmHWM")
	fmt.Printf("peak memory of mcpctl: %.1f MB, %.1f MB with keys and profiles, and %.1f MB with 1,000 tools\n", peak, keyedPeak, crowdedPeak)
	return errors.Join(err, keyedErr, crowdedErr)
}

func report(all []*contender, pairs ...[2]*contender) {
	for _, c := range all {
		fmt.Printf("%-44s %6.0f requests/s (%.0f to %.0f)\n", c.name, median(c.rates), slices.Min(c.rates), slices.Max(c.rates))
	}
	for _, pair := range pairs {
		printRatio(ratios(pair[0].rates, pair[1].rates), pair[0].name+" / "+pair[1].name)
	}
}

// ratios compares round by round, so that a slow spell of the machine cancels out. It sorts them.
func ratios(a, b []float64) []float64 {
	each := make([]float64, len(a))
	for i := range a {
		each[i] = a[i] / b[i]
	}
	slices.Sort(each)
	return each
}

// interleave gives each contender a turn in every round, after one to warm up.
func (r *rig) interleave(ctx context.Context, all []*contender) error {
	for round := range r.rounds + 1 {
		for _, c := range all {
			started := time.Now()
			made, err := load(ctx, c.target, c.mix, r.round, maxCallsPerRound, c.replicas...)
			if err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
			if round > 0 {
				c.rates = append(c.rates, float64(made)/time.Since(started).Seconds())
			}
		}
	}
	return nil
}
