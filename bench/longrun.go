package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// longRun watches memory over many calls, one in ten a write, and then times
// the first page of the trail that they left.
func (r *rig) longRun(ctx context.Context) {
	p := r.ours(ctx, r.current, 0)
	read := reading("get_order")
	calls := func(connection, n int) string {
		if n%10 == 9 {
			return writing(connection, n)
		}
		return read(connection, n)
	}
	const steps = 10
	var halfway time.Time
	total := 0
	fmt.Print("memory in MB after each tenth:")
	for step := range steps {
		if step == steps/2 {
			halfway = time.Now()
		}
		total += must(load(ctx, withToken(p.url), calls, 2*time.Minute, r.calls/steps))
		fmt.Printf(" %.1f", p.megabytes("VmRSS"))
	}
	peak := p.megabytes("VmHWM")
	audit := strings.TrimSuffix(p.url, "/mcp") + "/api/admin/x/mcp/audit?"
	last := list[row](ctx, audit+"kind=all&limit=200")
	if len(last) == 0 {
		check(errors.New("the trail is empty"))
	}
	fmt.Printf("\npeak %.1f MB over %d calls; the highest id on the trail is %d\n", peak, total,
		slices.MaxFunc(last, func(a, b row) int { return a.ID - b.ID }).ID)
	timePages(ctx, audit, halfway.UTC().Format(time.RFC3339))
}

type row struct{ ID int }

func timePages(ctx context.Context, audit, halfway string) {
	for _, query := range []string{
		"", "kind=all", "tool=refund_order", "kind=all&caller=token", "kind=all&to=" + halfway, "kind=all&outcome=error",
		"kind=all&tool=get_order&outcome=error", "kind=all&caller=token&tool=absent", "kind=all&tool=get_order&caller=token&outcome=ok&to=" + halfway,
	} {
		var took []time.Duration
		var rows []row
		for range 5 {
			started := time.Now()
			rows = list[row](ctx, audit+query)
			took = append(took, time.Since(started))
		}
		fmt.Printf("first page in %8s, %2d rows: ?%s\n", median(took).Round(100*time.Microsecond), len(rows), query)
	}
}
