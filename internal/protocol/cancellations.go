package protocol

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const (
	// A write that ends sooner never asks the database.
	askEvery = 100 * time.Millisecond
	// keepCancellations is longer than a call may run.
	keepCancellations = 5 * time.Minute
	// maxCancellations are kept for each caller, which is more than one has running.
	maxCancellations = 1000
)

// Cancellations carries a client's notifications/cancelled to the replica that
// runs the request. Each belongs to the caller that the context carries.
type Cancellations struct{ DB *db.DB }

// requestName is short, and the same for each way to write an id.
func requestName(caller auth.Caller, id json.RawMessage) string {
	name := "number " + wholeFraction.ReplaceAllString(string(id), "")
	if id[0] == '"' {
		name = "text " + text([]byte(id))
	}
	// Admin tokens share a caller, as do a person's sessions. A grant is one credential, though its token changes.
	if caller.Key == nil {
		name = caller.Secret + "\n" + name
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

// add stops the caller's running writes that have this id.
func (c *Cancellations) add(ctx context.Context, id json.RawMessage) error {
	caller, request, now := auth.From(ctx).ID, requestName(auth.From(ctx), id), time.Now()
	// A client may hang up as soon as it has sent its word.
	return c.DB.Write(context.WithoutCancel(ctx), func(tx *db.Tx) error {
		tx.Do("DELETE FROM mcp_cancellations WHERE store_id = ? AND made_at < ?", tx.Store, now.Add(-keepCancellations))
		tx.Do(`DELETE FROM mcp_cancellations WHERE store_id = ? AND caller = ? AND made_at <= (
			SELECT made_at FROM mcp_cancellations WHERE store_id = ? AND caller = ? ORDER BY made_at DESC LIMIT 1 OFFSET ?)`,
			tx.Store, caller, tx.Store, caller, maxCancellations-1)
		tx.Do(`INSERT INTO mcp_cancellations (store_id, caller, request, made_at) VALUES (?, ?, ?, ?)
			ON CONFLICT (store_id, caller, request) DO UPDATE SET made_at = excluded.made_at`, tx.Store, caller, request, now)
		return nil
	})
}

// watch returns a context that ends if the request is cancelled from now on.
// Clients use their ids again, so an earlier cancellation does not count.
func (c *Cancellations) watch(ctx context.Context, id json.RawMessage) (_ context.Context, stop func()) {
	started := time.Now()
	watched, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	timer := time.AfterFunc(askEvery, func() {
		for request := requestName(auth.From(ctx), id); !c.has(ctx, request, started); {
			select {
			case <-time.After(askEvery):
			case <-done:
				return
			}
		}
		cancel()
	})
	return watched, func() {
		timer.Stop()
		close(done)
	}
}

// has is false while the database is down, which stops a plan by itself.
func (c *Cancellations) has(ctx context.Context, request string, since time.Time) bool {
	var found int64
	err := c.DB.LookUp(context.WithoutCancel(ctx), func(tx *db.Tx) (err error) {
		found, err = tx.Number("SELECT count(*) FROM mcp_cancellations WHERE store_id = ? AND caller = ? AND request = ? AND made_at >= ?",
			tx.Store, auth.From(ctx).ID, request, since)
		return err
	})
	return err == nil && found > 0
}
