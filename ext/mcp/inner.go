package mcp

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	gocommerce "github.com/itswadesh/gocommerce/core"
)

// storeHeader outranks the other ways in which a request can name a store.
const storeHeader = "X-Litekart-Store"

// innerAPI is the app's own API as the tools call it. The engine resolves the
// store and authenticates again, from the request alone.
type innerAPI struct {
	api        http.Handler
	adminToken string
	customAuth bool
}

func newInnerAPI(app *gocommerce.App, adminToken string) innerAPI {
	return innerAPI{api: app.Handler(), adminToken: adminToken, customAuth: app.Config().AdminAuth != nil}
}

func (a innerAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	store, ok := gocommerce.StoreFrom(r.Context())
	if !ok || store == "" {
		refuse(w, http.StatusBadRequest, "store_required", "the call is not bound to a store")
		return
	}
	r = r.Clone(withLabel(r.Context()))
	outer, ok := outerFrom(r.Context())
	if ok {
		// Host picks the brand, and a store refuses operators who come by another.
		r.Host = outer.Host
	}
	if outer.authenticated {
		r.RemoteAddr = outer.RemoteAddr
		copyCredentials(r.Header, outer.Header)
	} else if a.customAuth && !a.carriesAdminToken(r) {
		// AdminAuth may trust loopback, or a proxy that guards /api/admin. It
		// would then take any stranger on the public route for an operator.
		refuse(w, http.StatusUnauthorized, "unauthorized", "this store has its own authentication; use /api/admin/x/mcp")
		return
	}
	r.Header.Set(storeHeader, store)
	a.api.ServeHTTP(w, r)
}

func (a innerAPI) carriesAdminToken(r *http.Request) bool {
	return a.adminToken != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+a.adminToken)) == 1
}

// outerOnly matches the headers that describe the outer message or its
// connection, or that select a store.
var outerOnly = regexp.MustCompile(`(?i)^(content-.*|accept(-.*)?|if-.*|range|expect|` +
	`connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|` +
	`(x-)?idempotency-key|x-store|x-litekart-store)$`)

// copyCredentials copies every other header, since Config.AdminAuth may read
// any. A store's cookie may stay: storeHeader outranks it.
func copyCredentials(inner, outer http.Header) {
	hops := strings.FieldsFunc(strings.ToLower(strings.Join(outer.Values("Connection"), ",")), func(c rune) bool { return c == ',' || c == ' ' })
	for name, values := range outer {
		if !outerOnly.MatchString(name) && !slices.Contains(hops, strings.ToLower(name)) {
			inner[name] = slices.Clone(values)
		}
	}
}

// refuse answers in the engine's error envelope. Its texts must be ASCII.
func refuse(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"code":%q,"message":%q}}`, code, message)
}
