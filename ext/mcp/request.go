package mcp

import (
	"context"
	"net/http"
)

// An outerRequest is the request that reached one of the module's routes.
type outerRequest struct {
	*http.Request
	// authenticated says that the engine let it in. Without it a stranger would
	// look like the static token: neither has a superuser.
	authenticated bool
}

type outerRequestKey struct{}

// publicHandler serves a route that the engine does not authenticate.
func publicHandler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, remember(r, false))
	})
}

// adminHandler goes behind the engine's authentication.
func adminHandler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if answerOperatorLookup(r.Context()) {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		next.ServeHTTP(w, remember(r, true))
	})
}

func remember(r *http.Request, authenticated bool) *http.Request {
	// A copy, since an inner call may outlive the request.
	outer := outerRequest{r.Clone(r.Context()), authenticated}
	return r.WithContext(context.WithValue(r.Context(), outerRequestKey{}, outer))
}

// outerFrom returns the request that ctx comes from. On stdio there is none.
func outerFrom(ctx context.Context) (outerRequest, bool) {
	outer, ok := ctx.Value(outerRequestKey{}).(outerRequest)
	return outer, ok
}

// authenticated reports whether ctx comes from a request that the engine let in.
func authenticated(ctx context.Context) bool {
	outer, _ := outerFrom(ctx)
	return outer.authenticated
}
