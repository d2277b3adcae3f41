package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Binding is a tool file's own route. A later release may catalogue that
// route, and the file must then keep working without going round the service.
type Binding struct {
	service.Service
	// Overlaps names the catalogued services that the route is, or could become.
	Overlaps []string
	// AsService is set if the route is exactly that of Overlaps[0]. It rewrites
	// an input as that service's, without the fields that the store would not read.
	AsService func(input map[string]any) map[string]any
	// Danger says why no agent should have the route, or is "".
	Danger string
}

// Bind returns a service for a route. Nothing is known of its fields but the placeholders.
func (c *Client) Bind(pattern string, query []string, mutating bool) (Binding, error) {
	e, err := ParseRoute(pattern)
	if err != nil {
		return Binding{}, err
	}
	b := Binding{Service: service.Service{Name: e.Method + " " + e.Path, Mutating: e.writes, Destructive: e.writes, Idempotent: !e.writes && !mutating}}
	b.Danger, e.query = e.danger(), query
	e.writes = e.writes || mutating
	if b.Input, err = e.openInput(); err != nil {
		return Binding{}, err
	}
	b.Call = c.caller(e)

	known := e.overlapping()
	for _, entry := range known {
		b.Overlaps = append(b.Overlaps, entry.Name)
	}
	switch {
	case len(known) == 1 && e.isExactly(known[0].Endpoint):
		b.AsService = func(input map[string]any) map[string]any { return e.inputOf(known[0].Endpoint, input) }
	case len(known) > 0 && b.Mutating:
		b.Call = c.avoidingCatalogue(e)
	}
	return b, nil
}

func (e Endpoint) openInput() ([]byte, error) {
	properties, required := map[string]any{}, []string{}
	for _, name := range e.placeholders() {
		if properties[name] != nil {
			return nil, fmt.Errorf("the placeholder {%s} stands twice; give each its own name", name)
		}
		properties[name] = map[string]any{"type": []string{"string", "integer"}}
		required = append(required, name)
	}
	return jsonvalue.Encode(map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": true})
}

// isExactly reports whether e, which overlaps known, can become no other route.
func (e Endpoint) isExactly(known Endpoint) bool {
	return slices.EqualFunc(strings.Split(e.Path, "/"), strings.Split(known.Path, "/"), func(segment, part string) bool {
		return placeholder.MatchString(part) || !placeholder.MatchString(segment)
	})
}

func (e Endpoint) inputOf(known Endpoint, input map[string]any) map[string]any {
	rewritten := map[string]any{}
	maps.Copy(rewritten, input)
	for _, name := range e.placeholders() {
		delete(rewritten, name)
	}
	if e.hasBody() {
		for _, name := range e.query {
			delete(rewritten, name)
		}
	}
	segments := strings.Split(e.Path, "/")
	for i, part := range strings.Split(known.Path, "/") {
		if !placeholder.MatchString(part) {
			continue
		}
		text := segments[i]
		if placeholder.MatchString(text) {
			text, _ = scalar(input[strings.Trim(text, "{}")])
		}
		// The store reads "06" and 6 as one record.
		var value any = text
		if id, err := strconv.Atoi(text); err == nil {
			value = id
		}
		rewritten[strings.Trim(part, "{}")] = value
	}
	return rewritten
}

// avoidingCatalogue refuses the values that would turn a write into a
// catalogued one, which would then escape its lock and its limits.
func (c *Client) avoidingCatalogue(e Endpoint) func(context.Context, map[string]any) (service.Reply, error) {
	return func(ctx context.Context, input map[string]any) (service.Reply, error) {
		// Call reports an input that cannot be sent.
		request, _ := e.Request(input)
		path, _, _ := strings.Cut(request.Target, "?")
		for _, entry := range Catalogue() {
			if entry.Matches(request.Method, strings.ToLower(path)) {
				return service.Reply{}, &service.Error{Code: "invalid_request", Message: fmt.Sprintf(
					"these values make the route %s %s, which only a tool on the service %s may call", entry.Method, entry.Path, entry.Name)}
			}
		}
		return c.Call(ctx, e, input)
	}
}
