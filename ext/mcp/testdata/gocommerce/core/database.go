package gocommerce

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
)

func openDB(cfg Config) (*sql.DB, error) {
	conn, err := pgx.ParseConfig(cfg.DBURL)
	if err != nil {
		return nil, err
	}
	conn.Tracer = storeSetter{cfg.DefaultStore}
	return stdlib.OpenDB(*conn), nil
}

// storeSetter gives each statement the store of its own context.
type storeSetter struct{ fallback string }

func (s storeSetter) TraceQueryStart(ctx context.Context, conn *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	id, _ := StoreFrom(ctx)
	// If this fails, so does the statement, unless it is a rollback.
	conn.PgConn().ExecParams(ctx, "SELECT set_config('gocommerce.store_id', $1, false)", [][]byte{[]byte(cmp.Or(id, s.fallback))}, nil, nil, nil).Read()
	return ctx
}

func (storeSetter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// A Migration has either SQL or Run.
type Migration struct {
	ID, SQL string
	Run     func(ctx context.Context, tx *sql.Tx) error
}

var coreMigrations = []Migration{
	{ID: "0001_stores", SQL: `CREATE TABLE stores (id text PRIMARY KEY); INSERT INTO stores VALUES ('` + standin.FirstStore + `')`},
	{ID: "0002_reports", SQL: `CREATE TABLE report_withheld (table_name text, column_name text, UNIQUE (table_name, column_name))`},
}

// ScopeMigration puts tables under row security. Their rows go to the first store.
// As in the engine, a primary key that is only the id stays.
func ScopeMigration(id string, tables ...string) Migration {
	return Migration{ID: id, Run: func(ctx context.Context, tx *sql.Tx) error {
		for _, table := range tables {
			if _, err := tx.ExecContext(ctx, fmt.Sprintf(`
				ALTER TABLE %[1]s ADD IF NOT EXISTS store_id text NOT NULL DEFAULT '%[2]s' REFERENCES stores;
				ALTER TABLE %[1]s ALTER store_id SET DEFAULT NULLIF(current_setting('gocommerce.store_id', true), ''),
					ADD UNIQUE (store_id, id),
					ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
				CREATE POLICY store_scope ON %[1]s USING (store_id = current_setting('gocommerce.store_id', true))`,
				table, standin.FirstStore)); err != nil {
				return err
			}
		}
		return nil
	}}
}

// WithholdFromReports lists each "table" or "table.column" in report_withheld.
// One that does not exist fails the migration.
func WithholdFromReports(id string, targets ...string) Migration {
	return Migration{ID: id, Run: func(ctx context.Context, tx *sql.Tx) error {
		for _, target := range targets {
			table, column, _ := strings.Cut(target, ".")
			if _, err := tx.ExecContext(ctx, "SELECT "+column+" FROM "+table+" LIMIT 0"); err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, "INSERT INTO report_withheld VALUES ($1, $2) ON CONFLICT DO NOTHING", table, column); err != nil {
				return err
			}
		}
		return nil
	}}
}

var migrationID = regexp.MustCompile(`^[a-z0-9_]+$`)

func (a *App) migrate(ctx context.Context, owner string, steps []Migration) error {
	if _, err := a.db.ExecContext(ctx, "CREATE TABLE IF NOT EXISTS ledger (owner text, id text, PRIMARY KEY (owner, id))"); err != nil {
		return err
	}
	for _, m := range steps {
		if !migrationID.MatchString(m.ID) || (m.SQL == "") == (m.Run == nil) {
			return fmt.Errorf("stand-in: the migration %s/%s is malformed", owner, m.ID)
		}
		if err := a.applyOnce(ctx, owner, m); err != nil {
			return fmt.Errorf("stand-in: migration %s/%s: %w", owner, m.ID, err)
		}
	}
	return nil
}

func (a *App) applyOnce(ctx context.Context, owner string, m Migration) error {
	tx, err := a.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // does nothing after a commit
	entry, err := tx.ExecContext(ctx, "INSERT INTO ledger VALUES ($1, $2) ON CONFLICT DO NOTHING", owner, m.ID)
	if err != nil {
		return err
	}
	if added, err := entry.RowsAffected(); err != nil || added == 0 {
		return err
	}
	if m.Run != nil {
		err = m.Run(ctx, tx)
	} else {
		_, err = tx.ExecContext(ctx, m.SQL)
	}
	if err != nil {
		return err
	}
	return tx.Commit()
}
