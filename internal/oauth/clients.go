package oauth

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A client is an app, as it describes itself.
type client struct {
	Name      string   `json:"client_name,omitempty"`
	Redirects []string `json:"redirect_uris"`
}

// Anybody may register anything, so a registration vouches for nothing. It is
// therefore carried in its own id: nothing is stored, and nothing can be flooded.
const (
	registeredPrefix = "mcc_"
	maxClientID      = 2000
	maxRegistration  = 16 << 10
)

func (s *Server) register(w http.ResponseWriter, r *http.Request) error {
	var request struct {
		client
		GrantTypes []string `json:"grant_types"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRegistration)).Decode(&request); err != nil {
		return &fault{"invalid_client_metadata", "the body must be a JSON object of at most 16 KiB"}
	}
	c := client{Name: sentence.Line(request.Name), Redirects: onlyAllowed(request.Redirects)}
	if f := c.check(); f != nil {
		return f
	}
	if request.GrantTypes != nil && !slices.Contains(request.GrantTypes, grantTypes[0]) {
		return &fault{"invalid_client_metadata", "grant_types must include authorization_code"}
	}
	id := registeredPrefix + base64.RawURLEncoding.EncodeToString(jsonvalue.MustEncode(c))
	if len(id) > maxClientID {
		return &fault{"invalid_redirect_uri", "the redirect URIs are too long together"}
	}
	answer := map[string]any{
		"client_id": id, "client_id_issued_at": time.Now().Unix(), "redirect_uris": c.Redirects,
		"grant_types": grantTypes, "response_types": []string{"code"}, "token_endpoint_auth_method": "none",
	}
	if c.Name != "" {
		answer["client_name"] = c.Name
	}
	return httpjson.Write(w, http.StatusCreated, answer)
}

// registered returns the client that an id carries, or nil. The id may be home-made, so it is checked again.
func registered(id string) *client {
	encoded, isRegistered := strings.CutPrefix(id, registeredPrefix)
	text, err := base64.RawURLEncoding.DecodeString(encoded)
	var c client
	if !isRegistered || len(id) > maxClientID || err != nil || json.Unmarshal(text, &c) != nil || c.check() != nil {
		return nil
	}
	c.Name = sentence.Line(c.Name)
	return &c
}

// Cursor registers this one beside its others, although the specification allows no such scheme.
const cursorRedirect = "cursor://anysphere.cursor-mcp/oauth/callback"

// onlyAllowed drops the redirect URIs that an app lists for other platforms, such as a scheme of its own.
func onlyAllowed(redirects []string) []string {
	return slices.DeleteFunc(redirects, isForbidden)
}

func isForbidden(redirect string) bool { return parseRedirect(redirect) == nil }

func (c client) check() *fault {
	if len(c.Redirects) == 0 || slices.ContainsFunc(c.Redirects, isForbidden) {
		return &fault{"invalid_redirect_uri", "redirect_uris needs one that is https, or http on this machine, in ASCII, with no user or fragment"}
	}
	return nil
}

// parseRedirect returns nil for one that is not allowed. Browsers read a backslash
// or a letter outside ASCII in their own way, and could end up at another host than the one shown.
func parseRedirect(redirect string) *url.URL {
	u, err := url.Parse(redirect)
	switch {
	case err != nil || strings.ContainsFunc(redirect, func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' || r == '#' }):
		return nil
	case u.User != nil || u.Hostname() == "" || strings.Contains(u.Host, "%") || !isASCII(u.Host):
		return nil
	case redirect == cursorRedirect || u.Scheme == "https" || (u.Scheme == "http" && isLoopback(u)):
		return u
	}
	return nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// allows matches exactly, but for the port on this machine, which an app picks anew each time.
func (c client) allows(redirect string) bool {
	asked := parseRedirect(redirect)
	return asked != nil && slices.ContainsFunc(c.Redirects, func(listed string) bool {
		known := parseRedirect(listed)
		return listed == redirect || (known != nil && known.Scheme == "http" && withoutPort(*known) == withoutPort(*asked))
	})
}

func withoutPort(u url.URL) string {
	u.Host = u.Hostname()
	return u.String()
}
