package audit

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// Options say where the trail lives: in an App's database, else at
// DatabaseURL, else in Dir, else in memory.
type Options struct {
	App         *App
	DatabaseURL string
	Dir         string
	// Store is whose trail this is. Rebind moves a trail to it from another address.
	Store  Store
	Rebind bool
	// Visit leaves a new database free for another store. MustExist refuses one.
	Visit, MustExist bool
	// KeepReads is how long read rows stay. With 0, this process removes none.
	KeepReads time.Duration
	Logger    *slog.Logger
}

// An App is the engine that the server runs inside. It has run the migrations,
// and each context says which of its stores a call is for.
type App struct {
	DB        *sql.DB
	StoreFrom func(context.Context) (string, bool)
	WithStore func(context.Context, string) context.Context
}

// Open opens the trail, migrating it if needed.
func Open(ctx context.Context, opts Options) (*Trail, error) {
	t := &Trail{app: opts.App, keepReads: opts.KeepReads, log: cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)), reads: readQueue{wake: make(chan struct{}, 1)}}
	if opts.App != nil {
		t.db = newPostgres(opts.App.DB, false)
	} else if err := t.connect(ctx, opts); err != nil {
		return nil, fmt.Errorf("open the trail: %w", err)
	}
	// Background work must not inherit the store, or anything else, of ctx.
	background, stop := context.WithCancel(context.Background())
	t.stop = stop
	t.background.Go(func() { t.flushLoop(background) })
	t.background.Go(func() { t.upkeepLoop(background) })
	return t, nil
}

func (t *Trail) connect(ctx context.Context, opts Options) (err error) {
	prepare := prepareSQLite
	if opts.DatabaseURL != "" {
		var pg *postgres
		pg, err = openPostgres(opts.DatabaseURL)
		t.db, prepare = pg, pg.prepare
	} else {
		t.db, err = openSQLite(ctx, opts.Dir)
	}
	if err != nil {
		return err
	}
	var upgrades []string
	err = t.db.write(ctx, opts.Store.scope(), func(tx *tx) (err error) {
		if upgrades, err = prepare(tx, opts); err == nil {
			t.scope, err = bind(tx, opts)
		}
		return err
	})
	if err != nil {
		return errors.Join(err, t.db.close())
	}
	if len(upgrades) > 0 {
		t.log.Warn("the trail was migrated; earlier releases can no longer open it", "migrations", upgrades)
	}
	t.stores.Store(t.scope, true)
	return nil
}
