// Package audit keeps the rows of calls, and their hash chain. A write's row is
// durable before the store is called; reads are recorded in batches.
package audit

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// Options say where the trail is: at DatabaseURL, else in Dir, else in memory.
// Write it with field names: later releases may add fields.
type Options struct {
	// DatabaseURL is that of a PostgreSQL database. Dir holds a SQLite file.
	DatabaseURL, Dir string
	// StoreURL and StoreID say whose trail it is, as in server.Config. Another
	// store's trail is refused. Both are empty for a store in this process.
	StoreURL, StoreID string
	// MustExist refuses to start a new trail, which a reader would take for one
	// on which nothing has happened.
	MustExist bool
}

// Open opens a trail, and migrates it if it is of an earlier release.
func Open(ctx context.Context, opts Options) (*Trail, error) {
	owner := db.Store{ID: opts.StoreID}
	if opts.StoreURL != "" {
		var err error
		if owner.URL, err = store.CleanURL(opts.StoreURL); err != nil {
			return nil, err
		}
	}
	where := db.Options{URL: opts.DatabaseURL, Dir: opts.Dir, Store: owner, MustExist: opts.MustExist, Visit: opts.MustExist}
	return OpenWith(ctx, Settings{Options: where})
}

// Settings are the server's own. Other programs use Options.
type Settings struct {
	db.Options
	// KeepReads is how long read rows stay. With 0, this process removes none.
	KeepReads time.Duration
	// KeepUndo is how long before-images stay. With 0, this process removes none.
	KeepUndo time.Duration
}

// A Trail is safe for concurrent use, also by several processes.
type Trail struct {
	db  *db.DB
	log *slog.Logger

	reads     readQueue
	keepReads time.Duration
	keepUndo  time.Duration

	stop       context.CancelFunc
	background sync.WaitGroup
	closing    sync.Once
}

// OpenWith is Open for the server and the command line.
func OpenWith(ctx context.Context, opts Settings) (*Trail, error) {
	database, err := db.Open(ctx, opts.Options)
	if err != nil {
		return nil, err
	}
	t := &Trail{
		db:        database,
		log:       cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)),
		reads:     readQueue{wake: make(chan struct{}, 1)},
		keepReads: opts.KeepReads,
		keepUndo:  opts.KeepUndo,
	}
	// Background work must not inherit the store, or anything else, of ctx.
	background, stop := context.WithCancel(context.Background())
	t.stop = stop
	t.background.Go(func() { t.flushLoop(background) })
	if !opts.Visit {
		t.background.Go(func() { t.upkeepLoop(background) })
	}
	return t, nil
}

// DB returns the database, which the ledger shares.
func (t *Trail) DB() *db.DB { return t.db }

// Close writes the waiting rows and outcomes, and closes the database.
func (t *Trail) Close() (err error) {
	t.closing.Do(func() {
		t.stop()
		t.background.Wait()
		err = t.db.Close()
	})
	return err
}

// Check proves that the trail can be written, without adding a row.
func (t *Trail) Check(ctx context.Context) error {
	return t.db.Write(ctx, func(tx *db.Tx) error {
		row := Row{Tool: "audit.check", Arguments: []byte("{}"), Outcome: OK, Kind: KindRead, CalledAt: time.Now()}
		insertReads(tx, []Row{row})
		tx.Do("DELETE FROM mcp_audit WHERE store_id = ? AND kind = 'read' AND tool = ?", tx.Store, row.Tool)
		return nil
	})
}

// Ready is a light Check, for frequent probes: it only commits a small write,
// unless the last write failed, as it does on a full disk.
func (t *Trail) Ready(ctx context.Context) error {
	if t.db.Failing() {
		return t.Check(ctx)
	}
	return t.db.Probe(ctx)
}
