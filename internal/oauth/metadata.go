package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

const (
	resourceDocument = "oauth-protected-resource"
	scopeRead        = "read"
	scopeWrite       = "write"
)

var grantTypes = []string{"authorization_code", "refresh_token"}

// The errors of a challenge (RFC 6750).
const (
	InvalidToken      = "invalid_token"
	InsufficientScope = "insufficient_scope"
)

// Challenge is the WWW-Authenticate of a refusal at an address of MCP. Its code is "" if no token was sent.
func (s *Server) Challenge(address *url.URL, code string) string {
	document := s.Issuer + "/.well-known/" + resourceDocument + address.Path + repeatedQuery(address)
	challenge := fmt.Sprintf(`Bearer resource_metadata="%s", scope="%s %s"`, document, scopeRead, scopeWrite)
	if code != "" {
		challenge += `, error="` + code + `"`
	}
	return challenge
}

var plainQuery = regexp.MustCompile(`^[\w.~%!$&'()*+,;=:@/?-]{1,1000}$`)

// repeatedQuery returns the query with its "?", or "" if it could not stand in a header.
// It is repeated for clients that compare the resource with the whole URL that they were given.
func repeatedQuery(address *url.URL) string {
	if !plainQuery.MatchString(address.RawQuery) {
		return ""
	}
	return "?" + address.RawQuery
}

// pathUnder returns what follows a document's name, without the issuer's own path.
// A client puts that path there, unless it got the address from a challenge.
func (s *Server) pathUnder(r *http.Request) string {
	path := strings.TrimSuffix("/"+r.PathValue("path"), "/")
	if slices.Contains(s.Resources, path) {
		return path
	}
	issuer, _ := url.Parse(s.Issuer) // CleanURL has parsed it
	return strings.TrimPrefix(path, issuer.Path)
}

var errNoDocument = httpjson.Error(http.StatusNotFound, "not_found", "there is no such metadata document")

// describeResource gives each path its own document, since clients compare it with the URL that they were given.
func (s *Server) describeResource(w http.ResponseWriter, r *http.Request) error {
	path := s.pathUnder(r)
	switch {
	case path == "":
		path = s.Resources[0]
	case !slices.Contains(s.Resources, path):
		return errNoDocument
	case strings.HasSuffix(r.URL.Path, "/"):
		path += "/"
	}
	return httpjson.Write(w, http.StatusOK, map[string]any{
		"resource": s.Issuer + path + repeatedQuery(r.URL), "authorization_servers": []string{s.Issuer},
		"scopes_supported": []string{scopeRead, scopeWrite}, "bearer_methods_supported": []string{"header"},
	})
}

func (s *Server) describeServer(w http.ResponseWriter, r *http.Request) error {
	if s.pathUnder(r) != "" {
		return errNoDocument
	}
	return httpjson.Write(w, http.StatusOK, map[string]any{
		"issuer":                 s.Issuer,
		"authorization_endpoint": s.Issuer + Prefix + "authorize",
		"token_endpoint":         s.Issuer + Prefix + "token",
		"registration_endpoint":  s.Issuer + Prefix + "register",
		"revocation_endpoint":    s.Issuer + Prefix + "revoke",

		"response_types_supported":         []string{"code"},
		"grant_types_supported":            grantTypes,
		"code_challenge_methods_supported": []string{"S256"},
		"scopes_supported":                 []string{scopeRead, scopeWrite, "offline_access"},

		"token_endpoint_auth_methods_supported":          []string{"none"},
		"revocation_endpoint_auth_methods_supported":     []string{"none"},
		"client_id_metadata_document_supported":          true,
		"authorization_response_iss_parameter_supported": true,
	})
}

// checkResource takes a missing one for ours, and refuses another server's.
func (s *Server) checkResource(values []string) *fault {
	for _, resource := range values {
		if !s.isResource(resource) {
			return &fault{"invalid_target", "the resource is not this server, whose address is " + s.Issuer + s.Resources[0]}
		}
	}
	return nil
}

// isResource takes any spelling of the scheme, the host and the default port.
// A pasted URL may also have a query or a fragment, neither of which leads anywhere else.
func (s *Server) isResource(resource string) bool {
	if end := strings.IndexAny(resource, "?#"); end >= 0 {
		resource = resource[:end]
	}
	u := parseRedirect(resource)
	if u == nil {
		return false
	}
	path, isUnder := strings.CutPrefix(originOf(u)+strings.TrimSuffix(u.EscapedPath(), "/"), s.Issuer)
	return isUnder && (path == "" || slices.Contains(s.Resources, path))
}
