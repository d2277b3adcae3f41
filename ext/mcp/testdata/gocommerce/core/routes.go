package gocommerce

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// A Right is "area.verb".
type Right string

// A RightSpec declares a module's right.
type RightSpec struct {
	Right        Right
	Label, Scope string
	Default      []string
}

// A Route is one that a module mounted.
type Route struct {
	Method, Path, Owner string
	Admin               bool
	Rights              []Right
}

var rightName = regexp.MustCompile(`^[a-z-]+\.[a-z-]+$`)

// RegisterRight declares a right. A malformed or repeated one fails New.
func (a *App) RegisterRight(spec RightSpec) {
	if !rightName.MatchString(string(spec.Right)) || spec.Label == "" || slices.Contains(a.rights, spec.Right) {
		a.faults = errors.Join(a.faults, fmt.Errorf("the right %q is malformed or taken", spec.Right))
	}
	a.rights = append(a.rights, spec.Right)
}

// Rights returns those that modules declared.
func (a *App) Rights() []Right { return a.rights }

// Routes returns those that modules mounted.
func (a *App) Routes() []Route { return a.routes }

// Handle mounts a public route, at or under /x/<module>.
func (a *App) Handle(pattern string, h http.Handler) { a.mount(pattern, "/x/", h, Route{}) }

// HandleAdmin mounts a route that needs all of rights, at or under /api/admin/x/<module>.
func (a *App) HandleAdmin(pattern string, h http.Handler, rights ...Right) {
	a.mount(pattern, "/api/admin/x/", a.authenticate(require(rights, operatorView(h))), Route{Admin: true, Rights: rights})
}

func (a *App) mount(pattern, space string, h http.Handler, r Route) {
	r.Method, r.Path, _ = strings.Cut(pattern, " ")
	r.Owner = a.owner
	if !strings.HasPrefix(r.Path+"/", space+a.owner+"/") {
		a.faults = errors.Join(a.faults, fmt.Errorf("%s is outside the module's namespace", pattern))
		return
	}
	a.routes = append(a.routes, r)
	a.mux.Handle(pattern, h)
}

// serveShop answers the core routes. The sandbox checks an operator's rights.
func (a *App) serveShop(w http.ResponseWriter, r *http.Request) {
	id, _ := StoreFrom(r.Context())
	if r.Method != http.MethodGet {
		a.controls.RecordWrite(r.Context())
	}
	if SuperuserFrom(r.Context()) == nil {
		r = r.Clone(r.Context())
		r.Header.Set("Authorization", "Bearer "+a.shops[id].Token())
	}
	a.shops[id].ServeHTTP(w, r)
}

func fail(w http.ResponseWriter, status int, code, message string) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"code":%q,"message":%q}}`, code, message)
}
