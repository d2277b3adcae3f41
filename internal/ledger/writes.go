package ledger

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A write is a row that may be in another's way.
type write struct {
	id, parent           int64
	outcome              audit.Outcome
	deadline             time.Time
	caller, key, subject string
	callHash, effectHash string
	// hasClues says that the server has yet to ask the store about it.
	hasClues bool
	// sealed is its place in the chain, or 0.
	sealed Mark
}

func (w *write) isOpen() bool { return w.outcome == audit.Pending || w.outcome == audit.Unknown }

func (w *write) forPolicy() policy.Write {
	return policy.Write{Row: w.id, State: policy.WriteState(w.outcome), Deadline: w.deadline, Settles: w.hasClues, CallHash: w.callHash}
}

// writeFacts are the writes that are open, or that ended while a plan was being made.
type writeFacts struct {
	wanted bool
	// Every write that ended after mark is wanted. Back to arrived, only those with one of the hashes are.
	mark, arrived            Mark
	effectHashes, callHashes set[string]
	// ending are rows that are about to get their outcome.
	ending set[int64]

	all    []*write
	byLock map[string][]*write
	// unsealed has the deadlines of those of ending that have no outcome yet.
	unsealed map[int64]time.Time
}

func (f *writeFacts) need(mark, arrived Mark) {
	if !f.wanted {
		f.wanted, f.mark, f.arrived = true, mark, arrived
	}
	f.mark, f.arrived = min(f.mark, mark), min(f.arrived, arrived)
}

const (
	selectWrites = `SELECT id, parent_id, outcome, deadline, caller, idempotency_key, subject, call_hash, substr(request_hash, 1, 32), chain_seq, clues <> ''
		FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND `
	hasHash = "substr(request_hash, 1, 32) IN {set} OR call_hash IN {set}"
)

func (f *writeFacts) fetch(tx *db.Tx, now time.Time) {
	if f.ending != nil {
		f.unsealed = map[int64]time.Time{}
		tx.Fetch(func(row db.Row) error {
			var id, sealed int64
			var deadline time.Time
			var store string
			err := row.Scan(&id, &store, &sealed, db.TimeInto(&deadline))
			if store == tx.Store && sealed == 0 {
				f.unsealed[id] = deadline
			}
			return err
		}, "SELECT id, store_id, chain_seq, deadline FROM mcp_audit WHERE id IN {set}", f.ending.list())
	}
	if !f.wanted {
		return
	}
	visit := func(row db.Row) error {
		w := new(write)
		err := row.Scan(&w.id, &w.parent, &w.outcome, db.TimeInto(&w.deadline), &w.caller, &w.key, &w.subject, &w.callHash, &w.effectHash, &w.sealed, &w.hasClues)
		f.add(w)
		return err
	}
	effects, calls := f.effectHashes.list(), f.callHashes.list()
	tx.Fetch(visit, selectWrites+"outcome IN ('pending', 'unknown') AND (outcome = 'pending' OR deadline > ? OR clues <> '' OR "+hasHash+")",
		tx.Store, now, effects, calls)
	tx.Fetch(visit, selectWrites+"chain_seq > ? AND outcome NOT IN ('error', 'held', 'dry_run', 'replayed') AND (chain_seq > ? OR "+hasHash+")",
		tx.Store, int64(f.arrived), int64(f.mark), effects, calls)
}

func (f *writeFacts) add(w *write) {
	if f.byLock == nil {
		f.byLock = map[string][]*write{}
	}
	f.all = append(f.all, w)
	for lock := range strings.FieldsSeq(w.subject) {
		f.byLock[lock] = append(f.byLock[lock], w)
	}
}

// began lets the later requests of the group see a new row.
func (f *writeFacts) began(row audit.Row) {
	effectHash, _, _ := strings.Cut(row.RequestHash, ":")
	f.add(&write{
		id: row.ID, parent: row.ParentID, outcome: row.Outcome, deadline: row.Deadline, caller: row.Caller,
		key: row.IdempotencyKey, subject: row.Subject, callHash: row.CallHash, effectHash: effectHash,
	})
}

// holding returns the writes that have one of the locks, or had it after the mark.
// It goes by each row's deadline, so a lock ends even if the process that held it is gone.
// The effects of one parent keep out of each other's way by themselves.
func (f *writeFacts) holding(locks plan.Locks, mark Mark, parent int64, now time.Time) (others []policy.Write) {
	for _, lock := range locks {
		for _, w := range f.byLock[lock] {
			switch {
			case parent != 0 && w.parent == parent:
			case w.isOpen() && w.deadline.After(now):
				others = append(others, w.forPolicy())
			case w.isOpen() && w.hasClues:
				// A later write would spoil the evidence.
				overdue := w.forPolicy()
				overdue.State = policy.InDoubt
				others = append(others, overdue)
			case w.sealed > mark:
				others = append(others, policy.Write{Row: w.id, State: policy.Ended})
			}
		}
	}
	return others
}

// first returns a write that matches, or nil.
func (f *writeFacts) first(matches func(*write) bool) *policy.Write {
	if at := slices.IndexFunc(f.all, matches); at >= 0 {
		return new(f.all[at].forPolicy())
	}
	return nil
}

// takeUnsealed reports whether the row still waits for its outcome, which it then gets.
// The deadline is compared because SQLite gives the id of a row that was rolled back to the next one.
func (f *writeFacts) takeUnsealed(row audit.Row) bool {
	deadline, found := f.unsealed[row.ID]
	if found = found && deadline.Equal(row.Deadline); found {
		delete(f.unsealed, row.ID)
	}
	return found
}

// IsLocked reports whether a running write has one of the locks, apart from the effects of parent.
func (l *Ledger) IsLocked(ctx context.Context, locks plan.Locks, parent int64) (bool, error) {
	const never = Mark(math.MaxInt64)
	var writes writeFacts
	writes.need(never, never)
	err := l.db.LookUp(ctx, func(tx *db.Tx) error {
		writes.fetch(tx, time.Now())
		return nil
	})
	others := writes.holding(locks, never, parent, time.Now())
	return policy.Decide(policy.Claim{}, policy.Facts{Others: others}).Verdict == policy.Wait, err
}
