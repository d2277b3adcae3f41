// Package audit keeps the trail of calls. A write's row is durable before the
// store is called; reads are recorded in batches.
package audit

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Trail is safe for concurrent use, also by several processes.
type Trail struct {
	db  database
	log *slog.Logger
	// Rows belong to the context's store inside an app, and else to scope.
	app   *App
	scope string
	// stores are those seen since Open; upkeep runs for each.
	stores sync.Map

	reads     readQueue
	keepReads time.Duration
	// failing says that the last write did not get through.
	failing atomic.Bool

	stop       context.CancelFunc
	background sync.WaitGroup
	closing    sync.Once
}

// opTimeout bounds one transaction.
const opTimeout = 10 * time.Second

// Close writes the waiting read rows and closes the database.
func (t *Trail) Close() (err error) {
	t.closing.Do(func() {
		t.stop()
		t.background.Wait()
		err = t.db.close()
	})
	return err
}

var errNoStore = errors.New("the request is not bound to a store")

// StoreOf returns the store whose rows ctx may touch.
func (t *Trail) StoreOf(ctx context.Context) (string, error) {
	if t.app == nil {
		return t.scope, nil
	}
	store, ok := t.app.StoreFrom(ctx)
	if !ok || store == "" {
		return "", errNoStore
	}
	t.stores.LoadOrStore(store, true)
	return store, nil
}

// within binds background work to a store.
func (t *Trail) within(ctx context.Context, store string) context.Context {
	if t.app == nil {
		return ctx
	}
	return t.app.WithStore(ctx, store)
}

type transaction func(ctx context.Context, store string, op func(*tx) error) error

func (t *Trail) run(ctx context.Context, transact transaction, op func(*tx) error) error {
	store, err := t.StoreOf(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, opTimeout)
	defer cancel()
	return transact(ctx, store, op)
}

// write is not cancelled with ctx: a client that hangs up must not lose a row.
func (t *Trail) write(ctx context.Context, op func(*tx) error) error {
	err := t.run(context.WithoutCancel(ctx), t.db.write, op)
	var refused *service.Error
	if !errors.As(err, &refused) {
		t.failing.Store(err != nil)
	}
	return err
}

func (t *Trail) read(ctx context.Context, op func(*tx) error) error { return t.run(ctx, t.db.read, op) }

// Check proves that the trail can be written, without adding a row.
func (t *Trail) Check(ctx context.Context) error {
	return t.write(ctx, func(tx *tx) error {
		row := Row{Tool: "check", Arguments: []byte("{}"), Outcome: OK, Kind: KindRead, CalledAt: time.Now()}
		err := insertRow(tx, &row)
		if err == nil {
			_, err = tx.exec("DELETE FROM mcp_audit WHERE id = ?", row.ID)
		}
		return err
	})
}

// Ready is a light Check, for frequent probes: it only takes the write lock,
// unless the last write failed, as it does on a full disk.
func (t *Trail) Ready(ctx context.Context) error {
	if t.failing.Load() {
		return t.Check(ctx)
	}
	return t.run(ctx, t.db.write, func(tx *tx) error {
		_, err := tx.exec("UPDATE mcp_audit SET reason = reason WHERE id = 0")
		return err
	})
}
