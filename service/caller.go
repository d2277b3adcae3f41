package service

import (
	"context"
	"slices"
)

// A Kind says which sort of credential a caller holds.
type Kind string

// The kinds of caller. Each is also the start of the caller's ID.
const (
	KindUser     Kind = "user"     // a signed-in operator: "user:<id>"
	KindStoreKey Kind = "storekey" // an API key of the store: "storekey:<hash>"
	KindToken    Kind = "token"    // the store's static token
	KindKey      Kind = "key"      // a key of this server, "key:<name>", or an OAuth grant, "grant:<name>"
	KindStdio    Kind = "stdio"    // the client on standard input
	KindCLI      Kind = "cli"      // a person at a shell: "cli:<os user>"
)

// A Caller is who a call runs for. The zero value holds no right.
type Caller struct {
	// ID names the caller on the trail.
	ID   string
	Kind Kind
	// Rights are those held, unless AllRights is set.
	Rights    []string
	AllRights bool
	// ReadOnly withholds every mutating tool, whatever the rights.
	ReadOnly bool
}

// Has reports whether the caller holds right.
func (c Caller) Has(right string) bool {
	return c.AllRights || slices.Contains(c.Rights, right)
}

// HasAll reports whether the caller holds every one of the rights.
func (c Caller) HasAll(rights []string) bool {
	return !slices.ContainsFunc(rights, func(right string) bool { return !c.Has(right) })
}

type callerKey struct{}

// WithCaller returns a context that carries c. The server does this for every
// call; use it to test a service on its own.
func WithCaller(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, c)
}

// CallerFrom returns who the running call is for.
func CallerFrom(ctx context.Context) (Caller, bool) {
	c, ok := ctx.Value(callerKey{}).(Caller)
	return c, ok
}
