package db

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A released migration is never edited: a change is a new file.
//
//go:embed migrations
var migrationFiles embed.FS

// A Migration is one step of the schema.
type Migration struct{ ID, SQL string }

func migrations(dialect string) []Migration {
	// Reading embedded files by a fixed pattern cannot fail.
	names, _ := fs.Glob(migrationFiles, "migrations/"+dialect+"/*.sql")
	steps := make([]Migration, len(names))
	for i, name := range names {
		text, _ := migrationFiles.ReadFile(name)
		steps[i] = Migration{strings.TrimSuffix(path.Base(name), ".sql"), string(text)}
	}
	return steps
}

// PostgresMigrations returns the steps of the PostgreSQL schema, in order.
func PostgresMigrations() []Migration { return migrations("postgres") }

func prepareSQLite(t *Tx, opts Options) (upgrades []string, err error) {
	// An empty file, such as a backup of the wrong path, would pass for a trail on which nothing happened.
	if opts.MustExist {
		tables, err := t.Number("SELECT count(*) FROM sqlite_schema WHERE name = 'mcp_audit'")
		if err != nil {
			return nil, err
		}
		if tables == 0 {
			return nil, fmt.Errorf("there is no trail in %s; the file is empty or holds something else", filepath.Join(opts.Dir, FileName))
		}
	}
	return migrate(t, migrations("sqlite"))
}

// migrate returns the steps that it applied to an older database; none for a new one.
func migrate(t *Tx, steps []Migration) (upgrades []string, err error) {
	if _, err := t.Exec("CREATE TABLE IF NOT EXISTS mcp_migrations (id text PRIMARY KEY)"); err != nil {
		return nil, err
	}
	applied, err := All(t, ScanOne[string], "SELECT id FROM mcp_migrations")
	if err != nil {
		return nil, err
	}
	for _, id := range applied {
		if !slices.ContainsFunc(steps, func(m Migration) bool { return m.ID == id }) {
			return nil, fmt.Errorf("a newer release has migrated this database (%s); upgrade this program", id)
		}
	}
	for _, m := range steps {
		if slices.Contains(applied, m.ID) {
			continue
		}
		if err := t.script(m.SQL); err != nil {
			return nil, fmt.Errorf("migration %s: %w", m.ID, err)
		}
		if _, err := t.Exec("INSERT INTO mcp_migrations (id) VALUES (?)", m.ID); err != nil {
			return nil, err
		}
		if len(applied) > 0 {
			upgrades = append(upgrades, m.ID)
		}
	}
	return upgrades, nil
}
