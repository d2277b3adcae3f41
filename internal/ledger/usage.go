package ledger

import (
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// mcp_usage has a row for each use. Its column profile is a counter's scope. seq and folded say what kind of row it is:
//
//	seq   folded
//	 0      0    a use that counts
//	 0     -1    a level, or a use that is in a compacted sum; it still says what happened to its record
//	-1      1    a compacted sum
//	 1     -1    what a running plan has reserved, until used_at
const usageColumns = "audit_id store_id profile caller measure record amount price_from price_to price_group price_new used_at seq folded"

// A use is a row of mcp_usage, or the sum of several.
type use struct {
	policy.Use
	row    int64
	caller string
	at     time.Time
}

func (u use) values(store string, seq, folded int64) []any {
	var move plan.PriceMove
	if u.Price != nil {
		move = *u.Price
	}
	return []any{u.row, store, u.Scope, u.caller, string(u.Measure), u.Record, u.Amount, move.From, move.To, move.Group, move.New, u.at, seq, folded}
}

// A span is the uses of one scope within a period.
type span struct {
	scope string
	per   time.Duration
}

// A sumKey is a counter without its choice of caller.
type sumKey struct {
	span
	measure measure.Name
	record  string
}

func keyOf(c policy.Counter) sumKey { return sumKey{span{c.Scope, c.Per}, c.Measure, c.Record} }

// usageFacts are the counters that charges are judged against.
type usageFacts struct {
	wanted map[span]*wantedUsage
	// runs says that plans' reservations are wanted, even without a counter.
	runs bool

	prices priceFacts
	// sums has a use for each caller.
	sums     map[sumKey][]use
	reserved []use
	// crowded are the counters that have enough rows to be compacted.
	crowded []sumKey

	// added are the uses of this group, and rows all that it inserts.
	added []use
	rows  [][]any
	// released are the places in reserved whose amount has fallen.
	released map[int]bool
}

type wantedUsage struct{ measures, recordMeasures, records set[string] }

func (f *usageFacts) need(charges []policy.Charge) {
	for _, c := range charges {
		at := keyOf(c.Counter).span
		if f.wanted == nil {
			f.wanted = map[span]*wantedUsage{}
		}
		if f.wanted[at] == nil {
			f.wanted[at] = new(wantedUsage)
		}
		switch w := f.wanted[at]; {
		case c.IsOfPrices():
			f.prices.need(c)
		case c.Counter.Measure == "":
		case c.Counter.Record != "":
			w.recordMeasures.add(string(c.Counter.Measure))
			w.records.add(c.Counter.Record)
		default:
			w.measures.add(string(c.Counter.Measure))
			f.runs = true
		}
	}
}

func (f *usageFacts) fetch(tx *db.Tx, now time.Time) {
	f.sums, f.released = map[sumKey][]use{}, map[int]bool{}
	f.prices.fetch(tx, now)
	for at, w := range f.wanted {
		const where = " WHERE store_id = ? AND profile = ? AND used_at > ? AND "
		args := []any{tx.Store, at.scope, since(now, at.per)}
		if w.measures != nil {
			tx.Fetch(f.intoSums(at), "SELECT measure, '', caller, sum(amount), min(used_at), count(CASE seq WHEN 0 THEN 1 END) FROM mcp_usage"+
				tx.Hint("mcp_usage_sum_idx")+where+"measure IN {set} AND folded >= 0 GROUP BY measure, caller",
				append(args, w.measures.list())...)
		}
		if w.records != nil {
			tx.Fetch(f.intoSums(at), "SELECT measure, record, '', sum(amount), min(used_at), 0 FROM mcp_usage"+
				tx.Hint("mcp_usage_record_idx")+where+"measure IN {set} AND record IN {set} GROUP BY measure, record",
				append(args, w.recordMeasures.list(), w.records.list())...)
		}
	}
	if f.runs {
		scan := func(row db.Row) (u use, err error) {
			err = row.Scan(&u.row, &u.Scope, &u.caller, &u.Measure, &u.Amount)
			u.at = now
			return u, err
		}
		tx.Fetch(db.Into(&f.reserved, scan), "SELECT audit_id, profile, caller, measure, amount FROM mcp_usage"+
			tx.Hint("mcp_usage_reserved_idx")+" WHERE store_id = ? AND seq > 0 AND used_at > ?", tx.Store, now)
	}
}

func (f *usageFacts) intoSums(at span) func(db.Row) error {
	loose := map[sumKey]int64{}
	return func(row db.Row) error {
		key := sumKey{span: at}
		var sum use
		var rows int64
		err := row.Scan(&key.measure, &key.record, &sum.caller, &sum.Amount, db.TimeInto(&sum.at), &rows)
		f.sums[key] = append(f.sums[key], sum)
		if loose[key] += rows; loose[key] > crowded && !slices.Contains(f.crowded, key) {
			f.crowded = append(f.crowded, key)
		}
		return err
	}
}

// tallies returns what each charge's counter stands at, with the uses that the group has added.
func (f *usageFacts) tallies(charges []policy.Charge, caller string) []policy.Tally {
	tallies := make([]policy.Tally, len(charges))
	for i, c := range charges {
		if c.IsOfPrices() {
			tallies[i] = f.prices.tally(c)
		} else if c.Counter.Measure != "" {
			tallies[i] = f.sum(c.Counter, caller)
		}
	}
	return tallies
}

func (f *usageFacts) sum(c policy.Counter, caller string) (t policy.Tally) {
	count := func(u use) {
		if c.ByCaller && u.caller != caller {
			return
		}
		if t.Used += u.Amount; t.Oldest.IsZero() || u.at.Before(t.Oldest) {
			t.Oldest = u.at
		}
	}
	for _, u := range f.sums[keyOf(c)] {
		count(u)
	}
	for _, uses := range [][]use{f.added, f.reserved} {
		for _, u := range uses {
			if u.Scope == c.Scope && u.Measure == c.Measure && (c.Record == "" || u.Record == c.Record) {
				count(u)
			}
		}
	}
	return t
}

// add counts a use under its row. A person's undo has no scope, and counts against nothing.
func (f *usageFacts) add(g *group, row audit.Row, counted policy.Use) {
	if counted.Scope == "" {
		return
	}
	u, folded := use{counted, row.ID, row.Caller, g.now}, int64(0)
	if u.Measure.IsLevel() {
		u, folded = f.prices.add(u, row.ApprovedBy == "" && row.Undoes == 0), -1
	}
	f.added = append(f.added, u)
	f.rows = append(f.rows, u.values(g.tx.Store, 0, folded))
}

// A Share is what an effect comes to in each measure that adds up.
type Share map[measure.Name]int64

// SharesOf returns each effect's, by its place in the plan.
func SharesOf(uses []policy.Use) map[int]Share {
	shares := map[int]Share{}
	for _, u := range uses {
		if u.Seq == 0 || u.Amount == 0 || u.Scope == "" {
			continue
		}
		if shares[u.Seq] == nil {
			shares[u.Seq] = Share{}
		}
		shares[u.Seq][u.Measure] += u.Amount
	}
	return shares
}

// reserve holds back what a plan's effects come to, for as long as its row may stay pending.
func (f *usageFacts) reserve(g *group, run audit.Row, uses []policy.Use) {
	total := Share{}
	for _, share := range SharesOf(uses) {
		for name, amount := range share {
			total[name] += amount
		}
	}
	for name, amount := range total {
		u := use{row: run.ID, caller: run.Caller, at: run.Deadline}
		u.Scope, u.Measure, u.Amount = run.Profile, name, amount
		f.rows = append(f.rows, u.values(g.tx.Store, 1, -1))
		u.at = g.now
		f.reserved = append(f.reserved, u)
	}
}

// release takes an effect's share out of what its plan has reserved.
func (f *usageFacts) release(run int64, share Share) {
	for i, u := range f.reserved {
		if u.row == run && share[u.Measure] > 0 {
			f.reserved[i].Amount -= share[u.Measure]
			f.released[i] = true
		}
	}
}

func (f *usageFacts) flush(tx *db.Tx) {
	tx.Insert("mcp_usage", usageColumns, f.rows...)
	for i := range f.released {
		u := f.reserved[i]
		tx.Do("UPDATE mcp_usage SET amount = ? WHERE audit_id = ? AND seq = 1 AND measure = ?", u.Amount, u.row, string(u.Measure))
	}
}

// Usage returns what counters stand at. caller is for those that count each caller apart.
func (l *Ledger) Usage(ctx context.Context, caller string, counters ...policy.Counter) ([]policy.Tally, error) {
	if err := l.Upgrade(ctx); err != nil {
		return nil, err
	}
	charges := make([]policy.Charge, len(counters))
	for i, counter := range counters {
		charges[i].Counter = counter
	}
	var usage usageFacts
	usage.need(charges)
	err := l.db.Read(ctx, func(tx *db.Tx) error {
		usage.fetch(tx, time.Now())
		return nil
	})
	return usage.tallies(charges, caller), err
}
