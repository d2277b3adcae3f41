package ledger

import (
	"math/bits"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A counter with many rows is compacted: those of about the same age become one,
// dated as the last of them. So a sum stays short however long the history is,
// and an amount counts for at most a thirty-second of its age too long.
const (
	crowded       = 64
	mostCompacted = 20_000
	slotsInAnAge  = 32
)

// An entry is a use that counts, or a sum of such uses.
type entry struct {
	use
	isSum bool
}

// A slot's width is a power of two seconds, so that a wider one holds narrower ones whole.
type slot struct {
	caller       string
	width, index int64
}

func slotOf(e entry, now time.Time) slot {
	age := uint64(max(0, now.Sub(e.at)/time.Second/slotsInAnAge))
	width := int64(1) << max(0, bits.Len64(age)-1)
	return slot{e.caller, width, e.at.Unix() / width}
}

// sumsOf returns what stands in for the entries that change, and those entries.
func sumsOf(entries []entry, now time.Time) (sums, replaced []entry) {
	groups := map[slot][]entry{}
	for _, e := range entries {
		at := slotOf(e, now)
		groups[at] = append(groups[at], e)
	}
	for _, group := range groups {
		if len(group) == 1 && group[0].isSum {
			continue
		}
		// Entries come oldest first.
		sum := group[len(group)-1]
		for _, e := range group[:len(group)-1] {
			sum.row, sum.Amount = max(sum.row, e.row), sum.Amount+e.Amount
		}
		sums, replaced = append(sums, sum), append(replaced, group...)
	}
	return sums, replaced
}

func (f *usageFacts) compact(tx *db.Tx, now time.Time) error {
	for _, counter := range f.crowded {
		if err := compact(tx, counter, now); err != nil {
			return err
		}
	}
	return nil
}

// compact leaves out the uses of writes in doubt, which may yet be given back.
// It keeps the rows that it sums up, since limits by record still read them.
func compact(tx *db.Tx, counter sumKey, now time.Time) error {
	scan := func(row db.Row) (e entry, err error) {
		e.Scope, e.Measure = counter.scope, counter.measure
		err = row.Scan(&e.row, &e.Amount, &e.isSum, &e.caller, db.TimeInto(&e.at))
		return e, err
	}
	entries, err := db.All(tx, scan, "SELECT audit_id, amount, folded > 0, caller, used_at FROM mcp_usage"+tx.Hint("mcp_usage_sum_idx")+`
		WHERE store_id = ? AND profile = ? AND measure = ? AND used_at > ? AND folded >= 0 AND audit_id NOT IN
		(SELECT id FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND outcome IN ('pending', 'unknown')) ORDER BY used_at LIMIT ?`,
		tx.Store, counter.scope, string(counter.measure), since(now, counter.per), tx.Store, mostCompacted)
	if err != nil {
		return err
	}
	sums, replaced := sumsOf(entries, now)
	var uses, oldSums set[int64]
	for _, e := range replaced {
		if e.isSum {
			oldSums.add(e.row)
		} else {
			uses.add(e.row)
		}
	}
	tx.Do("UPDATE mcp_usage SET folded = -1 WHERE audit_id IN {set} AND seq = 0 AND measure = ?", uses.list(), string(counter.measure))
	tx.Do("DELETE FROM mcp_usage WHERE audit_id IN {set} AND seq = -1 AND measure = ?", oldSums.list(), string(counter.measure))
	var rows [][]any
	for _, sum := range sums {
		rows = append(rows, sum.values(tx.Store, -1, 1))
	}
	tx.Insert("mcp_usage", usageColumns, rows...)
	return nil
}
