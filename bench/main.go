// Command bench measures mcpctl against hand-coded servers that proxy the same
// order from one fixed backend, and its plans against a bare loop. Everything
// runs on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"time"
)

type options struct {
	rounds, calls int
	round         time.Duration
	only          string
	// mcpctl is a binary to measure in place of a fresh build.
	mcpctl                 string
	earlierBuild, postgres string
}

func main() {
	var opts options
	flag.IntVar(&opts.rounds, "rounds", 31, "interleaved rounds for each server")
	flag.DurationVar(&opts.round, "round", time.Second, "length of a round")
	flag.IntVar(&opts.calls, "calls", 1_000_000, "calls of the long run, and rows of the full trail")
	flag.StringVar(&opts.postgres, "postgres", "", "the URL of an empty database, for the replicas")
	flag.StringVar(&opts.only, "only", "throughput,start,plans,long,full,replicas,earlier", "the parts to run, with commas between")
	flag.StringVar(&opts.mcpctl, "mcpctl", "", "measure this binary instead of building one")
	flag.StringVar(&opts.earlierBuild, "earlier", "", "the mcpctl of an earlier build, to race against")
	role, backend := flag.String("serve", "", "internal: be this server"), flag.String("backend", "", "internal: its backend")
	flag.Parse()

	var err error
	if *role != "" {
		err = serveAs(*role, *backend)
	} else {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		err = run(ctx, opts)
		stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options) (err error) {
	r, err := newRig(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	fmt.Printf("%s, %d cores, %d connections, an order of %d bytes\n", runtime.Version(), runtime.NumCPU(), connections, len(order))
	parts := map[string]func(context.Context) error{
		"throughput": r.throughput, "start": r.startUp, "plans": r.plans, "long": r.longRun,
		"full": r.full, "replicas": r.replicas, "earlier": r.earlier,
	}
	for name := range strings.SplitSeq(opts.only, ",") {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q", name)
		}
		fmt.Println()
		if err := parts[name](ctx); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func median[T float64 | time.Duration](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
