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
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/httpjson"
)

func checkOrigins(origins []string) error {
	for _, origin := range origins {
		if u, err := url.Parse(origin); err != nil || u.Scheme == "" || u.Host == "" || strings.Trim(u.Path, "/") != "" {
			return fmt.Errorf("the allowed origin %q must look like https://admin.example.com", origin)
		}
	}
	return nil
}

// guardBrowsers keeps other sites' pages out, also when their name has been
// pointed at this machine.
func (s *Server) guardBrowsers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case !s.hostAllowed(r):
			httpjson.Fail(w, auth.Forbidden("this Host is not allowed on a loopback address; behind a reverse proxy, name it with --allowed-host"))
		case origin == "" || sameOrigin(r, origin):
			next.ServeHTTP(w, r)
		case !slices.ContainsFunc(s.cfg.AllowedOrigins, func(o string) bool { return strings.EqualFold(strings.TrimSuffix(o, "/"), origin) }):
			httpjson.Fail(w, auth.Forbidden("this Origin is not allowed; name it with --allowed-origin"))
		case r.Method == http.MethodOptions:
			allowOrigin(w, origin)
			w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
			w.Header().Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			w.WriteHeader(http.StatusNoContent)
		default:
			allowOrigin(w, origin)
			next.ServeHTTP(w, r)
		}
	})
}

func allowOrigin(w http.ResponseWriter, origin string) {
	w.Header().Set("Access-Control-Allow-Origin", origin)
	w.Header().Add("Vary", "Origin")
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
	return slices.ContainsFunc(s.cfg.AllowedHosts, func(h string) bool {
		return h == "*" || strings.EqualFold(h, name) || strings.EqualFold(h, r.Host)
	})
}
