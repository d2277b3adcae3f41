package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A Mark is a moment in the trail's chain. Every write that ended before it is
// seen by a read of the store that is made after it.
type Mark int64

// now is a mark that no write has ended after.
const now = Mark(math.MaxInt64)

// Mark returns the present one.
func (l *Ledger) Mark(ctx context.Context) (mark Mark, err error) {
	err = l.db.LookUp(ctx, func(tx *db.Tx) error {
		head, err := audit.Head(tx)
		mark = Mark(head.Seq)
		return err
	})
	return mark, err
}

// OpenWrites returns the writes that may be in the way of locks at this moment.
func (l *Ledger) OpenWrites(ctx context.Context, locks plan.Locks, parent int64) (writes []policy.Write, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		writes, err = otherWrites(tx, locks, now, parent)
		return err
	})
	return writes, err
}

// A row's subject is its keys after one of these words. In the first form it is
// one key alone, held exclusively.
const (
	sharedPrefix    = "shared "
	exclusivePrefix = "exclusive "
)

func encodeLocks(locks plan.Locks) string {
	switch {
	case len(locks.Keys) == 0:
		return ""
	case locks.Exclusive && !locks.Yielding:
		return exclusivePrefix + strings.Join(locks.Keys, " ")
	}
	return sharedPrefix + strings.Join(locks.Keys, " ")
}

func decodeLocks(subject string) plan.Locks {
	keys, shared := strings.CutPrefix(subject, sharedPrefix)
	return plan.Locks{Keys: strings.Fields(strings.TrimPrefix(keys, exclusivePrefix)), Exclusive: !shared}
}

func scanWrite(rows *sql.Rows) (w policy.Write, err error) {
	var subject string
	err = rows.Scan(&w.Row, &w.State, &subject, db.TimeInto(&w.Deadline))
	w.Locks = decodeLocks(subject)
	return w, err
}

// stalled is how long a yielding write waits for one that is running.
const stalled = 2 * time.Second

// otherWrites goes by each row's deadline, so a lock ends even if the process
// that held it is gone and nothing tidies up. The effects under one parent keep
// out of each other's way by themselves.
func otherWrites(tx *db.Tx, locks plan.Locks, mark Mark, parent int64) ([]policy.Write, error) {
	const writes = " FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND subject <> '' AND parent_id <> ?"
	parent = cmp.Or(parent, -1)
	switch {
	case len(locks.Keys) == 0:
		return nil, nil
	case !locks.Exclusive:
		return db.All(tx, scanWrite, "SELECT id, outcome, subject, deadline"+writes+
			" AND outcome = 'pending' AND deadline > ? AND substr(subject, 1, 7) <> ?", tx.Store, parent, time.Now(), sharedPrefix)
	}
	others, err := db.All(tx, scanWrite, "SELECT id, outcome, subject, deadline"+writes+" AND outcome IN ('pending', 'unknown') AND deadline > ?"+
		" UNION ALL SELECT id, 'ended', subject, deadline"+writes+" AND chain_seq > ? AND outcome <> 'error'",
		tx.Store, parent, time.Now(), tx.Store, parent, int64(mark))
	return slices.DeleteFunc(others, func(w policy.Write) bool {
		return locks.Yielding && !w.Locks.Exclusive && w.State == policy.Running && time.Until(w.Deadline) < audit.PendingFor-stalled
	}), err
}
