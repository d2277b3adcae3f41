package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
)

// A column is what one build does in each round, and the lines that are made of it.
type column struct {
	contenders []*contender
	lines      []line
}

// A line is one measure. Its figures can be had once the rounds are over.
type line struct {
	name, format, unit string
	figures            func() []float64
}

func (c *contender) line(format, unit string) line {
	return line{c.name, format, unit, func() []float64 { return c.figures }}
}

func ratioLine(name string, a, b *contender) line {
	return line{name, "%.2f", "x", func() []float64 { return ratios(a.figures, b.figures) }}
}

// pair is the column of two contenders whose figures are written alike.
func pair(a, b *contender, format, unit string, more ...line) column {
	return column{[]*contender{a, b}, append([]line{a.line(format, unit), b.line(format, unit)}, more...)}
}

// compare sets each build up, lets them take turns, and prints them side by side.
// A contender that both columns name has one turn in a round.
func (r *rig) compare(ctx context.Context, rounds int, setUp func(*build) column) {
	var columns []column
	for _, b := range r.builds() {
		within(b.name, func() { columns = append(columns, setUp(b)) })
	}
	var all []*contender
	for i := range columns[0].contenders {
		for _, c := range columns {
			all = append(all, c.contenders[i])
		}
	}
	rounds = r.roundsOr(rounds)
	interleave(ctx, rounds, slices.Compact(all))
	check(printColumns(rounds, r.builds(), columns))
}

func printColumns(rounds int, builds []*build, columns []column) error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', 0)
	fmt.Fprintf(w, "median of %d (range)", rounds)
	for _, b := range builds {
		fmt.Fprint(w, "\t", b.name)
	}
	if len(builds) > 1 {
		fmt.Fprint(w, "\tthis / earlier")
	}
	fmt.Fprintln(w)
	for i, first := range columns[0].lines {
		fmt.Fprint(w, first.name)
		for _, c := range columns {
			fmt.Fprint(w, "\t", spread(c.lines[i].figures(), first.format, first.unit))
		}
		if len(builds) > 1 {
			fmt.Fprintf(w, "\t%.2fx", median(ratios(columns[1].lines[i].figures(), first.figures())))
		}
		fmt.Fprintln(w)
	}
	return w.Flush()
}
