package gocommerce

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
)

type (
	storeKey struct{}
	userKey  struct{}
)

// A Superuser is an operator, or a key when its ID is 0.
type Superuser struct {
	ID      int64
	Email   string
	Role    string
	Rights  []Right
	KeyID   int64
	KeyKind string
}

// WithSuperuser makes su the context's caller.
func WithSuperuser(ctx context.Context, su *Superuser) context.Context {
	return context.WithValue(ctx, userKey{}, su)
}

// WithOperatorView lets the context see what only the store's staff may, such as costs.
func WithOperatorView(ctx context.Context) context.Context {
	return standin.WithOperatorView(ctx)
}

// SuperuserFrom returns the caller, or nil for a static token and on a public route.
func SuperuserFrom(ctx context.Context) *Superuser {
	user, _ := ctx.Value(userKey{}).(*Superuser)
	return user
}

// WithStore binds a context to a store.
func WithStore(ctx context.Context, storeID string) context.Context {
	return context.WithValue(ctx, storeKey{}, storeID)
}

// StoreFrom returns the store that a context is bound to.
func StoreFrom(ctx context.Context) (string, bool) {
	id, ok := ctx.Value(storeKey{}).(string)
	return id, ok
}

// WithActorLabel names who makes the context's changes.
func WithActorLabel(ctx context.Context, label string) context.Context {
	return standin.WithLabel(ctx, label)
}
