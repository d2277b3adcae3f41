package server

import (
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

func checkOrigins(origins []string) error {
	for _, origin := range origins {
		if u, err := url.Parse(origin); err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return fmt.Errorf("the allowed origin %q must look like https://admin.example.com", origin)
		}
	}
	return nil
}

// hostedClients may call the MCP paths, where only a bearer token opens anything.
var hostedClients = []string{
	"https://claude.ai", "https://claude.com", "https://chatgpt.com", "https://chat.openai.com", "https://vscode.dev", "https://cursor.com", "https://www.cursor.com",
}

var errHost = auth.Forbidden("this Host is not allowed on a loopback address; behind a reverse proxy, name it with --allowed-host")

// guardBrowsers keeps other sites' pages out, also when their name has been
// pointed at this machine.
func (s *Server) guardBrowsers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !s.hostAllowed(r):
			httpjson.Fail(w, errHost)
		case origin == "" || sameOrigin(r, origin):
			next.ServeHTTP(w, r)
		case s.originAllowed(r, origin):
			serveAcrossOrigins(w, r, origin, next)
		default:
			httpjson.Fail(w, auth.Forbidden("this Origin is not allowed; name it with --allowed-origin"))
		}
	})
}

func (s *Server) originAllowed(r *http.Request, origin string) bool {
	is := func(allowed string) bool { return strings.EqualFold(strings.TrimSuffix(allowed, "/"), origin) }
	isMCP := slices.Contains(mcpPaths, strings.TrimSuffix(r.URL.Path, "/"))
	return slices.ContainsFunc(s.cfg.AllowedOrigins, is) || is(s.cfg.publicOrigin()) || (isMCP && slices.ContainsFunc(hostedClients, is))
}

// openToAnyOrigin serves the routes of open to every page, and leaves the others to next.
// Those routes use no cookie, and give nothing that their caller does not hold already.
func (s *Server) openToAnyOrigin(open *http.ServeMux, next http.Handler) http.Handler {
	bounded := s.bounded(open)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, pattern := open.Handler(r); {
		case pattern == "":
			next.ServeHTTP(w, r)
		case !s.hostAllowed(r):
			httpjson.Fail(w, errHost)
		default:
			serveAcrossOrigins(w, r, "*", bounded)
		}
	})
}

func serveAcrossOrigins(w http.ResponseWriter, r *http.Request, origin string, next http.Handler) {
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", origin)
	h.Add("Vary", "Origin")
	if r.Method != http.MethodOptions {
		h.Set("Access-Control-Expose-Headers", "WWW-Authenticate, Retry-After")
		next.ServeHTTP(w, r)
		return
	}
	h.Set("Access-Control-Allow-Methods", "GET, POST")
	h.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
	w.WriteHeader(http.StatusNoContent)
}

func sameOrigin(r *http.Request, origin string) bool {
	// The browser's own word also holds where a proxy rewrites Host.
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" {
		return site == "same-origin"
	}
	u, err := url.Parse(origin)
	return err == nil && u.Host != "" && strings.EqualFold(u.Host, r.Host)
}

func (s *Server) hostAllowed(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() {
		return true
	}
	name := (&url.URL{Host: r.Host}).Hostname()
	// An address cannot be pointed anywhere else.
	if _, err := netip.ParseAddr(name); err == nil || strings.EqualFold(name, "localhost") {
		return true
	}
	if public, err := url.Parse(s.cfg.PublicURL); err == nil && public.Host != "" && strings.EqualFold(public.Hostname(), name) {
		return true
	}
	return slices.ContainsFunc(s.cfg.AllowedHosts, func(h string) bool {
		return h == "*" || strings.EqualFold(h, name) || strings.EqualFold(h, r.Host)
	})
}
