package scaffold

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// Fetch returns a store's OpenAPI document.
func Fetch(ctx context.Context, from store.Config) ([]byte, error) {
	client, err := store.New(from)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	return client.Document(ctx)
}

// An operation is one route of a document.
type operation struct {
	*openapi3.Operation
	path string
	// shared are the parameters of every method on the path.
	shared openapi3.Parameters
}

var anyPlaceholder = regexp.MustCompile(`\{[^/]*\}`)

// samePath ignores the names of placeholders.
func samePath(a, b string) bool {
	return anyPlaceholder.ReplaceAllString(a, "{}") == anyPlaceholder.ReplaceAllString(b, "{}")
}

var methods = []string{"get", "post", "put", "patch", "delete"}

// findOperation reads only what the route needs: a store's document is written
// by hand, and a slip in another route is no reason to stop.
func findOperation(document []byte, route store.Endpoint) (operation, error) {
	doc, err := decodeDocument(document)
	if err != nil {
		return operation{}, unreadable(err)
	}
	paths, _ := doc["paths"].(object)
	if len(paths) == 0 {
		return operation{}, errors.New("the OpenAPI document lists no paths")
	}
	var known []string
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		for _, method := range methods {
			if _, listed := pathItem(doc, path)[method].(object); !listed {
				continue
			}
			if strings.EqualFold(method, route.Method) && samePath(path, route.Path) {
				return loadOperation(excerpt(doc, path, method), path, route.Method)
			}
			known = append(known, strings.ToUpper(method)+" "+plain(path))
		}
	}
	wanted := route.Method + " " + route.Path
	return operation{}, fmt.Errorf("the OpenAPI document has no route %s; the nearest are:\n  %s", wanted, strings.Join(nearest(wanted, known), "\n  "))
}

func loadOperation(part object, path, method string) (operation, error) {
	text, err := json.Marshal(part)
	if err != nil {
		return operation{}, unreadable(err)
	}
	// The default loader refuses references to other files and hosts.
	doc, err := openapi3.NewLoader().LoadFromData(text)
	if err != nil {
		return operation{}, unreadable(err)
	}
	item := doc.Paths.Value(path)
	if item == nil {
		return operation{}, fmt.Errorf("%s is not a path of the OpenAPI document", plain(path))
	}
	return operation{item.GetOperation(method), path, item.Parameters}, nil
}

func unreadable(err error) error {
	return fmt.Errorf("the OpenAPI document cannot be read: %s", plain(err.Error()))
}

// nearest ranks routes by the parts that they share with wanted, typos allowed.
func nearest(wanted string, known []string) []string {
	parts := func(route string) []string { return strings.Split(strings.Replace(route, " /", "/", 1), "/") }
	scores := map[string]int{}
	for _, route := range known {
		has := parts(route)
		scores[route] = -len(has)
		for _, part := range parts(wanted)[1:] {
			if suggest.Nearest(part, has[1:]) != "" {
				scores[route] += 4
			}
		}
		if has[0] == parts(wanted)[0] {
			scores[route]++
		}
	}
	slices.SortFunc(known, func(a, b string) int { return cmp.Or(scores[b]-scores[a], cmp.Compare(a, b)) })
	return known[:min(len(known), 3)]
}
