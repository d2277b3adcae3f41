package gocommerce

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

func bearer(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	return ""
}

// whoIs returns the shop's operator or key behind r's token, or nil.
func whoIs(shop *sandbox.Store, r *http.Request) *Superuser {
	ask, answer := httptest.NewRequestWithContext(r.Context(), http.MethodGet, "/api/admin/me", nil), httptest.NewRecorder()
	ask.Header.Set("Authorization", "Bearer "+bearer(r))
	shop.ServeHTTP(answer, ask)
	var me struct {
		Data struct{ Superuser *Superuser }
	}
	if json.Unmarshal(answer.Body.Bytes(), &me) != nil {
		return nil
	}
	return me.Data.Superuser
}

// authenticate wants a credential on every request: a context is not one.
func (a *App) authenticate(next http.Handler) http.Handler {
	if a.cfg.AdminAuth != nil {
		return a.cfg.AdminAuth(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id, _ := StoreFrom(r.Context())
		if slices.Contains(a.cfg.AdminTokens, bearer(r)) {
			next.ServeHTTP(w, r)
			return
		}
		user := whoIs(a.shops[id], r)
		switch {
		case user == nil:
			fail(w, http.StatusUnauthorized, "unauthorized", "authentication required")
			return
		case user.ID == 0:
			user.KeyID, user.KeyKind = a.controls.Key(bearer(r))
		case !a.controls.OnBrand(id, r.Host):
			fail(w, http.StatusForbidden, "forbidden", "the store belongs to another brand")
			return
		}
		next.ServeHTTP(w, r.WithContext(WithSuperuser(r.Context(), user)))
	})
}

func operatorView(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		next.ServeHTTP(w, r.WithContext(WithOperatorView(r.Context())))
	})
}

func require(rights []Right, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, right := range rights {
			if user := SuperuserFrom(r.Context()); user != nil && !slices.Contains(user.Rights, right) {
				fail(w, http.StatusForbidden, "forbidden", "missing "+string(right))
				return
			}
		}
		next.ServeHTTP(w, r)
	})
}
