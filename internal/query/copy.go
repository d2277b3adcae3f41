package query

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A shopCopy is one file, with what one layout shows of the shop to one credential.
type shopCopy struct {
	*Layout
	path   string
	db     *sql.DB
	secret []byte
	// background is for the loads, which outlive the call that starts them.
	background context.Context
	stop       context.CancelFunc
	loads      sync.WaitGroup

	// turn is held to read the feeds and what they tell. It also guards feeds and trail.
	turn  chan struct{}
	feeds map[*Feed]*feedState
	trail Follower

	// mu guards the sources' states, and is held while rows are written.
	mu      sync.Mutex
	sources map[*Source]*sourceState
	// listsChanged has the feeds whose for_each may have a new row.
	listsChanged map[*Feed]bool
}

// A Follower returns the records, such as "order 6", that this server's replicas have changed since
// it last did. isLost says that there were too many. Its first call only finds the present.
type Follower func(context.Context) (records []string, isLost bool, err error)

func newCopy(ctx context.Context, folder string, l *Layout, trail Follower) (*shopCopy, error) {
	// SQLite gives its other files this one's mode, which is 0600.
	file, err := os.CreateTemp(folder, "*.db")
	if err != nil {
		return nil, err
	}
	c := &shopCopy{
		Layout: l, path: file.Name(), secret: l.Shop.Secret(ctx), trail: trail,
		turn: make(chan struct{}, 1), feeds: map[*Feed]*feedState{}, sources: map[*Source]*sourceState{}, listsChanged: map[*Feed]bool{},
	}
	c.background, c.stop = context.WithCancel(context.WithoutCancel(ctx))
	// Nothing is synced, since no copy outlives its process.
	if c.db, err = sql.Open("sqlite", c.uri("rw")+"&_pragma=journal_mode(wal)&_pragma=synchronous(off)&_pragma=cache_size(-8192)"); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(c.path))
	}
	c.db.SetMaxOpenConns(1)
	if err = file.Close(); err == nil {
		_, err = c.db.ExecContext(ctx, l.create(true))
	}
	if err != nil {
		return nil, errors.Join(err, c.remove())
	}
	return c, nil
}

func (c *shopCopy) uri(mode string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(c.path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=" + mode}).String()
}

// isWhole is false once somebody has deleted one of its files.
func (c *shopCopy) isWhole() bool {
	for _, suffix := range fileSuffixes {
		if _, err := os.Stat(c.path + suffix); err != nil {
			return false
		}
	}
	return true
}

var fileSuffixes = []string{"", "-wal", "-shm"}

func (c *shopCopy) remove() error {
	c.stop()
	c.loads.Wait()
	err := c.db.Close()
	for _, suffix := range fileSuffixes {
		if removal := os.Remove(c.path + suffix); !errors.Is(removal, os.ErrNotExist) {
			err = errors.Join(err, removal)
		}
	}
	return err
}

func (c *shopCopy) makerOf(source *Source, zone *time.Location) maker {
	return maker{c.Layout, source, zone, c.secret}
}

// replace deletes the rows of some records and adds a batch's, at once. skips says which keys to leave alone.
func (c *shopCopy) replace(ctx context.Context, source *Source, stale []int, b *batch, skips map[int]bool) (err error) {
	tx, err := c.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, tx.Rollback())
		}
	}()
	keys := []any{}
	for _, key := range stale {
		if !skips[key] {
			keys = append(keys, key)
		}
	}
	for _, t := range c.tablesOf(source) {
		if len(keys) > 0 {
			//nolint:gosec // the names are plain ones
			remove := fmt.Sprintf("DELETE FROM %q WHERE %q IN (SELECT value FROM json_each(?))", t.Name, t.key.Name)
			if _, err := tx.ExecContext(context.WithoutCancel(ctx), remove, string(jsonvalue.MustEncode(keys))); err != nil {
				return err
			}
		}
		if err := c.insert(context.WithoutCancel(ctx), tx, t, b.rows[t], skips); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// insert takes a context that never ends, which spares the driver a goroutine for each row.
func (c *shopCopy) insert(ctx context.Context, tx *sql.Tx, t *Table, rows []keyedRow, skips map[int]bool) (err error) {
	if len(rows) == 0 {
		return nil
	}
	//nolint:gosec // the name is a plain one
	insert, err := tx.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %q VALUES (?%s)", t.Name, strings.Repeat(",?", len(c.columns[t])-1)))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, insert.Close()) }()
	for _, row := range rows {
		if skips[row.key] {
			continue
		}
		if _, err := insert.ExecContext(ctx, row.values...); err != nil {
			return err
		}
	}
	return nil
}

// keysWhere returns those of the records that have one of some ids in a column. Without ids, it returns them all.
func (c *shopCopy) keysWhere(ctx context.Context, column *Column, ids []any) (keys []int, err error) {
	t := column.Table
	find, args := fmt.Sprintf("SELECT DISTINCT %q FROM %q", t.key.Name, t.Name), []any{}
	if ids != nil {
		find += fmt.Sprintf(" WHERE %q IN (SELECT value FROM json_each(?))", column.Name)
		args = append(args, string(jsonvalue.MustEncode(ids)))
	}
	rows, err := c.db.QueryContext(ctx, find, args...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Err(), rows.Close()) }()
	for rows.Next() {
		keys = append(keys, 0)
		if err := rows.Scan(&keys[len(keys)-1]); err != nil {
			return nil, err
		}
	}
	return keys, nil
}
