package replay

import (
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A use is what one effect took from one measure.
type use struct {
	row            int64
	at             time.Time
	caller, record string
	measure        measure.Name
	amount         int64
}

// counters have a rolling sum for each limit that adds up.
type counters struct{ windows map[span]*window }

type span struct {
	measure measure.Name
	by      measure.Split
	per     time.Duration
}

// A window holds only its period's uses, and of those one entry a second for each sum.
type window struct {
	sums    map[string]int64
	entries []entry
	// isFocused says that only the sums which are there are wanted.
	isFocused bool
}

type entry struct {
	second, amount int64
	// of is the caller or the record, if the limit has a sum for each.
	of string
}

func newCounters(limits []measure.Limit) *counters {
	c := &counters{windows: map[span]*window{}}
	for _, limit := range limits {
		if !limit.Measure.IsLevel() {
			c.windows[span{limit.Measure, limit.By, limit.Per}] = &window{sums: map[string]int64{}}
		}
	}
	return c
}

func (c *counters) add(u use) {
	for at, w := range c.windows {
		if at.measure != u.measure {
			continue
		}
		e := entry{second: u.at.Unix(), amount: u.amount}
		switch at.by {
		case measure.ByCaller:
			e.of = u.caller
		case measure.ByRecord:
			e.of = u.record
		default:
		}
		if _, isWanted := w.sums[e.of]; w.isFocused && !isWanted {
			continue
		}
		w.sums[e.of] += e.amount
		switch last := len(w.entries) - 1; {
		case at.per == 0:
		case last >= 0 && w.entries[last].second == e.second && w.entries[last].of == e.of:
			w.entries[last].amount += e.amount
		default:
			w.entries = append(w.entries, e)
		}
	}
}

// moveTo drops the uses that no longer count.
func (c *counters) moveTo(now time.Time) {
	for at, w := range c.windows {
		for start := now.Add(-at.per).Unix(); len(w.entries) > 0 && w.entries[0].second < start; w.entries = w.entries[1:] {
			old := w.entries[0]
			if w.sums[old.of] -= old.amount; w.sums[old.of] == 0 {
				delete(w.sums, old.of)
			}
		}
	}
}

func (c *counters) sum(counter policy.Counter, caller string) int64 {
	at, of := span{measure: counter.Measure, per: counter.Per}, counter.Record
	switch {
	case counter.ByCaller:
		at.by, of = measure.ByCaller, caller
	case counter.Record != "":
		at.by = measure.ByRecord
	}
	return c.windows[at].sums[of]
}
