package ledger

import (
	"database/sql"
	"math/bits"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A counter with many rows is folded: those of about the same age become one,
// dated as the last of them. So a sum stays short however long the history is,
// and an amount counts for at most a thirty-second of its age too long.
const (
	crowded        = 128
	maxFoldedRows  = 20_000
	slotsInAnAge   = 32
	notInDoubt     = " AND audit_id NOT IN (SELECT id FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND outcome IN ('pending', 'unknown'))"
	foldedUsageSeq = -1
)

// A fold tidies one counter, in a transaction that writes.
type fold func(*db.Tx) error

// An entry is a row of a counter. Rows of different parts are never folded together.
type entry struct {
	row, amount, folded int64
	part                string
	at                  time.Time
}

func scanCounted(rows *sql.Rows) (e entry, err error) {
	err = rows.Scan(&e.row, &e.amount, &e.folded, &e.part, db.TimeInto(&e.at))
	return e, err
}

// A slot's width is a power of two seconds, so that a wider one holds narrower ones whole.
type slot struct {
	part         string
	width, index int64
}

func slotOf(e entry, now time.Time) slot {
	width := int64(1) << max(0, bits.Len64(uint64(max(0, now.Sub(e.at)/time.Second/slotsInAnAge)))-1)
	return slot{e.part, width, e.at.Unix() / width}
}

// sumsOf returns what stands in for the entries that change, and those entries.
func sumsOf(entries []entry) (sums, replaced []entry) {
	now, groups := time.Now(), map[slot][]entry{}
	for _, e := range entries {
		at := slotOf(e, now)
		groups[at] = append(groups[at], e)
	}
	for _, group := range groups {
		if len(group) == 1 && group[0].folded > 0 {
			continue
		}
		sum := entry{part: group[0].part}
		for _, e := range group {
			// Entries come oldest first.
			sum.row, sum.amount, sum.at = max(sum.row, e.row), sum.amount+e.amount, e.at
		}
		sums, replaced = append(sums, sum), append(replaced, group...)
	}
	return sums, replaced
}

func rowsOf(entries []entry, keep func(entry) bool) (rows [][]any) {
	for _, e := range entries {
		if keep(e) {
			rows = append(rows, []any{e.row})
		}
	}
	return rows
}

func foldSpends(budget, plain, hashed string, from time.Time) fold {
	return func(tx *db.Tx) error {
		entries, err := db.All(tx, scanCounted, "SELECT audit_id, amount, folded, bucket, spent_at FROM mcp_spend WHERE store_id = ? AND budget = ? AND bucket IN (?, ?) AND spent_at > ?"+
			notInDoubt+" ORDER BY spent_at LIMIT ?", tx.Store, budget, plain, hashed, from, tx.Store, maxFoldedRows)
		if err != nil {
			return err
		}
		sums, replaced := sumsOf(entries)
		if err := tx.ExecBatch("DELETE FROM mcp_spend WHERE budget = ? AND audit_id IN (%s)", []any{budget}, rowsOf(replaced, func(entry) bool { return true })); err != nil {
			return err
		}
		var rows [][]any
		for _, sum := range sums {
			rows = append(rows, []any{sum.row, tx.Store, budget, sum.part, sum.amount, sum.at, currentForm, 1})
		}
		return tx.ExecBatch("INSERT INTO mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form, folded) VALUES %s", nil, rows)
	}
}

// foldUses keeps the rows that it sums up, which limits by record and price moves still read.
func foldUses(profile, measure string, from time.Time) fold {
	return func(tx *db.Tx) error {
		entries, err := db.All(tx, scanCounted, "SELECT audit_id, amount, folded, caller, used_at FROM mcp_usage"+tx.Hint("mcp_usage_sum_idx")+
			" WHERE store_id = ? AND profile = ? AND measure = ? AND used_at > ? AND folded >= 0 AND seq <= 0"+notInDoubt+" ORDER BY used_at LIMIT ?",
			tx.Store, profile, measure, from, tx.Store, maxFoldedRows)
		if err != nil {
			return err
		}
		sums, replaced := sumsOf(entries)
		err = tx.ExecBatch("UPDATE mcp_usage SET folded = -1 WHERE seq = 0 AND measure = ? AND audit_id IN (%s)", []any{measure}, rowsOf(replaced, func(e entry) bool { return e.folded == 0 }))
		if err == nil {
			err = tx.ExecBatch("DELETE FROM mcp_usage WHERE seq = ? AND measure = ? AND audit_id IN (%s)", []any{foldedUsageSeq, measure}, rowsOf(replaced, func(e entry) bool { return e.folded > 0 }))
		}
		if err != nil {
			return err
		}
		var rows [][]any
		for _, sum := range sums {
			rows = append(rows, []any{sum.row, tx.Store, profile, sum.part, measure, "", sum.amount, 0, 0, "", false, sum.at, foldedUsageSeq, 1})
		}
		return tx.ExecBatch(insertUsage, nil, rows)
	}
}
