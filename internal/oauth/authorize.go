package oauth

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// A request is an authorization request whose client and redirect URI go together.
type request struct {
	client
	clientID, redirect string
	query              url.Values
}

// readRequest returns an error for people if nothing may be sent to the redirect URI.
// Unless mayFetch, it returns nil for a client whose document would have to be fetched.
func (s *Server) readRequest(ctx context.Context, rawQuery string, mayFetch bool) (*request, error) {
	query, err := url.ParseQuery(rawQuery)
	dropEmpty(query)
	if err != nil || len(query["client_id"]) != 1 || len(query["redirect_uri"]) > 1 {
		return nil, errors.New("the link is incomplete or broken; start again from the app")
	}
	id, redirect := query.Get("client_id"), query.Get("redirect_uri")
	c := withoutFetching(id, redirect)
	switch {
	case c != nil:
	case !isDocumentID(id):
		return nil, errors.New("the app is not known here; remove the connection in the app, and add it again")
	case !mayFetch:
		return nil, nil
	default:
		if c, err = s.documents.get(ctx, s.Fetch, id); err != nil {
			return nil, err
		}
	}
	if redirect == "" && len(c.Redirects) == 1 {
		redirect = c.Redirects[0]
	}
	if !c.allows(redirect) {
		return nil, errors.New("the app asks to return to an address that is not one of its own")
	}
	return &request{*c, id, redirect, query}, nil
}

// An S256 challenge is 32 bytes in base64url.
var challenge = regexp.MustCompile(`^[A-Za-z0-9_-]{43}$`)

// check returns the fault to send to the client, or nil. Parameters that we do not know are ignored.
func (s *Server) check(r *request) *fault {
	switch q := r.query; {
	case isRepeated(q):
		return errRepeated
	case !q.Has("response_type"):
		return &fault{"invalid_request", "response_type is needed"}
	case q.Get("response_type") != "code":
		return &fault{"unsupported_response_type", "response_type must be code"}
	case q.Get("code_challenge_method") != "S256" || !challenge.MatchString(q.Get("code_challenge")):
		return &fault{"invalid_request", "PKCE is needed, with code_challenge_method S256"}
	}
	return s.checkResource(r.query["resource"])
}

var errRepeated = &fault{"invalid_request", "a parameter is given twice"}

// dropEmpty takes a parameter without a value as left out (RFC 6749, section 3.1).
func dropEmpty(values url.Values) {
	for name, given := range values {
		values[name] = slices.DeleteFunc(given, func(value string) bool { return value == "" })
		if len(values[name]) == 0 {
			delete(values, name)
		}
	}
}

func isRepeated(values url.Values) bool {
	for name, given := range values {
		if len(given) > 1 && name != "resource" {
			return true
		}
	}
	return false
}

// asksOnlyToRead is false for a request without scopes, or with only some that we do not know.
func asksOnlyToRead(parameters url.Values) bool {
	scopes := strings.Fields(parameters.Get("scope"))
	return slices.Contains(scopes, scopeRead) && !slices.Contains(scopes, scopeWrite)
}

// answer returns the redirect URI with these parameters, the state and the issuer.
func (s *Server) answer(r *request, parameters url.Values) string {
	parameters = maps.Clone(parameters)
	parameters.Set("iss", s.Issuer)
	if r.query.Has("state") {
		parameters.Set("state", r.query.Get("state"))
	}
	if strings.Contains(r.redirect, "?") {
		return r.redirect + "&" + parameters.Encode()
	}
	return r.redirect + "?" + parameters.Encode()
}

func (f *fault) parameters() url.Values {
	return url.Values{"error": {f.Code}, "error_description": {f.Description}}
}

// authorize serves the consent page. Anybody can register any https address, so
// an error goes back by itself only to this machine or a known client: else this
// route would send a link's reader wherever its writer liked.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) error {
	asked, _ := s.readRequest(r.Context(), r.URL.RawQuery, false) // the page asks, and shows the error
	if asked != nil && (hostOf(asked.clientID) != "" || isLoopback(parseRedirect(asked.redirect))) {
		if f := s.check(asked); f != nil {
			http.Redirect(w, r, s.answer(asked, f.parameters()), http.StatusSeeOther)
			return nil
		}
	}
	return s.Page(w, r)
}
