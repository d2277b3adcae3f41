package main

import (
	"context"
	"crypto/rand"
	"errors"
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
func (r *rig) addHistory(ctx context.Context, dir string, first, last, total int) (err error) {
	t, err := audit.OpenWith(ctx, audit.Settings{Options: db.Options{Dir: dir, Store: db.Store{URL: r.backend}}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.Close()) }()
	for ; first < last && err == nil; first += historyBatch {
		err = t.DB().Write(ctx, func(tx *db.Tx) (err error) {
			for n := first; n < min(last, first+historyBatch) && err == nil; n++ {
				err = addRefund(tx, n, time.Now().Add(-year/time.Duration(total)*time.Duration(total-n)))
			}
			return err
		})
	}
	return err
}

func addRefund(tx *db.Tx, n int, at time.Time) error {
	record := fmt.Sprintf("%032x", n)
	row := &audit.Row{
		Tool: "refund_order", Arguments: fmt.Appendf(nil, `{"amount_minor":100,"order_id":%d}`, n), Outcome: audit.OK, CalledAt: at,
		Caller: "key:refunding", Profile: "refunding", Transport: "http", Summary: fmt.Sprintf("Refund $1.00 of GC-%06d", n),
		CallHash: rand.Text(), RequestHash: rand.Text(), Subject: "exclusive " + record,
	}
	if err := audit.Add(tx, row); err != nil {
		return err
	}
	for measure, amount := range map[string]int{"refunded": 100, "changes": 1} {
		_, err := tx.Exec(`INSERT INTO mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq)
			VALUES (?, ?, ?, ?, ?, ?, ?, 0, 0, '', 0, ?, 0)`, row.ID, tx.Store, row.Profile, row.Caller, measure, record, amount, at)
		if err != nil {
			return err
		}
	}
	return nil
}
