package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// An Endpoint is one route of the store.
type Endpoint struct {
	// Path may hold placeholders such as {id}, each a whole segment.
	Method, Path string

	query  []string // fields that go in the query even beside a body
	unsent []string // fields that only this server uses
	list   bool     // the store may answer null for an empty list
	writes bool

	deletesWithBody bool
	rowsAs          string   // the field under which a row that is only a text goes
	untrusted       []string // the fields of a record that the public writes
}

var placeholder = regexp.MustCompile(`^\{(\w+)\}$`)

func (e Endpoint) placeholders() (names []string) {
	for segment := range strings.SplitSeq(e.Path, "/") {
		if m := placeholder.FindStringSubmatch(segment); m != nil {
			names = append(names, m[1])
		}
	}
	return names
}

// InQuery names the fields that go in the query even beside a body.
func (e Endpoint) InQuery() []string { return e.query }

// MarksUntrusted reports whether a reply has fields in <untrusted> tags.
func (e Endpoint) MarksUntrusted() bool { return len(e.untrusted) > 0 }

func (e Endpoint) hasBody() bool {
	return e.Method != http.MethodGet && (e.Method != http.MethodDelete || e.deletesWithBody)
}

// A Request is what goes over the wire.
type Request struct {
	Method string
	// Target is the escaped path and query.
	Target string
	// Body is nil when there is none.
	Body []byte
}

// Request places each field of input in the path, the query or the body.
func (e Endpoint) Request(input map[string]any) (Request, error) {
	rest := map[string]any{}
	maps.Copy(rest, input)
	for _, name := range e.unsent {
		delete(rest, name)
	}
	segments := strings.Split(e.Path, "/")
	for i, segment := range segments {
		if !strings.HasPrefix(segment, "{") {
			continue
		}
		name := strings.Trim(segment, "{}")
		text, ok := scalar(rest[name])
		// A proxy may decode %2F, so a slash could leave the route even when escaped.
		if !ok || text == "" || text == "." || text == ".." || strings.ContainsAny(text, `/\`) {
			return Request{}, fmt.Errorf("%s: %s cannot be part of a path", name, jsonvalue.Show(rest[name]))
		}
		segments[i] = url.PathEscape(text)
		delete(rest, name)
	}
	r := Request{Method: e.Method, Target: strings.Join(segments, "/")}
	hasBody := e.hasBody()
	query := url.Values{}
	for name, value := range rest {
		if selectsStore(name) {
			return Request{}, fmt.Errorf("%s: this field would select another store", name)
		}
		if hasBody && !slices.Contains(e.query, name) {
			continue
		}
		if err := addToQuery(query, name, value); err != nil {
			return Request{}, err
		}
		delete(rest, name)
	}
	if len(query) > 0 {
		r.Target += "?" + query.Encode()
	}
	if len(r.Target) > maxTarget {
		return Request{}, fmt.Errorf("the request's path and query are longer than the limit of %d KiB; send shorter values", maxTarget>>10)
	}
	if hasBody {
		r.Body = jsonvalue.MustEncode(rest)
	}
	if bytes.Contains(r.Body, []byte(`"`+accessToken+`":"`+withheld+`"`)) {
		return Request{}, errors.New("the record's metadata holds an access_token, which is withheld here; writing the metadata back would lose it")
	}
	return r, nil
}

// maxTarget is past what proxies take. A store may hang up on more, which would look like an outage.
const maxTarget = 64 << 10

func selectsStore(field string) bool {
	field = strings.ToLower(field)
	return field == "store" || field == "store_id"
}

func addToQuery(query url.Values, name string, value any) error {
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, v := range values {
		text, ok := scalar(v)
		if !ok {
			return fmt.Errorf("%s: %s cannot be part of a query", name, jsonvalue.Show(v))
		}
		query.Add(name, text)
	}
	return nil
}

func scalar(v any) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case nil, []any, map[string]any:
		return "", false
	}
	return string(jsonvalue.MustEncode(v)), true
}

// Describe shows the HTTP request for a service's input.
func (e Endpoint) Describe(input map[string]any) (map[string]any, error) {
	r, err := e.Request(input)
	shown := map[string]any{"method": r.Method, "path": r.Target}
	if r.Body != nil {
		shown["body"] = json.RawMessage(r.Body)
	}
	return shown, err
}
