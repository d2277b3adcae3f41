// Package db is the database under the trail and the ledger: SQLite or
// PostgreSQL, its migrations, and transactions that are bound to one store.
package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// opTimeout bounds one transaction.
const opTimeout = 10 * time.Second

var (
	// ErrClosed says that the database will never answer again.
	ErrClosed  = errors.New("the trail is closed")
	errNoStore = errors.New("the request is not bound to a store")
)

// Options say where the data lives: in an App's database, else at URL, else in
// Dir, else in memory.
type Options struct {
	App      *App
	URL, Dir string
	// Store is whose data this is. Rebind moves it there from another address.
	Store  Store
	Rebind bool
	// Visit leaves a new database free for another store. MustExist refuses one.
	Visit, MustExist bool
	Logger           *slog.Logger
}

// An App is the engine that the server runs inside. It has run the migrations,
// and each context says which of its stores a call is for.
type App struct {
	DB        *sql.DB
	StoreFrom func(context.Context) (string, bool)
	WithStore func(context.Context, string) context.Context
}

// A mode is a kind of transaction.
type mode int

const (
	writing mode = iota
	appending
	reading
	lookingUp
)

// A backend is SQLite or PostgreSQL.
type backend interface {
	transact(ctx context.Context, m mode, store string, op func(*Tx) error) error
	// needsWriter reports whether such a transaction must go through the committer.
	needsWriter(m mode) bool
	close() error
}

// A DB is safe for concurrent use, also by several processes.
type DB struct {
	backend   backend
	committer *committer
	// Rows belong to the context's store inside an app, and else to scope.
	app   *App
	scope string
	// dir is that of a SQLite file, or "".
	dir string
	// stores are those seen since Open.
	stores sync.Map
	// failing says that the last write did not get through.
	failing atomic.Bool
	closed  atomic.Bool
}

// Open opens the database, migrating it if needed.
func Open(ctx context.Context, opts Options) (*DB, error) {
	d := &DB{app: opts.App}
	d.committer = &committer{transact: d.commit, waiting: map[string][]*job{}}
	if opts.App != nil {
		d.backend = newPostgres(opts.App.DB, false)
		return d, nil
	}
	if opts.URL == "" {
		d.dir = opts.Dir
	}
	connect := func() error { return d.connect(ctx, opts) }
	var err error
	if opts.Visit {
		// It may have come to revoke a key.
		err = d.withReserve(connect)
	} else if err = connect(); err == nil {
		d.FillReserve()
	}
	if err != nil {
		return nil, fmt.Errorf("open the trail: %w", err)
	}
	return d, nil
}

func (d *DB) connect(ctx context.Context, opts Options) (err error) {
	prepare := prepareSQLite
	if opts.URL != "" {
		prepare = preparePostgres
		d.backend, err = openPostgres(opts)
	} else {
		d.backend, err = openSQLite(ctx, opts.Dir)
	}
	if err != nil {
		return err
	}
	if d.scope = d.scopeIfReady(ctx, opts); d.scope != "" {
		d.stores.Store(d.scope, true)
		return nil
	}
	var upgrades []string
	err = d.backend.transact(ctx, writing, opts.Store.scope(), func(tx *Tx) (err error) {
		if upgrades, err = prepare(tx, opts); err == nil {
			d.scope, err = bind(tx, opts)
		}
		return err
	})
	if err != nil {
		return errors.Join(err, d.backend.close())
	}
	if len(upgrades) > 0 {
		log := cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
		log.Warn("the trail was migrated; earlier releases can no longer open it", "migrations", upgrades)
	}
	d.stores.Store(d.scope, true)
	return nil
}

// scopeIfReady returns "" unless the database is migrated and bound already. Then
// opening it writes nothing, and a role that can only read will do.
func (d *DB) scopeIfReady(ctx context.Context, opts Options) (scope string) {
	steps := migrations("sqlite")
	if opts.URL != "" {
		steps = PostgresMigrations()
	}
	// Whatever fails here fails again, with a better message, when the database is prepared.
	_ = d.backend.transact(ctx, reading, opts.Store.scope(), func(tx *Tx) error {
		applied, err := All(tx, ScanOne[string], "SELECT id FROM mcp_migrations ORDER BY id")
		if err != nil || !slices.EqualFunc(applied, steps, func(id string, m Migration) bool { return id == m.ID }) {
			return err
		}
		bound, err := First(tx, ScanOne[string], "SELECT scope FROM mcp_binding WHERE url = ? AND store_id = ?", opts.Store.URL, opts.Store.ID)
		if bound != nil {
			scope = *bound
		}
		return err
	})
	return scope
}

