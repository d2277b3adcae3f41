package store

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

var (
	methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	literal = regexp.MustCompile(`^[\w~-][\w.~-]*$`)
)

// closed are the routes that no tool may bind, with all that lies under them.
// A * ends a prefix.
var closed = []struct{ path, why string }{
	{"/api/admin/x/mcp", "this server's own route"},
	{"/x/mcp", "this server's own route"},
	{"/api/admin/api-keys", "a route that hands out credentials"},
	{"/api/admin/auth-*", "a route that hands out credentials"},
	{"/api/admin/password-reset", "a route that hands out credentials"},
	{"/api/admin/signup", "a route that hands out credentials"},
	{"/api/admin/orders/{id}/access-token", "a route that hands out credentials"},
	{"/api/stores", "a route that reaches other stores"},
}

// ParseNewRoute is ParseRoute for a tool that is yet to be written, so it also
// refuses a route that has a service, or that no agent should have.
func ParseNewRoute(pattern string) (Endpoint, error) {
	e, err := ParseRoute(pattern)
	if why := e.danger(); why != "" {
		return Endpoint{}, fmt.Errorf("no agent should have this route, because %s; leave it to a person", why)
	}
	if known := Builtin().overlapping(e); err == nil && known != nil {
		return Endpoint{}, fmt.Errorf("this route is, or could become, %s %s; write \"service: %s\" instead", known.Method, known.Path, known.Name)
	}
	return e, err
}

// ParseRoute reads "METHOD /path" and refuses a route that no tool may bind.
func ParseRoute(pattern string) (Endpoint, error) {
	words := strings.Fields(pattern)
	if len(words) != 2 || !slices.Contains(methods, words[0]) {
		return Endpoint{}, fmt.Errorf("a route reads \"METHOD /path\", with one of %s", strings.Join(methods, ", "))
	}
	e := Endpoint{Method: words[0], Path: words[1], writes: words[0] != http.MethodGet}
	if !strings.HasPrefix(e.Path, "/api/") && !strings.HasPrefix(e.Path, "/x/") {
		return Endpoint{}, errors.New("a route's path starts with /api/ or /x/, on the store's own host")
	}
	segments := strings.Split(e.Path, "/")[1:]
	for _, segment := range segments {
		switch {
		case !literal.MatchString(segment) && !placeholder.MatchString(segment):
			return Endpoint{}, fmt.Errorf("%q cannot be part of a route; each part is a plain word or one {placeholder}, and query fields go under input", segment)
		case segment == "api-keys" || segment == "access-token" || strings.HasPrefix(segment, "auth-"):
			return Endpoint{}, errors.New("this route hands out credentials, so no tool may bind it")
		}
	}
	for _, c := range closed {
		if parts := strings.Split(c.path, "/")[1:]; len(segments) >= len(parts) && overlap(segments[:len(parts)], parts) {
			return Endpoint{}, fmt.Errorf("this route is, or could become, %s (%s), so no tool may bind it", c.path, c.why)
		}
	}
	return e, nil
}

// overlapping returns a service whose route some values would make of e, or nil.
func (c *Catalogue) overlapping(e Endpoint) *Entry {
	for i, entry := range c.Entries {
		if entry.Method == e.Method && overlap(strings.Split(e.Path, "/"), strings.Split(entry.Path, "/")) {
			return &c.Entries[i]
		}
	}
	return nil
}

// overlap reports whether some values would make path the known route. The
// known routes' placeholders are ids, so a word such as "export" is not one.
func overlap(path, known []string) bool {
	return slices.EqualFunc(path, known, func(segment, part string) bool {
		prefix, isPrefix := strings.CutSuffix(part, "*")
		return placeholder.MatchString(segment) || strings.EqualFold(segment, part) ||
			(isPrefix && strings.HasPrefix(strings.ToLower(segment), prefix)) ||
			(placeholder.MatchString(part) && strings.Trim(segment, "0123456789") == "")
	})
}

// Matches reports whether a request is for this route.
func (e Endpoint) Matches(method, path string) bool {
	return method == e.Method && slices.EqualFunc(strings.Split(e.Path, "/"), strings.Split(path, "/"), func(part, segment string) bool {
		return part == segment || placeholder.MatchString(part)
	})
}
