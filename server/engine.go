package server

import (
	"context"
	"database/sql"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Engine is a GoCommerce app that the server runs inside. One server then
// serves all of its stores, and every request's context must name one.
// Write it with field names: later releases may add fields.
type Engine struct {
	// DB holds the trail. The app has applied Migrations to it, and closes it.
	DB *sql.DB
	// StoreFrom and WithStore read and set the store that a context is bound to.
	StoreFrom func(context.Context) (id string, ok bool)
	WithStore func(ctx context.Context, id string) context.Context
	// Caller returns who the app has authenticated r as; ok is false on a
	// public route. The server fills in the ID of a service.KindStoreKey.
	Caller func(r *http.Request) (caller service.Caller, ok bool)
	// Mail sends a notice as plain text, for the context's store. It may be nil, and Config.SMTP replaces it.
	Mail func(ctx context.Context, to, subject, text string) error
}

// StoreCredential returns the bearer token that the store gets for the context's
// caller: for a grant, that of the person who gave it. The ext/mcp module needs it.
func StoreCredential(ctx context.Context) string { return auth.StoreToken(ctx) }

// A Migration is one step of the trail's PostgreSQL schema.
type Migration struct{ ID, SQL string }

// Migrations returns the schema's steps in order, for an Engine's ledger.
// Later releases only append. The first two have the ids and meaning of
// GoCommerce's own mcp module, and each may safely run twice.
func Migrations() []Migration {
	var steps []Migration
	for _, m := range db.PostgresMigrations() {
		steps = append(steps, Migration(m))
	}
	return steps
}

func (e *Engine) app() *db.App {
	if e == nil {
		return nil
	}
	return &db.App{DB: e.DB, StoreFrom: e.StoreFrom, WithStore: e.WithStore}
}

func (e *Engine) store(ctx context.Context) (id string) {
	if e != nil {
		id, _ = e.StoreFrom(ctx)
	}
	return id
}

func (e *Engine) caller(r *http.Request, token string) (caller service.Caller, ok bool) {
	if e != nil {
		caller, ok = e.Caller(r)
	}
	if caller.Kind == service.KindStoreKey {
		caller.ID = store.KeyID(token)
	}
	return caller, ok
}