// Close closes the database, unless it is an App's.
func (d *DB) Close() error {
	d.closed.Store(true)
	return d.backend.close()
}

// StoreOf returns the store whose rows ctx may touch.
func (d *DB) StoreOf(ctx context.Context) (string, error) {
	if d.app == nil {
		return d.scope, nil
	}
	store, ok := d.app.StoreFrom(ctx)
	if !ok || store == "" {
		return "", errNoStore
	}
	d.stores.LoadOrStore(store, true)
	return store, nil
}

// Stores returns the stores that have been served since Open.
func (d *DB) Stores() (stores []string) {
	for key := range d.stores.Range {
		store, _ := key.(string)
		stores = append(stores, store)
	}
	return stores
}

// Within binds background work to a store.
func (d *DB) Within(ctx context.Context, store string) context.Context {
	if d.app == nil {
		return ctx
	}
	return d.app.WithStore(ctx, store)
}

// Write returns once op's changes are durable. op may run more than once.
// Writes of one store do not overlap, in any process. A write is not cancelled
// with ctx: a client that hangs up must not lose a row.
func (d *DB) Write(ctx context.Context, op func(*Tx) error) error {
	return d.write(ctx, &job{op: op})
}

// WriteTogether is Write for a member of a group.
func (d *DB) WriteTogether(ctx context.Context, m Member) error {
	return d.write(ctx, &job{member: m})
}

func (d *DB) write(ctx context.Context, j *job) error {
	err := d.run(context.WithoutCancel(ctx), writing, j)
	if _, refused := errors.AsType[*service.Error](err); !refused {
		d.failing.Store(err != nil)
	}
	return err
}

// Failing reports whether the last Write did not get through.
func (d *DB) Failing() bool { return d.failing.Load() }

// Append is Write for rows that depend on no others.
func (d *DB) Append(ctx context.Context, op func(*Tx) error) error {
	return d.run(ctx, appending, &job{op: op})
}

// Read runs op on one snapshot.
func (d *DB) Read(ctx context.Context, op func(*Tx) error) error {
	return d.run(ctx, reading, &job{op: op})
}

// LookUp is Read for rows that an index finds, which need not be of one snapshot.
func (d *DB) LookUp(ctx context.Context, op func(*Tx) error) error {
	return d.run(ctx, lookingUp, &job{op: op})
}

// Probe commits a write that leaves nothing behind. It ends with ctx.
func (d *DB) Probe(ctx context.Context) error {
	touch := func(tx *Tx) error {
		tx.Do("UPDATE mcp_audit SET reason = reason WHERE id = 0")
		// PostgreSQL waits for a synchronous standby only if a row was written.
		tx.Do("INSERT INTO mcp_sign_ins (store_id, attempt, identity, address, tried_at) VALUES (?, 'probe', '', '', ?)", tx.Store, time.Now())
		tx.Do("DELETE FROM mcp_sign_ins WHERE store_id = ? AND attempt = 'probe'", tx.Store)
		return nil
	}
	done := make(chan error, 1)
	go func() { done <- d.run(ctx, writing, &job{op: touch}) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *DB) run(ctx context.Context, m mode, j *job) error {
	if d.closed.Load() {
		return ErrClosed
	}
	store, err := d.StoreOf(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, opTimeout)
	defer cancel()
	if d.backend.needsWriter(m) {
		return d.committer.do(ctx, store, j)
	}
	return d.backend.transact(ctx, m, store, j.op)
}

// commit runs one group of the committer.
func (d *DB) commit(deadline time.Time, store string, op func(*Tx) error) error {
	ctx, cancel := context.WithDeadline(d.Within(context.Background(), store), deadline)
	defer cancel()
	return d.backend.transact(ctx, writing, store, op)
}
