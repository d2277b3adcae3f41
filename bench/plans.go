package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"time"
)

const (
	// The smallest only warms a new process up.
	tiny, small, large vendor = variantsPerProduct, 100, 1000
	memoryRuns                = 5
)

// plans times a plan of price changes against a bare loop, and a large plan against a small one.
func (r *rig) plans(ctx context.Context) error {
	shop, err := r.shop(ctx, tiny, small, large)
	if err != nil {
		return err
	}
	fmt.Println("on the sandbox, which commits each write to a SQLite file without a sync:")
	if err := r.racePlans(ctx, shop); err != nil {
		return err
	}
	if err := r.planMemory(ctx, shop); err != nil {
		return err
	}
	p := &parrot{shop: shop, answers: map[string]answer{}}
	free := httptest.NewServer(p)
	defer free.Close()
	if err := r.checkSameRequests(ctx, p, free.URL); err != nil {
		return err
	}
	fmt.Println("on a store that repeats the sandbox's answers from memory:")
	return r.racePlans(ctx, free.URL)
}

// checkSameRequests keeps the bare loop honest when a plan's requests change.
func (r *rig) checkSameRequests(ctx context.Context, p *parrot, store string) error {
	plan, _, err := r.planner(ctx, store)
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

// racePlans gives each a turn in every round, after one to warm up.
func (r *rig) racePlans(ctx context.Context, store string) error {
	plan, _, err := r.planner(ctx, store)
	if err != nil {
		return err
	}
	turns := []struct {
		name    string
		reprice repricer
		vendor  vendor
		seconds []float64
	}{{"bare loop", bareLoop(store), large, nil}, {"plan", plan, large, nil}, {"plan", plan, small, nil}}
	for round := range r.rounds + 1 {
		for i := range turns {
			turn, started := &turns[i], time.Now()
			// Up and down, so that prices stay within the limit.
			if err := turn.reprice(ctx, turn.vendor, 1-round%2*2); err != nil {
				return fmt.Errorf("%s: %w", turn.name, err)
			}
			if round > 0 {
				turn.seconds = append(turn.seconds, time.Since(started).Seconds())
			}
		}
	}
	for _, turn := range turns {
		fmt.Printf("  %-9s of %4d prices: %.3f s (%.3f to %.3f)\n", turn.name, turn.vendor, median(turn.seconds), slices.Min(turn.seconds), slices.Max(turn.seconds))
	}
	printRatio(ratios(turns[0].seconds, turns[1].seconds), "the plan's rate / the bare loop's")
	printRatio(ratios(turns[1].seconds, turns[2].seconds), "the large plan's time / the small one's")
	return nil
}

func printRatio(each []float64, what string) {
	fmt.Printf("  %.2fx (middle half %.2f to %.2f)  %s\n", median(each), each[len(each)/4], each[len(each)*3/4], what)
}

// planMemory gives each plan a new process, since a peak never falls.
func (r *rig) planMemory(ctx context.Context, store string) error {
	peaks, growths := map[vendor][]float64{}, map[vendor][]float64{}
	for run := range memoryRuns {
		for _, v := range []vendor{small, large} {
			before, peak, err := r.memoryOfPlan(ctx, store, v, 1-run%2*2)
			if err != nil {
				return err
			}
			peaks[v], growths[v] = append(peaks[v], peak), append(growths[v], peak-before)
		}
	}
	for _, v := range []vendor{small, large} {
		fmt.Printf("  plan      of %4d prices: a peak of %.1f MB, %.1f MB more than before it\n", v, median(peaks[v]), median(growths[v]))
	}
	printRatio(ratios(peaks[large], peaks[small]), "the large plan's peak memory / the small one's")
	printRatio(ratios(growths[large], growths[small]), "the same for the growth alone")
	return nil
}

func (r *rig) memoryOfPlan(ctx context.Context, store string, v vendor, percent int) (before, peak float64, err error) {
	plan, p, err := r.planner(ctx, store)
	if err != nil {
		return 0, 0, err
	}
	warmErr := plan(ctx, tiny, percent)
	before, beforeErr := p.megabytes("VmRSS")
	planErr := plan(ctx, v, percent)
	peak, err = p.megabytes("VmHWM")
	return before, peak, errors.Join(warmErr, beforeErr, planErr, err)
}
