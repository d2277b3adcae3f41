package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const usualRounds = 31

// A contender gives one figure in each round.
type contender struct {
	name string
	// Round 0 only warms up.
	turn    func(ctx context.Context, round int) float64
	figures []float64
}

// interleave gives each contender a turn in every round, after one to warm up.
func interleave(ctx context.Context, rounds int, all []*contender) {
	for round := range rounds + 1 {
		for _, c := range all {
			var figure float64
			within(c.name, func() { figure = c.turn(ctx, round) })
			if round > 0 {
				c.figures = append(c.figures, figure)
			}
		}
	}
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// ratios compares round by round, so that a slow spell of the machine cancels out.
func ratios(a, b []float64) []float64 {
	each := make([]float64, len(a))
	for i := range a {
		each[i] = a[i] / b[i]
	}
	return each
}

// spread writes the median of the figures with its unit, and then their range.
func spread(figures []float64, format, unit string) string {
	text := fmt.Sprintf(format, median(figures)) + unit
	if len(figures) == 1 {
		return text
	}
	return text + fmt.Sprintf(" ("+format+" to "+format+")", slices.Min(figures), slices.Max(figures))
}

func printRatio(each []float64, what string) {
	each = slices.Sorted(slices.Values(each))
	fmt.Printf("  %.2fx (middle half %.2f to %.2f)  %s\n", median(each), each[len(each)/4], each[len(each)*3/4], what)
}
