package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// ChangesAfter returns, for each of the records, what stands of the changes after
// a row. It leaves out those whose service has no inverse.
func (l *Ledger) ChangesAfter(ctx context.Context, after int64, records map[string]bool) (changes map[string][]plan.Standing, err error) {
	visit := func(rows *sql.Rows) error {
		var c plan.Standing
		var reversal string
		if err := rows.Scan(&c.Row, &c.Record, &reversal, &c.Undone); err != nil {
			return err
		}
		if reversal != "" && (records[c.Record] || strings.Contains(reversal, `"mirrored"`)) {
			if err := json.Unmarshal([]byte(reversal), &c.Reversal); err != nil {
				return err
			}
		}
		for _, record := range c.Records() {
			if records[record] {
				changes[record] = append(changes[record], c)
			}
		}
		return nil
	}
	// A single write has a change only if it has an inverse. The store is the row's, so that SQLite goes by the id.
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		changes = map[string][]plan.Standing{}
		return tx.Each(visit, `SELECT a.id, a.record, c.reversal, c.undone_by <> 0 FROM mcp_changes c CROSS JOIN mcp_audit a
			WHERE a.id = c.audit_id AND c.audit_id > ? AND a.store_id = ? AND (c.reversal <> '' OR c.plan_id = 0) AND a.record <> ''`, after, tx.Store)
	})
	return changes, err
}

// A Remainder is what an undo has left of a change. UndoRow is 0 if it sent nothing.
type Remainder struct {
	plan.Standing
	UndoRow int64
}

// KeepRemainders notes the fields that need no undo any more. A change that was
// undone in part is open again, for its other fields.
func (l *Ledger) KeepRemainders(ctx context.Context, remainders []Remainder) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		for _, r := range remainders {
			var undoneBy int64
			if r.Undone {
				undoneBy = r.UndoRow
			}
			_, err := tx.Exec("UPDATE mcp_changes SET reversal = ?, undone_by = ? WHERE store_id = ? AND audit_id = ? AND undone_by = ? AND reversal <> ''",
				encodeReversal(r.Reversal), undoneBy, tx.Store, r.Row, r.UndoRow)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
