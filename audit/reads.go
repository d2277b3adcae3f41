package audit

import (
	"context"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const (
	// A full queue drops rows: a slow disk must not stop reads or use up memory.
	maxQueuedReads = 8192
	flushEvery     = 50 * time.Millisecond
)

type readQueue struct {
	mu      sync.Mutex
	rows    map[string][]Row // by store
	queued  int
	dropped int64
	wake    chan struct{}
	// flushing makes a flush wait for rows that another has taken.
	flushing sync.Mutex
}

// RecordRead queues the row of a read.
func (t *Trail) RecordRead(ctx context.Context, row Row) {
	row.Kind = KindRead
	store, err := t.db.StoreOf(ctx)
	q := &t.reads
	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil || q.queued >= maxQueuedReads {
		q.dropped++
		return
	}
	if q.rows == nil {
		q.rows = map[string][]Row{}
	}
	q.rows[store] = append(q.rows[store], row)
	q.queued++
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// DroppedReads counts the read rows that were lost since Open.
func (t *Trail) DroppedReads() int64 {
	t.reads.mu.Lock()
	defer t.reads.mu.Unlock()
	return t.reads.dropped
}

func (t *Trail) flushLoop(ctx context.Context) {
	defer t.flush(ctx)
	for {
		select {
		case <-t.reads.wake:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(flushEvery):
			t.flush(ctx)
		case <-ctx.Done():
			return
		}
	}
}

func (t *Trail) flush(ctx context.Context) {
	q := &t.reads
	q.flushing.Lock()
	defer q.flushing.Unlock()
	q.mu.Lock()
	byStore := q.rows
	q.rows, q.queued = nil, 0
	q.mu.Unlock()
	for store, rows := range byStore {
		t.appendReads(t.db.Within(context.WithoutCancel(ctx), store), rows)
	}
}

func (t *Trail) appendReads(ctx context.Context, rows []Row) {
	q := &t.reads
	err := t.db.Append(ctx, func(tx *db.Tx) error {
		insertReads(tx, rows)
		return nil
	})
	if err != nil {
		t.log.Warn("read rows were dropped", "rows", len(rows), "error", err)
		q.mu.Lock()
		q.dropped += int64(len(rows))
		q.mu.Unlock()
	}
}

// insertReads names only the columns that a read has, since binding each takes time.
func insertReads(tx *db.Tx, rows []Row) {
	values := make([][]any, len(rows))
	for i := range rows {
		r := &rows[i]
		r.tidy()
		values[i] = []any{tx.Store, r.Tool, db.JSON(r.Arguments), r.Outcome, nullable(r.Detail), r.CalledAt, string(KindRead),
			r.Caller, r.Transport, r.Client, r.Reason, r.DurationMS, r.Profile, r.Clues}
	}
	const columns = "store_id tool arguments outcome detail called_at kind caller transport client reason duration_ms profile clues"
	tx.Insert("mcp_audit", columns, values...)
}

// CluesOfReads returns what a caller's last reads with a tool have noted, newest first.
func (t *Trail) CluesOfReads(ctx context.Context, tool, caller string) (clues []string, err error) {
	const most, within = 300, 24 * time.Hour
	t.flush(ctx)
	err = t.db.LookUp(ctx, func(tx *db.Tx) (err error) {
		clues, err = db.All(tx, db.ScanOne[string], "SELECT clues FROM mcp_audit"+tx.Hint("mcp_audit_tool_caller_idx")+
			" WHERE store_id = ? AND kind = 'read' AND tool = ? AND caller = ? AND called_at > ? ORDER BY called_at DESC LIMIT ?",
			tx.Store, tool, caller, time.Now().Add(-within), most)
		return err
	})
	return clues, err
}
