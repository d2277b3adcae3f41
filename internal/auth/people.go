package auth

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// People returns the email of each person who has been seen, by their id on the trail.
func (r *Keyring) People(ctx context.Context) (emails map[string]string, err error) {
	emails = map[string]string{}
	err = r.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows db.Row) error {
			var caller, email string
			err := rows.Scan(&caller, &email)
			emails[caller] = email
			return err
		}, "SELECT caller, email FROM mcp_people WHERE store_id = ?", tx.Store)
	})
	return emails, err
}

// NotePerson remembers a person's email. It writes only if that is news.
func (r *Keyring) NotePerson(ctx context.Context, caller, email string) error {
	email = db.Text(email, 254)
	known, err := r.People(ctx)
	if err != nil || known[caller] == email {
		return err
	}
	return r.db.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec(`INSERT INTO mcp_people (store_id, caller, email) VALUES (?, ?, ?)
			ON CONFLICT (store_id, caller) DO UPDATE SET email = excluded.email`, tx.Store, caller, email)
		return err
	})
}

// LastCall returns when a caller last read or wrote, or the zero time.
func (r *Keyring) LastCall(ctx context.Context, caller string) (last time.Time, err error) {
	err = r.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows db.Row) error { return rows.Scan(db.TimeInto(&last)) }, `SELECT max(called_at) FROM (
			SELECT max(called_at) AS called_at FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND caller = ? UNION ALL
			SELECT max(called_at) FROM mcp_audit WHERE store_id = ? AND kind = 'read' AND caller = ?) AS newest`, tx.Store, caller, tx.Store, caller)
	})
	return last, err
}
