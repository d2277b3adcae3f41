// Command bench measures mcpctl against a hand-coded server that proxies the same
// order from one fixed backend, its plans and copies against a bare loop, and its writes
// against those of an earlier release. Everything runs on loopback.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

type options struct {
	// rounds is 0 if each part takes its own number.
	rounds, calls int
	products      int
	round         time.Duration
	only          string
	// These binaries are measured in place of fresh builds.
	currentBinary, earlierBinary string
}

func (o options) roundsOr(usual int) int { return cmp.Or(o.rounds, usual) }

type part struct {
	name string
	run  func(*rig, context.Context)
}

var parts = slices.Concat(writeParts, []part{
	{"throughput", (*rig).throughput},
	{"start", (*rig).startUp},
	{"plans", (*rig).plans},
	{"batch", (*rig).batches},
	{"query", (*rig).queries},
	{"replay", (*rig).replays},
	{"long", (*rig).longRun},
	{"full", (*rig).full},
	{"replicas", (*rig).replicas},
	{"earlier", (*rig).raceEarlier},
})

func main() {
	var opts options
	flag.IntVar(&opts.rounds, "rounds", 0, "interleaved rounds for each server; 0 leaves it to each part")
	flag.DurationVar(&opts.round, "round", time.Second, "length of a round")
	flag.IntVar(&opts.calls, "calls", 1_000_000, "calls of the long run, and rows of the full trail")
	flag.IntVar(&opts.products, "products", 10_000, "products of the larger shop that is queried, from 1000; it has ten times as many orders")
	flag.StringVar(&opts.only, "only", "", "the parts to run, with commas between: "+partNames())
	flag.StringVar(&opts.currentBinary, "mcpctl", "", "measure this binary instead of building one")
	flag.StringVar(&opts.earlierBinary, "earlier", "", "compare with this binary instead of building "+lastRelease)
	role, backend := flag.String("serve", "", "internal: be this server"), flag.String("backend", "", "internal: its backend")
	flag.Parse()

	var err error
	if *role != "" {
		err = serveAs(*role, *backend)
	} else {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		err = attempt(func() { run(ctx, opts) })
		stop()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, opts options) {
	chosen := must(chooseParts(opts.only))
	r := &rig{options: opts, dir: must(os.MkdirTemp("", "bench"))}
	defer r.close()
	r.current = r.currentBuild(ctx)
	r.builds = sync.OnceValue(func() []*build { return r.bothBuilds(ctx) })
	r.backend = strings.TrimSuffix(r.rival(ctx, "backend").url, "/mcp")
	fmt.Printf("%s, %d cores, %d connections, an order of %d bytes\n", runtime.Version(), runtime.NumCPU(), connections, len(order))
	for _, p := range chosen {
		fmt.Printf("\n== %s\n", p.name)
		switch err := r.runPart(ctx, p); {
		case errors.Is(err, pgtest.ErrMissing):
			fmt.Println("not measured:", err)
		case err != nil:
			check(fmt.Errorf("%s: %w", p.name, err))
		}
	}
}

func chooseParts(only string) (chosen []part, err error) {
	if only == "" {
		return parts, nil
	}
	for name := range strings.SplitSeq(only, ",") {
		switch i := slices.IndexFunc(parts, func(p part) bool { return p.name == name }); {
		case name == allWrites:
			chosen = append(chosen, writeParts...)
		case i >= 0:
			chosen = append(chosen, parts[i])
		default:
			return nil, fmt.Errorf("there is no part %q; expected %s", name, partNames())
		}
	}
	return chosen, nil
}

func partNames() string {
	names := []string{allWrites}
	for _, p := range parts {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}
