package server

import (
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// ServeHTTP serves MCP at /mcp, /x/mcp and /api/admin/x/mcp, the trail at
// /api/admin/x/mcp/audit, and /health. Mount it without stripping a prefix.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Server) newRoutes() http.Handler {
	mux := http.NewServeMux()
	for _, path := range []string{"/mcp", "/x/mcp", "/api/admin/x/mcp"} {
		mux.Handle(path, httpjson.Methods{http.MethodPost: s.postMessage, http.MethodGet: s.getStream})
	}
	mux.Handle("/api/admin/x/mcp/audit", httpjson.Methods{http.MethodGet: s.listAudit})
	mux.Handle("/health", httpjson.Methods{http.MethodGet: health})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		httpjson.Fail(w, httpjson.Error(http.StatusNotFound, "not_found", "no such route; MCP is at /mcp"))
	})
	return s.guardBrowsers(mux)
}

func health(w http.ResponseWriter, _ *http.Request) error {
	return httpjson.Data(w, map[string]string{"status": "ok", "version": assembly.Version()})
}

func (s *Server) listAudit(w http.ResponseWriter, r *http.Request) error {
	if _, err := s.admit(r, store.RightAudit, false); err != nil {
		return err
	}
	filter, err := audit.ParseFilter(r.URL.Query())
	if err != nil {
		return httpjson.Invalid(err)
	}
	page, err := s.trail.List(r.Context(), filter)
	if err != nil {
		return s.trailDown(err)
	}
	return httpjson.Write(w, http.StatusOK, page)
}

// trailDown keeps the database's own words in the log.
func (s *Server) trailDown(err error) error {
	s.log.Error("the trail cannot be used", "error", err)
	return httpjson.Error(http.StatusServiceUnavailable, "trail_unavailable", "the audit trail cannot be reached; try again later")
}
