package store

import (
	"cmp"
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Bind returns a service for a tool file's own route. Nothing is known of its
// fields but the placeholders. danger says why no agent should have it, or is "".
func (c *Catalogue) Bind(client *Client, pattern string, query []string, mutating bool) (bound Entry, danger string, err error) {
	e, err := ParseRoute(pattern)
	if err != nil {
		return bound, "", err
	}
	if known := cmp.Or(c.overlapping(e), Builtin().overlapping(e)); e.writes && known != nil {
		return bound, "", fmt.Errorf("this route is, or could become, that of the service %[1]s, "+
			"and a binding would go round its refusals and limits; write \"service: %[1]s\"", known.Name)
	}
	s := service.Service{Name: e.Method + " " + e.Path, Mutating: e.writes, Destructive: e.writes, Idempotent: !e.writes && !mutating}
	e.query, e.writes = query, e.writes || mutating
	s.Call = client.caller(e)
	s.Input, err = e.openInput()
	return Entry{Service: s, Endpoint: e}, e.danger(), err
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
