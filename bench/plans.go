package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

const (
	// The smallest only warms a new process up.
	tiny, small, large vendor = variantsPerProduct, 100, 1000
	memoryRuns                = 5
)

// plans times a large plan against a small one, and against a bare loop on a store that costs nothing.
func (r *rig) plans(ctx context.Context) error {
	shop, err := r.shop(ctx, tiny, small, large)
	if err != nil {
		return err
	}
	fmt.Println("on the sandbox, which commits each write to a SQLite file without a sync:")
	if _, err := r.racePlans(ctx, shop); err != nil {
		return err
	}
	if err := r.planMemory(ctx, shop); err != nil {
		return err
	}
	p, free := r.parrot(shop)
	if err := r.checkSameRequests(ctx, p, free); err != nil {
		return err
	}
	fmt.Println("on a store that repeats the sandbox's answers from memory:")
	bare := repricing("bare loop of 1000 prices", bareLoop(free), large.always)
	plan, err := r.racePlans(ctx, free, bare)
	if err != nil {
		return err
	}
	printRatio(ratios(bare.figures, plan.figures), "the plan's rate / the bare loop's")
	return nil
}

// checkSameRequests keeps the bare loop honest when a plan's requests change.
func (r *rig) checkSameRequests(ctx context.Context, p *parrot, store string) error {
	plan, _, err := r.planner(ctx, r.current, store)
	if err != nil {
		return err
	}
	ours, oursErr := p.listen(func() error { return plan(ctx, large, 1) })
	bare, bareErr := p.listen(func() error { return bareLoop(store)(ctx, large, 1) })
	if err := errors.Join(oursErr, bareErr); err != nil {
		return err
	}
	if !slices.Equal(ours, bare) {
		return fmt.Errorf("the plan's %d requests are not the bare loop's %d", len(ours), len(bare))
	}
	fmt.Printf("the plan and the bare loop send the same %d requests\n", len(ours))
	return nil
}

// racePlans returns the large plan.
func (r *rig) racePlans(ctx context.Context, store string, rivals ...*contender) (*contender, error) {
	plan, _, err := r.planner(ctx, r.current, store)
	if err != nil {
		return nil, err
	}
	long := repricing("plan of 1000 prices", plan, large.always)
	short := repricing("plan of 100 prices", plan, small.always)
	all := slices.Concat(rivals, []*contender{long, short})
	if err := interleave(ctx, r.roundsOr(usualRounds), all); err != nil {
		return nil, err
	}
	for _, c := range all {
		fmt.Printf("  %-24s %s\n", c.name, spread(c.figures, "%.3f", " s"))
	}
	printRatio(ratios(long.figures, short.figures), "the large plan's time / the small one's")
	return long, nil
}

// planMemory gives each plan a new process, since a peak never falls.
func (r *rig) planMemory(ctx context.Context, store string) error {
	peaks, growths := map[vendor][]float64{}, map[vendor][]float64{}
	for run := range memoryRuns {
		for _, v := range []vendor{small, large} {
			before, peak, err := r.memoryOfPlan(ctx, store, v, upOrDown(run))
			if err != nil {
				return err
			}
			peaks[v], growths[v] = append(peaks[v], peak), append(growths[v], peak-before)
		}
	}
	for _, v := range []vendor{small, large} {
		fmt.Printf("  plan of %4d prices: a peak of %.1f MB, %.1f MB more than before it\n", v, median(peaks[v]), median(growths[v]))
	}
	printRatio(ratios(peaks[large], peaks[small]), "the large plan's peak memory / the small one's")
	printRatio(ratios(growths[large], growths[small]), "the same for the growth alone")
	return nil
}

func (r *rig) memoryOfPlan(ctx context.Context, store string, v vendor, percent int) (before, peak float64, err error) {
	plan, p, err := r.planner(ctx, r.current, store)
	if err != nil {
		return 0, 0, err
	}
	warmErr := plan(ctx, tiny, percent)
	before, beforeErr := p.megabytes("VmRSS")
	planErr := plan(ctx, v, percent)
	peak, err = p.megabytes("VmHWM")
	return before, peak, errors.Join(warmErr, beforeErr, planErr, err)
}
