// Package audit keeps the trail of calls. A write's row is durable before the
// store is called; reads are recorded in batches.
package audit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// Options say where the trail lives.
type Options struct {
	// Dir holds the SQLite file. Empty keeps the trail in memory.
	Dir string
	// Store is whose trail this is. Rebind moves a trail to it from another address.
	Store  Store
	Rebind bool
	Logger *slog.Logger
}

// A Trail is safe for concurrent use, also by several processes.
type Trail struct {
	db    database
	log   *slog.Logger
	scope string

	reads readQueue

	stop       context.CancelFunc
	background sync.WaitGroup
	closing    sync.Once
}

// opTimeout bounds one transaction.
const opTimeout = 10 * time.Second

// Open opens the trail, migrating it if needed.
func Open(ctx context.Context, opts Options) (*Trail, error) {
	db, err := openSQLite(ctx, opts.Dir)
	if err != nil {
		return nil, fmt.Errorf("open the trail in %s: %w", opts.Dir, err)
	}
	t := &Trail{db: db, log: opts.Logger, reads: readQueue{wake: make(chan struct{}, 1)}}
	if t.log == nil {
		t.log = slog.New(slog.DiscardHandler)
	}
	err = db.write(ctx, "", func(tx *tx) (err error) {
		t.scope, err = bind(tx, opts.Store, opts.Rebind)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, db.close())
	}
	ctx, t.stop = context.WithCancel(context.WithoutCancel(ctx))
	t.background.Go(func() { t.flushLoop(ctx) })
	t.background.Go(func() { t.upkeepLoop(ctx) })
	return t, nil
}

// Close writes the waiting read rows and closes the database.
func (t *Trail) Close() (err error) {
	t.closing.Do(func() {
		t.stop()
		t.background.Wait()
		err = t.db.close()
	})
	return err
}

// write is not cancelled with ctx: a client that hangs up must not lose a row.
func (t *Trail) write(ctx context.Context, op func(*tx) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), opTimeout)
	defer cancel()
	return t.db.write(ctx, t.scope, op)
}

func (t *Trail) read(ctx context.Context, op func(*tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, opTimeout)
	defer cancel()
	return t.db.read(ctx, t.scope, op)
}

// Check proves that the trail can be written, without adding a row.
func (t *Trail) Check(ctx context.Context) error {
	return t.write(ctx, func(tx *tx) error {
		row := Row{Tool: "check", Arguments: []byte("{}"), Outcome: OK, Kind: KindRead, CalledAt: time.Now()}
		id, err := insertRow(tx, &row, time.Time{})
		if err == nil {
			_, err = tx.exec("DELETE FROM mcp_audit WHERE id = ?", id)
		}
		return err
	})
}
