package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// longRun watches memory over many calls, one in ten a write, and then times
// the first page of the trail that they left.
func (r *rig) longRun(ctx context.Context) error {
	p, err := r.ours(ctx, r.current, 0)
	if err != nil {
		return err
	}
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
		made, err := load(ctx, withToken(p.url), calls, 2*time.Minute, r.calls/steps)
		if err != nil {
			return err
		}
		now, err := p.megabytes("VmRSS")
		if err != nil {
			return err
		}
		total += made
		fmt.Printf(" %.1f", now)
	}
	peak, err := p.megabytes("VmHWM")
	if err != nil {
		return err
	}
	audit := strings.TrimSuffix(p.url, "/mcp") + "/api/admin/x/mcp/audit?"
	last, err := page(ctx, audit+"kind=all&limit=200")
	if err != nil || len(last) == 0 {
		return fmt.Errorf("the trail is empty or cannot be read: %w", err)
	}
	fmt.Printf("\npeak %.1f MB over %d calls; the highest id on the trail is %d\n", peak, total,
		slices.MaxFunc(last, func(a, b row) int { return a.ID - b.ID }).ID)
	return timePages(ctx, audit, halfway.UTC().Format(time.RFC3339))
}

type row struct{ ID int }

func page(ctx context.Context, url string) ([]row, error) {
	var reply bytes.Buffer
	var list struct{ Data []row }
	if err := send(ctx, http.MethodGet, withToken(url), "", &reply); err != nil {
		return nil, err
	}
	err := json.Unmarshal(reply.Bytes(), &list)
	return list.Data, err
}

func timePages(ctx context.Context, audit, halfway string) error {
	for _, query := range []string{
		"", "kind=all", "tool=refund_order", "kind=all&caller=token", "kind=all&to=" + halfway, "kind=all&outcome=error",
		"kind=all&tool=get_order&outcome=error", "kind=all&caller=token&tool=absent", "kind=all&tool=get_order&caller=token&outcome=ok&to=" + halfway,
	} {
		var took []time.Duration
		var rows []row
		for range 5 {
			started := time.Now()
			var err error
			if rows, err = page(ctx, audit+query); err != nil {
				return err
			}
			took = append(took, time.Since(started))
		}
		fmt.Printf("first page in %8s, %2d rows: ?%s\n", median(took).Round(100*time.Microsecond), len(rows), query)
	}
	return nil
}
