package server

import (
	"cmp"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/console"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// ServeHTTP serves MCP at /mcp, /x/mcp and /api/admin/x/mcp, the trail and
// approvals under the last, the console at /x/mcp/console with the store's two
// sign-in routes, /health and /health/ready. With Config.PublicURL it also serves
// OAuth under /x/mcp/oauth and /.well-known. Mount it without stripping a prefix.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Server) newRoutes() http.Handler {
	others := http.NewServeMux()
	(&console.Console{
		Authenticate: s.authenticateOverseer, TrailDown: s.trailDown, Admin: s.admin, Store: s.store,
		ChatURL: s.chatURL(), Profile: cmp.Or(s.cfg.Profile, registry.DefaultProfile),
	}).Mount(others)
	others.Handle(store.SignInPath, httpjson.Methods{http.MethodPost: s.signIn})
	others.Handle(store.SignOutPath, httpjson.Methods{http.MethodPost: s.signOut})
	others.Handle("/health/ready", httpjson.Methods{http.MethodGet: s.ready})
	others.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		httpjson.Fail(w, httpjson.Error(http.StatusNotFound, "not_found", "no such route; MCP is at /mcp"))
	})
	mux := http.NewServeMux()
	for _, path := range mcpPaths {
		route := httpjson.Methods{http.MethodPost: s.challenging(s.postMessage), http.MethodGet: s.challenging(s.getStream)}
		mux.Handle(path, route)
		mux.Handle(path+"/{$}", route)
	}
	// A busy server is still alive.
	mux.Handle("/health", httpjson.Methods{http.MethodGet: health})
	mux.Handle("/", s.bounded(others))
	if s.oauth == nil {
		return s.guardBrowsers(mux)
	}
	open := http.NewServeMux()
	s.oauth.Mount(open, others)
	return s.openToAnyOrigin(open, s.guardBrowsers(mux))
}

func (s *Server) authenticateOverseer(r *http.Request, right string, fresh bool) (auth.Caller, error) {
	caller, err := s.authenticate(r, right, fresh)
	caller.Caller = auth.Limit(caller.Caller, s.cfg.Rights)
	return caller, err
}

// trailDown keeps the database's own words in the log.
func (s *Server) trailDown(err error) error {
	s.log.Error("the trail cannot be used", "error", err)
	return httpjson.Error(http.StatusServiceUnavailable, "trail_unavailable", "the audit trail cannot be reached; try again later")
}
