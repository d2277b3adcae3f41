package ledger

import (
	"context"
	"database/sql"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// People returns the email of each person who has been seen, by their id on the trail.
func (l *Ledger) People(ctx context.Context) (emails map[string]string, err error) {
	emails = map[string]string{}
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows *sql.Rows) error {
			var caller, email string
			err := rows.Scan(&caller, &email)
			emails[caller] = email
			return err
		}, "SELECT caller, email FROM mcp_people WHERE store_id = ?", tx.Store)
	})
	return emails, err
}

// NotePerson remembers a person's email. It writes only if that is news.
func (l *Ledger) NotePerson(ctx context.Context, caller, email string) error {
	email = db.Text(email, 254)
	known, err := l.People(ctx)
	if err != nil || known[caller] == email {
		return err
	}
	return l.db.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`INSERT INTO mcp_people (store_id, caller, email) VALUES (?, ?, ?)
			ON CONFLICT (store_id, caller) DO UPDATE SET email = excluded.email`, tx.Store, caller, email)
		return err
	})
}

// maxCallers bounds the choices of a filter.
const maxCallers = 500

// Callers returns who has a write on the trail. It steps from one to the next,
// which is quick however many rows each has.
func (l *Ledger) Callers(ctx context.Context) (callers []string, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		callers = nil
		for last := ""; len(callers) < maxCallers; callers = append(callers, last) {
			next, err := db.First(tx, db.ScanOne[string], "SELECT caller FROM mcp_audit"+tx.Hint("mcp_audit_caller_idx")+
				" WHERE store_id = ? AND kind = 'write' AND caller > ? ORDER BY caller", tx.Store, last)
			if next == nil {
				return err
			}
			last = *next
		}
		return nil
	})
	return callers, err
}

// LastCall returns when a caller last read or wrote, or the zero time.
func (l *Ledger) LastCall(ctx context.Context, caller string) (last time.Time, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows *sql.Rows) error { return rows.Scan(db.TimeInto(&last)) }, `SELECT max(called_at) FROM (
			SELECT max(called_at) AS called_at FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND caller = ? UNION ALL
			SELECT max(called_at) FROM mcp_audit WHERE store_id = ? AND kind = 'read' AND caller = ?) AS newest`, tx.Store, caller, tx.Store, caller)
	})
	return last, err
}
