package auth

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The store counts every failure against this server's one address, and locks it
// out after 5 for an identity or 30 in all. Its counts do not decay: each starts
// afresh only after an hour with no failure. These stay below them, and outlast them.
const (
	failuresPerIdentity = 4
	failuresPerAddress  = 8
	failuresInAll       = 24
	// The store notes a failure a little later than we do.
	quietToForget = time.Hour + 2*time.Minute
)

// A streak counts failures, newest first, back to the last quiet spell.
type streak struct {
	limit, failures int
	newest, oldest  time.Time
}

func (s *streak) add(at time.Time) {
	if s.failures == 0 {
		s.newest, s.oldest = at, time.Now()
	}
	if s.oldest.Sub(at) < quietToForget {
		s.failures, s.oldest = s.failures+1, at
	}
}

func (s *streak) wait() time.Duration {
	if s.failures < s.limit {
		return 0
	}
	return max(time.Millisecond, time.Until(s.newest.Add(quietToForget)))
}

// BeginSignIn counts a sign-in as failed before it is tried, so that parallel ones cannot pass the limits.
func (r *Keyring) BeginSignIn(ctx context.Context, identity, address string) (attempt string, err error) {
	attempt, identity, address = rand.Text(), jsonvalue.Hash(strings.ToLower(strings.TrimSpace(identity))), jsonvalue.Hash(address)
	var wait time.Duration
	// A flood that is refused costs only reads.
	err = r.db.Read(ctx, func(tx *db.Tx) (err error) {
		wait, err = signInWait(tx, identity, address)
		return err
	})
	if err == nil && wait == 0 {
		err = r.db.Write(ctx, func(tx *db.Tx) (err error) {
			if wait, err = signInWait(tx, identity, address); err != nil || wait > 0 {
				return err
			}
			if _, err = tx.Exec("DELETE FROM mcp_sign_ins WHERE store_id = ? AND tried_at <= ?", tx.Store, time.Now().Add(-failuresInAll*quietToForget)); err == nil {
				_, err = tx.Exec("INSERT INTO mcp_sign_ins (store_id, attempt, identity, address, tried_at) VALUES (?, ?, ?, ?, ?)", tx.Store, attempt, identity, address, time.Now())
			}
			return err
		})
	}
	if err == nil && wait > 0 {
		return "", &service.Error{Status: http.StatusTooManyRequests, Code: "too_many_attempts", RetryAfter: wait.Truncate(time.Second) + time.Second,
			Message: "too many sign-ins have failed; try again in an hour, or use a token of the store"}
	}
	return attempt, err
}

func signInWait(tx *db.Tx, identity, address string) (time.Duration, error) {
	all, ofIdentity, ofAddress := streak{limit: failuresInAll}, streak{limit: failuresPerIdentity}, streak{limit: failuresPerAddress}
	err := tx.Each(func(rows db.Row) error {
		var who, from string
		var at time.Time
		if err := rows.Scan(&who, &from, db.TimeInto(&at)); err != nil {
			return err
		}
		all.add(at)
		if who == identity {
			ofIdentity.add(at)
		}
		if from == address {
			ofAddress.add(at)
		}
		return nil
	}, "SELECT identity, address, tried_at FROM mcp_sign_ins WHERE store_id = ? ORDER BY tried_at DESC", tx.Store)
	return max(all.wait(), ofIdentity.wait(), ofAddress.wait()), err
}

// ForgetSignIn takes back the count of one that did not fail. One that succeeded
// also clears its identity's earlier failures, as the store does; they still count in all.
func (r *Keyring) ForgetSignIn(ctx context.Context, attempt string, succeeded bool) error {
	return r.db.Write(ctx, func(tx *db.Tx) (err error) {
		if succeeded {
			_, err = tx.Exec(`UPDATE mcp_sign_ins SET identity = '' WHERE store_id = ? AND EXISTS (SELECT 1 FROM mcp_sign_ins good
				WHERE good.store_id = mcp_sign_ins.store_id AND good.attempt = ? AND good.identity = mcp_sign_ins.identity AND good.tried_at > mcp_sign_ins.tried_at)`, tx.Store, attempt)
		}
		if err == nil {
			_, err = tx.Exec("DELETE FROM mcp_sign_ins WHERE store_id = ? AND attempt = ?", tx.Store, attempt)
		}
		return err
	})
}
