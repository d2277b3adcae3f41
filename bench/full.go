package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

// full fills a trail and its ledger with real refunds, verifies the chain on
// the way, and then races that server against a new one.
func (r *rig) full(ctx context.Context) error {
	old, err := r.profiled(ctx)
	if err != nil {
		return err
	}
	rows := 0
	for _, goal := range []int{r.calls / 100, r.calls / 10, r.calls} {
		made, err := load(ctx, old.refunding, writing, time.Hour, goal-rows)
		if err != nil {
			return err
		}
		rows += made
		if err := r.timeVerify(ctx, old.flags, rows); err != nil {
			return err
		}
	}
	peak, err := old.megabytes("VmHWM")
	fresh, freshErr := r.profiled(ctx)
	if err := errors.Join(err, freshErr); err != nil {
		return err
	}
	fmt.Printf("peak memory over %d refunds under a profile: %.1f MB\n", rows, peak)
	read := reading("get_order_shaped")
	all := []*contender{
		{name: "a masked read, new trail", target: fresh.masking, mix: read},
		{name: "a masked read, full trail", target: old.masking, mix: read},
		{name: "a refund, new trail", target: fresh.refunding, mix: writing},
		{name: "a refund, full trail", target: old.refunding, mix: writing},
	}
	if err := r.interleave(ctx, all); err != nil {
		return err
	}
	report(all, [2]*contender{all[0], all[1]}, [2]*contender{all[2], all[3]})
	return nil
}

func (r *rig) timeVerify(ctx context.Context, flags []string, rows int) error {
	at := slices.Index(flags, "--tools")
	flags = slices.Concat(flags[:at], flags[at+2:])
	verify := exec.CommandContext(ctx, r.mcpctl, append([]string{"audit", "verify"}, flags...)...)
	started := time.Now()
	out, err := verify.CombinedOutput()
	if err != nil {
		return fmt.Errorf("audit verify: %w\n%s", err, out)
	}
	state := verify.ProcessState
	usage, _ := state.SysUsage().(*syscall.Rusage)
	said, _, _ := strings.Cut(string(out), "\n")
	fmt.Printf("audit verify after %7d refunds: %.2f s, %.2f s of processor time, a peak of %.1f MB (%s)\n",
		rows, time.Since(started).Seconds(), (state.UserTime() + state.SystemTime()).Seconds(), float64(usage.Maxrss)*1024/1e6, said)
	return nil
}
