package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A Follower finds the records that writes have changed, on any replica. One goroutine uses it at a time.
type Follower struct {
	trail    *Trail
	hasBegun bool
	// last is the newest row that it has seen, and open has the outcomes of those that could still land.
	last int64
	open map[int64]Outcome
}

// Follow returns a follower whose first Next only finds the present.
func (t *Trail) Follow() *Follower { return &Follower{trail: t, open: map[int64]Outcome{}} }

// maxFollowed is past where a reader is quicker to start again.
const maxFollowed = 20_000

// Next returns the names of the records, such as "order 6", since its last call. isLost says that there were too many.
func (f *Follower) Next(ctx context.Context) (records []string, isLost bool, err error) {
	const writes = "SELECT id, outcome, record, records FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND "
	var last int64
	open, rows := map[int64]Outcome{}, 0
	visit := func(row db.Row) error {
		var id int64
		var outcome Outcome
		var record, named string
		err := row.Scan(&id, &outcome, &record, &named)
		if rows++; outcome == Pending || outcome == Unknown {
			open[id] = outcome
		}
		if mayHaveLanded := outcome == OK || outcome == Unknown; mayHaveLanded && f.hasBegun && f.open[id] != outcome {
			records = append(records, record)
			for _, r := range DecodeRecords(named) {
				records = append(records, r.Name)
			}
		}
		return err
	}
	err = f.trail.db.LookUp(ctx, func(tx *db.Tx) error {
		newest, err := db.First(tx, db.ScanOne[int64], "SELECT id FROM mcp_audit WHERE store_id = ? ORDER BY id DESC", tx.Store)
		if err != nil {
			return err
		} else if newest != nil {
			last = *newest
		}
		if f.hasBegun && last != f.last {
			err = tx.Each(visit, writes+"id > ? AND id <= ? LIMIT ?", tx.Store, f.last, last, maxFollowed)
			isLost = rows == maxFollowed
		}
		if !f.hasBegun || isLost {
			return cmp.Or(err, tx.Each(visit, writes+"outcome IN ('pending', 'unknown')", tx.Store))
		}
		if err != nil || len(f.open) == 0 {
			return err
		}
		return tx.Each(visit, writes+"id IN {set}", tx.Store, slices.Collect(maps.Keys(f.open)))
	})
	if err == nil {
		f.hasBegun, f.last, f.open = true, last, open
	}
	return records, isLost, err
}
