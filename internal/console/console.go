// Package console serves the people who oversee agents: the page, and the
// routes for the trail, approvals, budgets and tools.
package console

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Path is where the page is served.
const Path = "/x/mcp/console"

// A Console holds what the routes need.
type Console struct {
	// Authenticate returns the caller if they may read the trail; fresh rules out a cached answer.
	Authenticate func(r *http.Request, fresh bool) (auth.Caller, error)
	// TrailDown turns a fault of the database into an answer.
	TrailDown func(error) error
	Trail     *trail.Trail
	Ledger    *ledger.Ledger
	// Tools returns those on offer.
	Tools func() *registry.Set
	// Run makes an approved call for its agent, and Undo takes changes back.
	Run  func(context.Context, *ledger.Approval, auth.Caller) (json.RawMessage, error)
	Undo func(context.Context, dispatcher.UndoRequest) (*dispatcher.UndoReport, error)
}

type handler func(w http.ResponseWriter, r *http.Request, viewer service.Caller) error

// Mount adds the routes to mux.
func (c *Console) Mount(mux *http.ServeMux) {
	mux.Handle(Path, httpjson.Methods{http.MethodGet: servePage})
	route := func(method, path string, h handler) {
		mux.Handle("/api/admin/x/mcp/"+path, httpjson.Methods{method: func(w http.ResponseWriter, r *http.Request) error {
			viewer, err := c.Authenticate(r, method != http.MethodGet)
			if err != nil {
				return err
			}
			return h(w, r.WithContext(auth.With(r.Context(), viewer)), viewer.Caller)
		}})
	}
	route(http.MethodGet, "me", me)
	route(http.MethodGet, "audit", c.listRows)
	route(http.MethodGet, "audit/histogram", c.histogram)
	route(http.MethodGet, "approvals", c.listApprovals)
	route(http.MethodGet, "approvals/{id}", c.showApproval)
	route(http.MethodPost, "approvals/{id}/approve", c.decide(true))
	route(http.MethodPost, "approvals/{id}/deny", c.decide(false))
	route(http.MethodPost, "undo", c.undo)
	route(http.MethodGet, "budgets", c.listBudgets)
	route(http.MethodGet, "tools", c.listTools)
}

func me(w http.ResponseWriter, _ *http.Request, viewer service.Caller) error {
	return httpjson.Data(w, map[string]string{"id": viewer.ID, "kind": string(viewer.Kind)})
}

func (c *Console) listRows(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	filter, err := trail.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	rows, err := c.Trail.List(r.Context(), filter)
	if err != nil {
		return c.TrailDown(err)
	}
	return httpjson.Write(w, http.StatusOK, rows)
}

func (c *Console) histogram(w http.ResponseWriter, r *http.Request, _ service.Caller) error {
	filter, err := trail.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	counts, err := c.Trail.Histogram(r.Context(), filter)
	if err != nil {
		return c.TrailDown(err)
	}
	return httpjson.Data(w, counts)
}
