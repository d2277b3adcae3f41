// Package oauth is the authorization server for hosted chat clients: the code
// flow with S256 for public clients, rotating refresh tokens and revocation.
// No library covers client id metadata documents, so this small profile is written by hand.
package oauth

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
)

// Prefix is under the one that a module of an app may serve.
const Prefix = "/x/mcp/oauth/"

// A Server holds what the routes need. All its state is in the ledger, but for cached documents.
type Server struct {
	// Issuer is the public URL, as CleanURL returns it. Resources are the paths of MCP under it, the usual one first.
	Issuer    string
	Resources []string
	Auth      *auth.Authenticator
	Keyring   *auth.Keyring
	Store     *store.Client
	// Profiles returns those that a person can choose from, as that person would get them.
	Profiles func(context.Context, auth.Caller) []Offer
	// SignIn and Page serve the sign-in route and the consent page.
	SignIn, Page httpjson.Handler
	// Fetch gets a client's metadata document.
	Fetch     Fetcher
	TrailDown func(error) error
	Log       *slog.Logger

	documents documents
}

// An Offer is a profile in the words of the console.
type Offer struct {
	Name        string           `json:"name"`
	Description string           `json:"description"`
	Writes      bool             `json:"writes"`
	Sections    []powers.Section `json:"sections"`
	// Withheld has the titles of the tools that the person's own rights, or the server's settings, do not reach.
	Withheld []string `json:"withheld"`
}

// CleanURL returns the one spelling of a public URL, since clients compare issuers byte for byte.
func CleanURL(raw string) (string, error) {
	// What a browser would read in its own way is no better here than in a redirect URI.
	u := parseRedirect(strings.TrimSpace(raw))
	if u == nil || !strings.HasPrefix(u.Scheme, "http") || strings.ContainsAny(raw, `?"`) {
		return "", errors.New("the public URL must look like https://agents.example.com, in ASCII; plain http is for this machine only")
	}
	prefix := strings.TrimRight(u.EscapedPath(), "/")
	switch {
	case strings.HasSuffix(prefix, "/mcp"):
		return "", errors.New("the public URL is the server's, without /mcp; clients add that")
	case prefix != "" && path.Clean(prefix) != prefix:
		return "", errors.New("the public URL's path must have no empty or dot segment")
	}
	return originOf(u) + prefix, nil
}

func originOf(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if port := u.Port(); port == "" || port == map[string]string{"http": "80", "https": "443"}[u.Scheme] {
		host = strings.TrimSuffix(host, ":"+port)
	}
	return u.Scheme + "://" + host
}

func isLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return strings.EqualFold(u.Hostname(), "localhost") || ip == netip.IPv6Loopback() || ip == netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// Mount adds to open the routes that any origin may call, and to own those of the consent page.
func (s *Server) Mount(open, own *http.ServeMux) {
	// An app cannot serve the first of these, so a proxy sends it to the second.
	for _, root := range []string{"/.well-known/", "/x/mcp/.well-known/"} {
		for name, handler := range map[string]httpjson.Handler{resourceDocument: s.describeResource, "oauth-authorization-server": s.describeServer} {
			open.Handle(root+name, httpjson.Methods{http.MethodGet: handler})
			open.Handle(root+name+"/{path...}", httpjson.Methods{http.MethodGet: handler})
		}
	}
	open.Handle(Prefix+"register", httpjson.Methods{http.MethodPost: s.answering(s.register)})
	open.Handle(Prefix+"token", httpjson.Methods{http.MethodPost: s.answering(s.token)})
	open.Handle(Prefix+"revoke", httpjson.Methods{http.MethodPost: s.answering(s.revoke)})
	own.Handle(Prefix+"authorize", httpjson.Methods{http.MethodGet: s.authorize})
	own.Handle(Prefix+"sign-in", httpjson.Methods{http.MethodPost: s.SignIn})
	own.Handle(Prefix+"consent", httpjson.Methods{http.MethodGet: s.showConsent, http.MethodPost: s.takeConsent})
}

// A fault is an error of RFC 6749.
type fault struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (f *fault) Error() string { return f.Description }

// answering writes a handler's error in OAuth's form. Whatever is not the
// client's fault is a 503, since a client that hears invalid_grant signs its user out.
func (s *Server) answering(handle httpjson.Handler) httpjson.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		err := handle(w, r)
		if f, ok := errors.AsType[*fault](err); ok {
			return httpjson.Write(w, http.StatusBadRequest, f)
		} else if err != nil {
			s.Log.Warn("an OAuth request could not be answered", "error", err)
			w.Header().Set("Retry-After", "5")
			return httpjson.Write(w, http.StatusServiceUnavailable, fault{"temporarily_unavailable", "the store or the trail cannot be reached; try again with the same token"})
		}
		return nil
	}
}
