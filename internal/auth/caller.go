package auth

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Caller is who is at the other end of a door.
type Caller struct {
	service.Caller
	Transport, Client string
	// Secret is the credential presented. It is kept off the trail.
	Secret string
	// Key is nil unless the credential is an agent key.
	Key *Key
	// Profile names the one that the credential is bound to, or is "".
	Profile string
	// Unverified says why the caller is not let in.
	Unverified error
	// Cached says that the store was not asked just now.
	Cached bool

	// storeToken is the credential that the store gets, and adminToken the server's own, or "".
	storeToken, adminToken string
	credential             Credential
	again                  func(ctx context.Context, fresh bool) Caller
	// confirm is again for the holder of a key, without looking that up.
	confirm func(ctx context.Context) (Caller, error)
}

// Again authenticates the same credential once more.
func (c Caller) Again(ctx context.Context, fresh bool) Caller {
	if c.again == nil {
		return c
	}
	renewed := c.again(ctx, fresh)
	renewed.Client = c.Client
	return renewed
}

// Ended reports whether the credential is known to be no good, as opposed to
// not having been checked.
func (c Caller) Ended() bool {
	refusal, ok := errors.AsType[*service.Error](c.Unverified)
	return ok && (refusal.Status == http.StatusUnauthorized || refusal.Status == http.StatusForbidden)
}

// Local returns a caller on this machine, to be authenticated by Again.
func (a *Authenticator) Local(cred Credential) Caller {
	return Caller{
		Caller: *cred.Local, Transport: cred.Transport,
		again: func(ctx context.Context, fresh bool) Caller { return a.Authenticate(ctx, cred, fresh) },
	}
}

type callerKey struct{}

// With returns a context whose calls run for c, in the store too.
func With(ctx context.Context, c Caller) context.Context {
	ctx = context.WithValue(service.WithCaller(ctx, c.Caller), callerKey{}, c)
	if c.again == nil {
		return ctx
	}
	return store.WithToken(ctx, c.storeToken)
}

// AsServer returns a context whose calls to the store carry the server's own credential, if it has one.
func AsServer(ctx context.Context) context.Context {
	if token := From(ctx).adminToken; token != "" {
		return store.WithToken(ctx, token)
	}
	return ctx
}

var errNoCaller = errors.New("the call has no caller; name one with service.WithCaller")

// From returns the context's caller. A Go program may have named one itself,
// with service.WithCaller, and then vouches for it.
func From(ctx context.Context) Caller {
	named, _ := service.CallerFrom(ctx)
	caller, _ := ctx.Value(callerKey{}).(Caller)
	switch {
	case named.ID == "" && caller.Unverified == nil:
		return Caller{Caller: service.Caller{ID: "nobody"}, Transport: "go", Unverified: errNoCaller}
	case named.ID != caller.ID:
		return Caller{Caller: named, Transport: "go"}
	}
	caller.Caller = named
	return caller
}

// Limit returns the caller with those of the rights that it holds. Nil is no limit.
func Limit(caller service.Caller, rights []string) service.Caller {
	if rights == nil {
		return caller
	}
	caller.Rights = slices.DeleteFunc(slices.Clone(rights), func(right string) bool { return !caller.Has(right) })
	caller.AllRights = false
	return caller
}
