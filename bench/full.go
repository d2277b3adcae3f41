package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// full fills a trail and its ledger with a year of refunds, verifies the chain on
// the way, times the console's screens, and then races that server against a new one.
func (r *rig) full(ctx context.Context) {
	old := r.profiled(ctx, r.current)
	rows, dir := 0, old.flags[slices.Index(old.flags, "--data")+1]
	for _, goal := range []int{r.calls / 100, r.calls / 10, r.calls} {
		r.addHistory(ctx, dir, rows, goal, r.calls)
		rows = goal
		r.timeVerify(ctx, dir, rows)
	}
	timeScreens(ctx, old.process)
	fresh := r.profiled(ctx, r.current)
	read := reading("get_order_shaped")
	all := []*contender{
		r.calling("a masked read, new trail", fresh.masking, read),
		r.calling("a masked read, full trail", old.masking, read),
		r.calling("a refund, new trail", fresh.refunding, writing),
		r.calling("a refund, full trail", old.refunding, writing),
	}
	r.race(ctx, all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
}

func (r *rig) timeVerify(ctx context.Context, dir string, rows int) {
	verify := exec.CommandContext(ctx, r.current.binary, "audit", "verify", "--store", r.backend, "--data", dir)
	started := time.Now()
	out, err := verify.CombinedOutput()
	if err != nil {
		check(fmt.Errorf("audit verify: %w\n%s", err, out))
	}
	state := verify.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	said, _, _ := strings.Cut(string(out), "\n")
	fmt.Printf("audit verify after %7d refunds: %.2f s, %.2f s of processor time, a peak of %.1f MB (%s)\n",
		rows, time.Since(started).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(usage.Maxrss)*1024/1e6, said)
}
