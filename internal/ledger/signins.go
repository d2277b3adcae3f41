package ledger

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The store counts every failure against this server's one address, and locks
// it out after 5 for an identity or 30 in all. These stay below that.
const (
	failuresPerIdentity = 4
	failuresPerAddress  = 8
	failuresInAll       = 24
	failuresCountFor    = 15 * time.Minute
)

// BeginSignIn counts a sign-in as failed before it is tried, so that parallel ones cannot pass the limits.
func (l *Ledger) BeginSignIn(ctx context.Context, identity, address string) (attempt string, err error) {
	attempt, identity, address = rand.Text(), jsonvalue.Hash(strings.ToLower(strings.TrimSpace(identity))), jsonvalue.Hash(address)
	var wait time.Duration
	// A flood that is refused costs only reads.
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		wait, err = signInWait(tx, identity, address)
		return err
	})
	if err == nil && wait == 0 {
		err = l.db.Write(ctx, func(tx *db.Tx) (err error) {
			if wait, err = signInWait(tx, identity, address); err != nil || wait > 0 {
				return err
			}
			if _, err = tx.Exec("DELETE FROM mcp_sign_ins WHERE store_id = ? AND tried_at <= ?", tx.Store, since(failuresCountFor)); err == nil {
				_, err = tx.Exec("INSERT INTO mcp_sign_ins (store_id, attempt, identity, address, tried_at) VALUES (?, ?, ?, ?, ?)", tx.Store, attempt, identity, address, time.Now())
			}
			return err
		})
	}
	if err == nil && wait > 0 {
		return "", &service.Error{Status: http.StatusTooManyRequests, Code: "too_many_attempts", RetryAfter: wait.Truncate(time.Second) + time.Second,
			Message: "too many sign-ins have failed; try again in a quarter of an hour, or use a token of the store"}
	}
	return attempt, err
}

func signInWait(tx *db.Tx, identity, address string) (wait time.Duration, err error) {
	var all, ofIdentity, ofAddress int
	err = tx.Each(func(rows *sql.Rows) error {
		var who, from string
		var at time.Time
		if err := rows.Scan(&who, &from, db.TimeInto(&at)); err != nil {
			return err
		}
		all++
		if who == identity {
			ofIdentity++
		}
		if from == address {
			ofAddress++
		}
		if wait == 0 && (all >= failuresInAll || ofIdentity >= failuresPerIdentity || ofAddress >= failuresPerAddress) {
			wait = max(time.Millisecond, time.Until(at.Add(failuresCountFor)))
		}
		return nil
	}, "SELECT identity, address, tried_at FROM mcp_sign_ins WHERE store_id = ? AND tried_at > ? ORDER BY tried_at DESC", tx.Store, since(failuresCountFor))
	return wait, err
}

// ForgetSignIn takes back the count of one that did not fail.
func (l *Ledger) ForgetSignIn(ctx context.Context, attempt string) error {
	return l.db.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.Exec("DELETE FROM mcp_sign_ins WHERE store_id = ? AND attempt = ?", tx.Store, attempt)
		return err
	})
}
