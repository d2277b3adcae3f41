package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// A document is as much of OpenAPI as the checks need.
type document struct {
	Paths map[string]map[string]json.RawMessage `json:"paths"`
}

func (d doctor) fetchDoc(ctx context.Context) (doc document, err error) {
	body, err := d.client.Document(ctx)
	switch {
	case err != nil:
		return doc, err
	case json.Unmarshal(body, &doc) != nil || doc.Paths == nil:
		return doc, errors.New("the answer is not an OpenAPI document")
	}
	return doc, nil
}

// lists reports whether the document has the route "METHOD /path".
func (doc document) lists(route string) bool {
	method, path, _ := strings.Cut(route, " ")
	for listed, operations := range doc.Paths {
		if operations[strings.ToLower(method)] != nil && slices.EqualFunc(strings.Split(path, "/"), strings.Split(listed, "/"), fills) {
			return true
		}
	}
	return false
}

// fills reports whether a bound segment can stand for a documented one.
// Placeholders may differ in name. A word cannot be an id, or /orders/export
// would pass for /orders/{id}.
func fills(bound, listed string) bool {
	name, open := placeholder(listed)
	if !open {
		return bound == listed
	}
	_, alsoOpen := placeholder(bound)
	return alsoOpen || !isID(name) || strings.Trim(bound, "0123456789") == ""
}

func placeholder(segment string) (name string, ok bool) {
	return strings.Trim(segment, "{}"), strings.HasPrefix(segment, "{")
}

func isID(name string) bool { return strings.HasSuffix(strings.ToLower(name), "id") }
