package dispatcher

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// Calls that change nothing must not fill the disk. Past these figures a caller's
// refusals, dry runs and repeats are counted, and one row gives the counts.
const (
	idleRowsAtOnce  = 600
	idleRowsASecond = 1
	floodRowEvery   = time.Minute
)

type floods struct {
	mu       sync.Mutex
	byCaller map[[2]string]*flood
}

type flood struct {
	rows *rate.Limiter
	// overRate is when a call past the caller's rate last got a row.
	overRate time.Time
	// counts, by reason, are those since the last row of counts. report writes that row.
	counts map[string]any
	report *time.Timer
}

// isCounted reports whether a call that changed nothing is to have no row of its own.
func (d *Dispatcher) isCounted(ctx context.Context, c call, end outcome) bool {
	overRate := end.refusedFor(policy.RateLimited)
	changesNothing := end.row == nil && (end.state == audit.Error || end.state == audit.DryRun || end.state == audit.Replayed)
	if !overRate && (!c.tool.Mutating || !changesNothing) {
		return false
	}
	store, _ := d.trail.DB().StoreOf(ctx) // without one, no row can be written either
	key := [2]string{store, c.caller.ID}
	d.floods.mu.Lock()
	defer d.floods.mu.Unlock()
	f := d.floods.of(key)
	if overRate && time.Since(f.overRate) >= floodRowEvery {
		f.overRate = time.Now()
		return false
	} else if !overRate && f.rows.Allow() {
		return false
	}
	if f.counts == nil {
		f.counts, f.report = map[string]any{}, time.AfterFunc(floodRowEvery, func() { d.reportFlood(key) })
	}
	reason := end.reason
	if end.state == audit.Replayed {
		// Its reason names a row.
		reason = audit.Replayed
	}
	count, _ := f.counts[reason].(int)
	f.counts[reason] = count + 1
	return true
}

func (fs *floods) of(key [2]string) *flood {
	if fs.byCaller[key] == nil {
		if fs.byCaller == nil {
			fs.byCaller = map[[2]string]*flood{}
		}
		if len(fs.byCaller) >= maxRateCallers {
			maps.DeleteFunc(fs.byCaller, func(_ [2]string, f *flood) bool { return f.counts == nil })
		}
		fs.byCaller[key] = &flood{rows: rate.NewLimiter(idleRowsASecond, idleRowsAtOnce)}
	}
	return fs.byCaller[key]
}

func (d *Dispatcher) reportFlood(key [2]string) {
	d.floods.mu.Lock()
	f := d.floods.of(key)
	counts := f.counts
	if f.counts = nil; counts != nil {
		f.report.Stop()
	}
	d.floods.mu.Unlock()
	if counts == nil {
		return
	}
	ctx := d.trail.DB().Within(context.Background(), key[0])
	err := d.trail.RecordAct(ctx, audit.Actor{ID: key[1], Transport: "server"}, "audit.flood", map[string]any{"calls_without_a_row": counts})
	if err != nil {
		d.log.Error("a count of refused calls is missing from the trail", "caller", key[1], "counts", counts, "error", err)
	}
}

func (d *Dispatcher) reportFloods() {
	d.floods.mu.Lock()
	callers := maps.Clone(d.floods.byCaller)
	d.floods.mu.Unlock()
	for key := range callers {
		d.reportFlood(key)
	}
}
