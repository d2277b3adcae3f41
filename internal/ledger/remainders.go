package ledger

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// rowsInARead keeps each read well within its deadline, however long the trail is.
const rowsInARead = 10_000

// ChangesAfter returns, for each of the records, what stands of the changes after
// a row, oldest first. It leaves out those whose service has no inverse.
func (l *Ledger) ChangesAfter(ctx context.Context, after int64, records map[string]bool, known map[int64]*plan.Reversal) (map[string][]plan.Standing, error) {
	changes := map[string][]plan.Standing{}
	for {
		var page []plan.Standing
		var first, last int64
		err := l.db.Read(ctx, func(tx *db.Tx) (err error) {
			// This only skips a gap in the ids, so any store's change will do.
			first, err = tx.Number("SELECT coalesce(min(audit_id), 0) FROM mcp_changes WHERE audit_id > ?", after)
			if first == 0 || err != nil {
				return err
			}
			last = first + rowsInARead - 1
			page, err = changesBetween(tx, first, last, records, known)
			return err
		})
		if first == 0 || err != nil {
			return changes, err
		}
		for _, c := range page {
			for _, record := range c.Records() {
				if records[record] {
					changes[record] = append(changes[record], c)
				}
			}
		}
		after = last
	}
}

// changesBetween decodes only the before-images that may concern the records, and are not known already.
func changesBetween(tx *db.Tx, first, last int64, records map[string]bool, known map[int64]*plan.Reversal) ([]plan.Standing, error) {
	scan := func(rows db.Row) (c plan.Standing, err error) {
		var reversal string
		err = rows.Scan(&c.Row, &c.Record, &reversal, &c.Undone)
		marked := records[plan.AnyMarked] && strings.Contains(reversal, `"marker"`)
		if c.Reversal = known[c.Row]; err == nil && c.Reversal == nil && reversal != "" && (records[c.Record] || marked || strings.Contains(reversal, `"mirrored"`)) {
			err = json.Unmarshal([]byte(reversal), &c.Reversal)
		}
		return c, err
	}
	// A single write has a change only if it has an inverse. Both tables get the range, so that neither is read whole.
	return db.All(tx, scan, `SELECT a.id, a.record, c.reversal, c.undone_by <> 0 FROM mcp_changes c CROSS JOIN mcp_audit a
		WHERE a.id = c.audit_id AND c.audit_id BETWEEN ? AND ? AND a.id BETWEEN ? AND ?
		AND a.store_id = ? AND (c.reversal <> '' OR c.plan_id = 0) AND a.record <> '' ORDER BY c.audit_id`, first, last, first, last, tx.Store)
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
