package db

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
)

// maxPostgresWriters bounds the connections that wait for a store's lock, so
// that a burst of writes cannot drain an app's pool.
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

func openPostgres(url string) (backend, error) {
	cfg, err := pgx.ParseConfig(url)
	if err != nil && strings.Contains(err.Error(), "failed to configure TLS") && errors.Unwrap(err) != nil {
		return nil, fmt.Errorf("the database URL's TLS settings cannot be used: %w", errors.Unwrap(err))
	} else if err != nil {
		// pgx's own message repeats the URL, which may hold a password.
		return nil, errors.New("the database URL must look like postgres://user@host/name")
	}
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, opTimeout)
	if !strings.Contains(url, "default_query_exec_mode") {
		// A named statement belongs to one connection, which PgBouncer shares out.
		cfg.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	pool := stdlib.OpenDB(*cfg)
	pool.SetMaxOpenConns(2 * maxPostgresWriters)
	pool.SetMaxIdleConns(2 * maxPostgresWriters)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	return newPostgres(pool, true), nil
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
	enterStore = "SELECT set_config('gocommerce.store_id', $1, true)"
	// A write must be on disk whatever the server's default, and a replica that
	// vanishes must not keep the lock.
	lockStore = enterStore + `, set_config('idle_in_transaction_session_timeout', '15s', true),
		set_config('synchronous_commit', CASE current_setting('synchronous_commit') WHEN 'off' THEN 'on' ELSE current_setting('synchronous_commit') END, true),
		pg_advisory_xact_lock(hashtextextended('gocommerce-mcp:' || $1, 0))`
)

func (db *postgres) write(ctx context.Context, store string, op func(*Tx) error) error {
	select {
	case db.writers <- struct{}{}:
		defer func() { <-db.writers }()
	case <-ctx.Done():
		return ctx.Err()
	}
	// Read committed: each statement after the lock sees what its last holder wrote.
	return db.run(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted}, lockStore, store, op)
}

func (db *postgres) append(ctx context.Context, store string, op func(*Tx) error) error {
	return db.run(ctx, nil, enterStore, store, op)
}

func (db *postgres) read(ctx context.Context, store string, op func(*Tx) error) error {
	return db.run(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}, enterStore, store, op)
}

// lookUp needs a transaction too, for the setting that row security reads.
func (db *postgres) lookUp(ctx context.Context, store string, op func(*Tx) error) error {
	return db.read(ctx, store, op)
}

func (db *postgres) run(ctx context.Context, opts *sql.TxOptions, enter, store string, op func(*Tx) error) error {
	t, err := db.begin(ctx, opts)
	if err != nil {
		return err
	}
	defer t.Rollback() //nolint:errcheck // does nothing after a commit
	if _, err := t.ExecContext(ctx, enter, store); err != nil {
		return err
	}
	if err := op(&Tx{Store: store, sql: postgresStatements{ctx, t}}); err != nil {
		return err
	}
	return t.Commit()
}

// begin tries each pooled connection once, since a restart of PostgreSQL
// breaks them all and nothing has been sent yet.
func (db *postgres) begin(ctx context.Context, opts *sql.TxOptions) (t *sql.Tx, err error) {
	for range db.pool.Stats().Idle + 1 {
		if t, err = db.pool.BeginTx(ctx, opts); err == nil {
			break
		}
	}
	return t, err
}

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
	err = t.Each(func(rows *sql.Rows) error { return rows.Scan(&exists, &scopedByEngine) }, `SELECT to_regclass('mcp_audit') IS NOT NULL,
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

type postgresStatements struct {
	ctx context.Context
	tx  *sql.Tx
}

// numbered turns each ? into $1, $2 and so on.
func numbered(query string, args []any) string {
	var b strings.Builder
	for i := range args {
		before, after, _ := strings.Cut(query, "?")
		b.WriteString(before + "$" + strconv.Itoa(i+1))
		query = after
	}
	return b.String() + query
}

func (s postgresStatements) exec(query string, args []any) (sql.Result, error) {
	return s.tx.ExecContext(s.ctx, numbered(query, args), args...)
}

func (s postgresStatements) query(query string, args []any) (*sql.Rows, error) {
	return s.tx.QueryContext(s.ctx, numbered(query, args), args...)
}

func (s postgresStatements) insert(query string, args []any) (id int64, err error) {
	err = s.tx.QueryRowContext(s.ctx, numbered(query, args)+" RETURNING id", args...).Scan(&id)
	return id, err
}

// hint leaves the choice to the planner's statistics.
func (postgresStatements) hint(string) string { return "" }

func (postgresStatements) batchSize() int { return 512 }
