// Package console serves the people who oversee agents: the page, and the
// routes behind it. It puts the trail and the ledger into a merchant's words.
package console

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Path is where the page is served.
const Path = "/x/mcp/console"

const routePrefix = "/api/admin/x/mcp/"

// A Console holds what the routes need.
type Console struct {
	// Authenticate returns the caller if they hold the right; fresh rules out a cached answer.
	Authenticate func(r *http.Request, right string, fresh bool) (auth.Caller, error)
	// TrailDown turns a fault of the database into an answer.
	TrailDown func(error) error
	Admin     *admin.Admin
	Store     *store.Client
	// ChatURL is the address at which an app asks to be connected, or "" if none can.
	ChatURL string
	// Profile binds the agents that have none of their own.
	Profile string
}

type handler func(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error

// routes are by method and path. Every POST takes a person.
func (c *Console) routes() map[string]handler {
	return map[string]handler{
		"GET me":                       c.me,
		"GET status":                   c.status,
		"GET overview":                 c.worded(c.overview),
		"GET audit":                    c.listRows,
		"POST audit/{id}/resolve":      c.settle,
		"GET activity":                 c.worded(c.listActivity),
		"GET activity/{id}":            c.worded(c.showEntry),
		"GET export":                   c.worded(c.export),
		"GET month":                    c.worded(c.month),
		"GET callers":                  c.worded(c.listCallers),
		"POST undo":                    c.worded(c.undo),
		"GET approvals":                c.worded(c.listApprovals),
		"GET approvals/{id}":           c.worded(c.showApproval),
		"GET approvals/{id}/review":    c.worded(c.showReview),
		"POST approvals/{id}/approve":  c.decide(true),
		"POST approvals/{id}/totals":   c.worded(c.showRest),
		"POST approvals/{id}/deny":     c.decide(false),
		"POST approvals/{id}/withdraw": c.withdraw,
		"GET agents":                   c.worded(c.listAgents),
		"GET agents/{id}":              c.worded(c.showAgent),
		"POST agents/{id}/pause":       c.onAgent((*admin.Admin).Pause),
		"POST agents/{id}/resume":      c.onAgent((*admin.Admin).Resume),
		"POST agents/{id}/revoke":      c.onAgent((*admin.Admin).Revoke),
		"POST agents/{id}/profile":     c.moveAgent,
		"POST agents/{id}/rotate":      c.rotateKey,
		"POST profiles/{name}/limits":  c.worded(c.adjustLimit),
		"POST keys":                    c.createKey,
		"POST pause":                   c.onEveryone((*admin.Admin).Pause),
		"POST resume":                  c.onEveryone((*admin.Admin).Resume),
		"GET profiles":                 c.worded(c.listProfiles),
		"GET limits":                   c.worded(c.listLimits),
		"GET counters":                 c.worded(c.listCounters),
		"GET notices":                  c.worded(c.showNotices),
		"POST notices/choose":          c.chooseNotices,
		"POST notices/test":            c.testNotice,
		"POST notices/stop":            c.stopNotices,
		"GET tools":                    c.worded(c.listTools),
	}
}

// Routes returns each JSON route's method and whole path, which an app must mount too.
func Routes() (patterns []string) {
	for route := range new(Console).routes() {
		patterns = append(patterns, strings.Replace(route, " ", " "+routePrefix, 1))
	}
	slices.Sort(patterns)
	return patterns
}

// guard lets a viewer in. It passes a refusal on, and keeps the database's own words in the log.
func (c *Console) guard(h handler, acts bool) httpjson.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		viewer, err := c.Authenticate(r, store.RightAudit, acts)
		if err != nil {
			return err
		}
		if acts {
			if !admin.IsPerson(viewer.Caller) {
				return admin.ErrNoPerson
			}
			c.Admin.Auth.NoteName(r.Context(), viewer)
		}
		err = h(w, r.WithContext(auth.With(r.Context(), viewer)), viewer)
		if _, refused := errors.AsType[*service.Error](err); err != nil && !refused {
			return c.TrailDown(err)
		}
		return err
	}
}

// Mount adds the page and the routes to mux.
func (c *Console) Mount(mux *http.ServeMux) {
	mux.Handle(Path, httpjson.Methods{http.MethodGet: servePage})
	for route, h := range c.routes() {
		method, path, _ := strings.Cut(route, " ")
		mux.Handle(routePrefix+path, httpjson.Methods{method: c.guard(h, method == http.MethodPost)})
	}
}
