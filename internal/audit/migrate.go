package audit

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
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

func migrateSQLite(t *tx) error { return migrate(t, migrations("sqlite")) }

func migrate(t *tx, steps []Migration) error {
	if _, err := t.exec("CREATE TABLE IF NOT EXISTS mcp_migrations (id text PRIMARY KEY)"); err != nil {
		return err
	}
	applied, err := all(t, scanOne[string], "SELECT id FROM mcp_migrations")
	if err != nil {
		return err
	}
	for _, id := range applied {
		if !slices.ContainsFunc(steps, func(m Migration) bool { return m.ID == id }) {
			return fmt.Errorf("a newer release has migrated this database (%s); upgrade this program", id)
		}
	}
	for _, m := range steps {
		if slices.Contains(applied, m.ID) {
			continue
		}
		if _, err := t.exec(m.SQL); err != nil {
			return fmt.Errorf("migration %s: %w", m.ID, err)
		}
		if _, err := t.exec("INSERT INTO mcp_migrations (id) VALUES (?)", m.ID); err != nil {
			return err
		}
	}
	return nil
}
