package main

import (
	"context"
	"fmt"
	"slices"
)

const (
	// The smallest only warms a new process up.
	tiny, small, large vendor = variantsPerProduct, 100, 1000
	memoryRuns                = 5
)

// plans times a large plan against a small one, and against a bare loop on a store that costs nothing.
func (r *rig) plans(ctx context.Context) {
	shop := r.shop(ctx, tiny, small, large)
	fmt.Println("on the sandbox, which commits each write to a SQLite file without a sync:")
	r.racePlans(ctx, shop)
	r.planMemory(ctx, shop)
	free := r.checkSameRequests(ctx, shop)
	fmt.Println("on a store that repeats the sandbox's answers from memory:")
	bare := repricing("bare loop of 1000 prices", bareLoop(free), large.always)
	plan := r.racePlans(ctx, free, bare)
	printRatio(ratios(bare.figures, plan.figures), "the plan's rate / the bare loop's")
}

// checkSameRequests keeps the bare loop honest when a plan's requests change.
// It returns the URL of the parrot that has heard both.
func (r *rig) checkSameRequests(ctx context.Context, shop string) string {
	p, store := r.parrot(shop)
	plan, _ := r.planner(ctx, r.current, store)
	ours := p.listen(func() { plan(ctx, large, 1) })
	bare := p.listen(func() { bareLoop(store)(ctx, large, 1) })
	if len(ours) != len(bare) {
		check(fmt.Errorf("the plan sends %d requests, and the bare loop %d", len(ours), len(bare)))
	}
	for i := range ours {
		if ours[i] != bare[i] {
			check(fmt.Errorf("the plan sends %q where the bare loop sends %q", ours[i], bare[i]))
		}
	}
	fmt.Printf("the plan and the bare loop send the same %d requests\n", len(ours))
	return store
}

// racePlans returns the large plan.
func (r *rig) racePlans(ctx context.Context, store string, rivals ...*contender) *contender {
	plan, _ := r.planner(ctx, r.current, store)
	long := repricing("plan of 1000 prices", plan, large.always)
	short := repricing("plan of 100 prices", plan, small.always)
	all := slices.Concat(rivals, []*contender{long, short})
	interleave(ctx, r.roundsOr(usualRounds), all)
	for _, c := range all {
		fmt.Printf("  %-24s %s\n", c.name, spread(c.figures, "%.3f", " s"))
	}
	printRatio(ratios(long.figures, short.figures), "the large plan's time / the small one's")
	return long
}

// planMemory gives each plan a new process, since a peak never falls.
func (r *rig) planMemory(ctx context.Context, store string) {
	peaks, growths := map[vendor][]float64{}, map[vendor][]float64{}
	for run := range memoryRuns {
		for _, v := range []vendor{small, large} {
			plan, p := r.planner(ctx, r.current, store)
			plan(ctx, tiny, upOrDown(run))
			before := p.megabytes("VmRSS")
			plan(ctx, v, upOrDown(run))
			peak := p.megabytes("VmHWM")
			peaks[v], growths[v] = append(peaks[v], peak), append(growths[v], peak-before)
		}
	}
	for _, v := range []vendor{small, large} {
		fmt.Printf("  plan of %4d prices: a peak of %.1f MB, %.1f MB more than before it\n", v, median(peaks[v]), median(growths[v]))
	}
	printRatio(ratios(peaks[large], peaks[small]), "the large plan's peak memory / the small one's")
	printRatio(ratios(growths[large], growths[small]), "the same for the growth alone")
}
