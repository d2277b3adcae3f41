package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"time"
)

// No counter's figure is kept with these calls, so each is added up from the trail, which is the dearer way.
const replayedProfile = `kind: profile
name: refunding
description: Refunds.
tools: [refund_order]
limits:
  - {measure: refunded, max: 100 USD, by: record}
  - {measure: refunded, max: 10000 USD, per: 24h, over: approve}
  - {measure: changes, max: 1000, per: 1h, over: approve}
`

func (r *rig) replays(ctx context.Context) {
	const week = 7 * 24 * time.Hour
	for _, total := range []int{10_000, 100_000} {
		flags := r.home(ctx, r.current, r.backend, 0, map[string]string{"refunding": replayedProfile})
		r.addHistoryOf(ctx, flags[slices.Index(flags, "--data")+1], 0, total, total, week)
		cmd := exec.CommandContext(ctx, r.current.binary, append([]string{"replay", "refunding", "--since", "8d", "--json"}, flags...)...)
		cmd.Env = append(cmd.Environ(), "XDG_DATA_HOME="+r.dir)
		var out bytes.Buffer
		cmd.Stdout = &out
		started := time.Now()
		check(cmd.Start())
		peak := peakUntilExit(process{pid: cmd.Process.Pid})
		check(cmd.Wait())
		var report struct{ Judged int }
		check(json.Unmarshal(out.Bytes(), &report))
		cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		fmt.Printf("a week of %d changes: %d judged in %.1f s (%.1f s of CPU), peak %.0f MB\n", total, report.Judged, time.Since(started).Seconds(), cpu.Seconds(), peak)
	}
}

// peakUntilExit watches, because the figure that the kernel gives afterwards includes the parent's memory.
func peakUntilExit(p process) (peak float64) {
	for attempt(func() { peak = p.megabytes("VmHWM") }) == nil {
		time.Sleep(10 * time.Millisecond)
	}
	return peak
}
