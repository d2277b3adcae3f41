package gocommerce

import "context"

type (
	storeKey struct{}
	labelKey struct{}
	userKey  struct{}
)

// A Superuser is an operator, or a key when its ID is 0.
type Superuser struct {
	ID     int64
	Role   string
	Rights []Right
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
	return context.WithValue(ctx, labelKey{}, label)
}
