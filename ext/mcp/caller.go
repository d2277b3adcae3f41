package mcp

import (
	"context"
	"net/http"
	"strconv"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

type authenticatedKey struct{}

// markAuthenticated goes behind the engine's authentication. Without the mark
// a stranger would look like the static token: neither has a superuser.
func markAuthenticated(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A copy, since an inner call may outlive the request.
		outer := r.Clone(r.Context())
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), authenticatedKey{}, outer)))
	})
}

// authenticated returns the request that the engine let in, if ctx comes from one.
func authenticated(ctx context.Context) (*http.Request, bool) {
	outer, ok := ctx.Value(authenticatedKey{}).(*http.Request)
	return outer, ok
}

func engineCaller(r *http.Request) (service.Caller, bool) {
	if _, ok := authenticated(r.Context()); !ok {
		return service.Caller{}, false
	}
	switch user := gocommerce.SuperuserFrom(r.Context()); {
	case user == nil:
		return service.Caller{ID: string(service.KindToken), Kind: service.KindToken, AllRights: true}, true
	case user.ID == 0:
		return service.Caller{Kind: service.KindStoreKey, Rights: rightNames(user.Rights), ReadOnly: user.Role == "agent"}, true
	default:
		id := string(service.KindUser) + ":" + strconv.FormatInt(user.ID, 10)
		return service.Caller{ID: id, Kind: service.KindUser, Rights: rightNames(user.Rights)}, true
	}
}

func rightNames(rights []gocommerce.Right) []string {
	names := make([]string, len(rights))
	for i, right := range rights {
		names[i] = string(right)
	}
	return names
}

// withLabel names the caller in the store's own audit, as in "mcp:user:3".
func withLabel(ctx context.Context) context.Context {
	if caller, ok := service.CallerFrom(ctx); ok {
		return gocommerce.WithActorLabel(ctx, "mcp:"+caller.ID)
	}
	return ctx
}

// labelled does the same for Go code, which may use the app without its API.
// A nil call stays nil, for the server to report.
func labelled[In, Out any](call func(context.Context, In) (Out, error)) func(context.Context, In) (Out, error) {
	if call == nil {
		return nil
	}
	return func(ctx context.Context, in In) (Out, error) { return call(withLabel(ctx), in) }
}
