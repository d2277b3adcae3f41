package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"
)

// An addition shows in the store if it is made twice, which a new price would not.
const (
	restockTool = `name: restock
description: Add one to a variant's stock.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments:
  type: object
  required: [variant]
  properties:
    variant: {type: integer, description: Its id.}
input: {id: args.variant, adjust: "1"}
`
	restockingProfile = `kind: profile
name: batching
description: Adds stock.
tools: [batch, restock]
`
)

// killBatch kills the server halfway through a batch, has a new one carry it on, and counts the stock.
func (r *rig) killBatch(ctx context.Context, shop string, variants []variant) {
	const patience, pause = 5 * time.Minute, 10 * time.Second
	var rows []string
	for _, v := range variants {
		rows = append(rows, fmt.Sprintf(`{"variant":%d}`, v.ID))
	}
	fields := `"tool":"restock","idempotency_key":"killed","rows":[` + strings.Join(rows, ",") + "]"
	store := r.tally(shop)
	a := r.batcher(ctx, store.url, restockingProfile)
	a.process = r.serveKeys(ctx, r.current, a.flags)
	victim, writes := must(os.FindProcess(a.pid)), 0
	store.watch(func(req *http.Request) {
		if req.Method == http.MethodGet {
			return
		}
		if writes++; writes == len(rows)/2 {
			_ = victim.Kill() // if it lives, its answer says so
		}
	})
	var answer string
	if attempt(func() { answer = a.finish(ctx, "batch", fields) }) == nil {
		check(fmt.Errorf("the batch ended before its kill: %.1500s", answer))
	}
	a.process = r.serveKeys(ctx, r.current, a.flags)
	started, calls := time.Now(), 0
	// A write that the kill kept from the store is sent again only once it can no longer land.
	for ; !strings.Contains(answer, fmt.Sprintf(`"changes":%d`, len(rows))); calls++ {
		if time.Since(started) > patience {
			check(fmt.Errorf("the batch was not finished: %.1500s", answer))
		} else if calls > 0 {
			time.Sleep(pause)
		}
		answer = a.finish(ctx, "batch", fields)
	}
	for i, now := range firstVariants(ctx, shop) {
		if was := variants[i]; now.ID != was.ID || now.OnHand != was.OnHand+1 {
			check(fmt.Errorf("the stock of %s went from %d to %d", was.SKU, was.OnHand, now.OnHand))
		}
	}
	fmt.Printf("kill -9 halfway through %d additions to stock: carried on in %d calls and %.0f s, at a peak of %.0f MB; the store shows each exactly once\n",
		len(rows), calls, time.Since(started).Seconds(), a.megabytes("VmHWM"))
}
