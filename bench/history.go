package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const (
	year         = 365 * 24 * time.Hour
	historyBatch = 2000
)

// addHistory chains the refunds numbered from first to last, of a year that has
// total, each with its rows in the ledger. Real calls would take half an hour.
func (r *rig) addHistory(ctx context.Context, dir string, first, last, total int) {
	r.addHistoryOf(ctx, dir, first, last, total, year)
}

// addHistoryOf is addHistory for a period of any length.
func (r *rig) addHistoryOf(ctx context.Context, dir string, first, last, total int, period time.Duration) {
	t := must(audit.OpenWith(ctx, audit.Settings{Options: db.Options{Dir: dir, Store: db.Store{URL: r.backend}}}))
	for ; first < last; first += historyBatch {
		check(t.DB().Write(ctx, func(tx *db.Tx) error {
			rows := audit.NewWriter(tx, historyBatch)
			if err := tx.Wait(); err != nil {
				return err
			}
			var uses [][]any
			for n := first; n < min(last, first+historyBatch); n++ {
				uses = append(uses, addRefund(tx.Store, rows, n, time.Now().Add(-period/time.Duration(total)*time.Duration(total-n)))...)
			}
			rows.Flush()
			tx.Insert("mcp_usage", "audit_id store_id profile caller measure record amount price_from price_to price_group price_new used_at seq", uses...)
			return nil
		}))
	}
	check(t.Close())
}

// addRefund returns the rows of what it has used.
func addRefund(store string, rows *audit.Writer, n int, at time.Time) (uses [][]any) {
	record := fmt.Sprintf("%032x", n)
	row := &audit.Row{
		Tool: "refund_order", Arguments: fmt.Appendf(nil, `{"amount_minor":100,"order_id":%d}`, n), Outcome: audit.OK, CalledAt: at,
		Caller: "key:refunding", Profile: "refunding", Transport: "http", Summary: fmt.Sprintf("Refund $1.00 of GC-%06d", n),
		CallHash: rand.Text(), RequestHash: rand.Text(), Subject: record,
		Footprint: fmt.Sprintf(`{"verdict":"run","currency":"USD","sums":[{"measure":"refunded","record":%[1]q,"amount":100},{"measure":"changes","record":%[1]q,"amount":1}]}`, record),
	}
	rows.Add(row)
	const none = int64(0)
	for measure, amount := range map[string]int64{"refunded": 100, "changes": 1} {
		uses = append(uses, []any{row.ID, store, row.Profile, row.Caller, measure, record, amount, none, none, "", false, at, none})
	}
	return uses
}
