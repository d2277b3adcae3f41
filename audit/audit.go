// Package audit opens the trail of calls, to read and verify it or to give it
// to a dispatcher.
package audit

import (
	"context"
	"errors"
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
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

// A Trail is safe for concurrent use, also beside a running server.
type Trail trail.Trail

// Open opens a trail, and migrates it if it is of an earlier release.
func Open(ctx context.Context, opts Options) (*Trail, error) {
	owner := db.Store{ID: opts.StoreID}
	if opts.StoreURL != "" {
		var err error
		if owner.URL, err = store.CleanURL(opts.StoreURL); err != nil {
			return nil, err
		}
	}
	t, err := trail.Open(ctx, trail.Options{Options: db.Options{
		URL: opts.DatabaseURL, Dir: opts.Dir, Store: owner, MustExist: opts.MustExist, Visit: opts.MustExist,
	}})
	return (*Trail)(t), err
}

// Close writes the rows that wait, and closes the database.
func (t *Trail) Close() error { return (*trail.Trail)(t).Close() }

// Verify checks that no write's row was changed, added or removed, and returns
// the hash of the last. Keep that somewhere else and pass it as earlierHead
// next time: only that shows that the newest rows were not removed.
func (t *Trail) Verify(ctx context.Context, earlierHead string) (head string, err error) {
	report, err := (*trail.Trail)(t).Verify(ctx, earlierHead)
	if err == nil && report.Fault != "" {
		return "", fmt.Errorf("%w: %s", ErrBroken, report.Fault)
	}
	return report.Head, err
}

// ErrBroken is wrapped by Verify's error if the trail was tampered with.
var ErrBroken = errors.New("the trail is broken")
