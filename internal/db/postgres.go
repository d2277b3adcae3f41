package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// maxPostgresWriters bounds the connections that wait for a store's lock, so
// that the writes of many stores cannot drain an app's pool.
const maxPostgresWriters = 4

// postgres names the store twice in each transaction: in every query, and in
// the setting that row security reads.
type postgres struct {
	pool    *sql.DB
	owned   bool
	writers chan struct{}
}

func newPostgres(pool *sql.DB, owned bool) *postgres {
	return &postgres{pool: pool, owned: owned, writers: make(chan struct{}, maxPostgresWriters)}
}

func openPostgres(opts Options) (backend, error) {
	cfg, err := pgx.ParseConfig(opts.URL)
	if err != nil && strings.Contains(err.Error(), "failed to configure TLS") && errors.Unwrap(err) != nil {
		return nil, fmt.Errorf("the database URL's TLS settings cannot be used: %w", errors.Unwrap(err))
	} else if err != nil {
		// pgx's own message repeats the URL, which may hold a password.
		return nil, errors.New("the database URL must look like postgres://user@host/name")
	}
	seekPrimary(&cfg.Config, opts.Visit)
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, opTimeout)
	if !strings.Contains(opts.URL, "default_query_exec_mode") {
		// A named statement belongs to one connection, which PgBouncer shares out.
		cfg.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	pool := stdlib.OpenDB(*cfg)
	pool.SetMaxOpenConns(2 * maxPostgresWriters)
	pool.SetMaxIdleConns(2 * maxPostgresWriters)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return newPostgres(pool, true), nil
}

// hostTimeout leaves a transaction the time to try the next host.
const hostTimeout = 2 * time.Second

// seekPrimary keeps the pool off standbys, where writes fail and a revoked key may still be live.
// One name can lead to several servers too, so only a visit to a single host may read a standby.
func seekPrimary(cfg *pgconn.Config, isVisit bool) {
	hasSeveralHosts := slices.ContainsFunc(cfg.Fallbacks, func(other *pgconn.FallbackConfig) bool {
		return other.Host != cfg.Host || other.Port != cfg.Port
	})
	if hasSeveralHosts {
		cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, hostTimeout)
	}
	if cfg.ValidateConnect == nil && (hasSeveralHosts || !isVisit) {
		cfg.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsPrimary
	}
}

// NameIn returns the name of the database at a URL, or "".
func NameIn(url string) string {
	cfg, err := pgx.ParseConfig(url)
	if err != nil {
		return ""
	}
	return cfg.Database
}

// DescribeURL names the database at a URL, without its password.
func DescribeURL(url string) string {
	cfg, err := pgx.ParseConfig(url)
	if err != nil {
		return "PostgreSQL"
	}
	return fmt.Sprintf("PostgreSQL, database %s at %s:%d", cfg.Database, cfg.Host, cfg.Port)
}

const (
	enterStore = "SELECT set_config('gocommerce.store_id', ?, true)"
	// A write must be on disk whatever the server's default, and a replica that
	// vanishes must not keep the lock. Only a plain index scan marks the entries of rows
	// that have since been sealed or compacted, so that the next write skips them.
	lockStore = enterStore + `, set_config('idle_in_transaction_session_timeout', '15s', true),
		set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), true),
		set_config('enable_bitmapscan', 'off', true), set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
		pg_advisory_xact_lock(hashtextextended('gocommerce-mcp:' || ?, 0))`
)

// opening returns the statements that go before the first of a transaction.
func opening(m mode, store string) []statement {
	enter := statement{query: enterStore, args: []any{store}}
	switch m {
	case writing:
		// Read committed: each statement after the lock sees what its last holder wrote.
		return []statement{{query: "BEGIN ISOLATION LEVEL READ COMMITTED"}, {query: lockStore, args: []any{store, store}}}
	case appending:
		return []statement{{query: "BEGIN"}, enter}
	case reading:
		return []statement{{query: "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}, enter}
	default:
		return []statement{enter}
	}
}

func (db *postgres) transact(ctx context.Context, m mode, store string, op func(*Tx) error) error {
	if m == writing {
		select {
		case db.writers <- struct{}{}:
			defer func() { <-db.writers }()
		case <-ctx.Done():
			return outage{ctx.Err()}
		}
	}
	conn := &postgresConnection{ctx: ctx, pool: db.pool, opening: opening(m, store), lookingUp: m == lookingUp}
	defer conn.release()
	tx := &Tx{Store: store, conn: conn}
	if err := op(tx); err != nil {
		return err
	}
	if m == lookingUp {
		return tx.Wait()
	}
	// The first trip may be repeated on another connection, so it must not commit.
	if !conn.begun {
		if err := tx.Wait(); err != nil {
			return err
		}
	}
	tx.Do("COMMIT")
	return tx.Wait()
}

func (*postgres) needsWriter(m mode) bool { return m == writing }

func (db *postgres) close() error {
	if !db.owned {
		return nil
	}
	return db.pool.Close()
}

// preparePostgres migrates, for a process that is not inside the app. It runs as the
// store, so that an unscoped table's rows become that store's.
func preparePostgres(t *Tx, opts Options) (upgrades []string, err error) {
	if _, err := t.Exec("SELECT pg_advisory_xact_lock(hashtextextended('gocommerce-mcp migrations', 0))"); err != nil {
		return nil, err
	}
	// Our own scoping leaves a policy of this name; anything else is the engine's.
	var exists, scopedByEngine bool
	err = t.Each(func(rows Row) error { return rows.Scan(&exists, &scopedByEngine) }, `SELECT to_regclass('mcp_audit') IS NOT NULL,
		EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass('mcp_audit') AND attname = 'store_id')
		AND NOT EXISTS (SELECT FROM pg_policy WHERE polrelid = to_regclass('mcp_audit') AND polname = 'mcp_store_scope')`)
	switch {
	case err != nil:
		return nil, err
	case !exists && opts.MustExist:
		return nil, errors.New("there is none in this database; pass --db as the server has it")
	case scopedByEngine && opts.Store.ID == "":
		return nil, errors.New("this database already has a trail that is kept per store; say which is yours with --store-id")
	}
	if _, err := t.Exec("CREATE TABLE IF NOT EXISTS mcp_binding (scope text PRIMARY KEY, url text NOT NULL, store_id text NOT NULL)"); err != nil {
		return nil, err
	}
	return migrate(t, PostgresMigrations())
}
