package doctor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// bindings holds the names of the tools on each route, "METHOD /path".
type bindings map[string][]string

// tools finds the store's routes behind the tools that would be served.
func (d doctor) tools(set *registry.Set, findings registry.Findings) (Check, bindings) {
	const name = "tools"
	if err := findings.Err(); err != nil {
		return failed(name, err.Error(), "correct the tool files; the validate command lists every finding"), nil
	}
	bound, served := bindings{}, 0
	for _, tool := range d.offered(set) {
		if (tool.Mutating && d.ReadOnly) || d.shop.Lacks(tool) != "" {
			continue
		}
		served++
		// Without the settings, a module's route may be absent with good reason.
		if tool.Modules() != nil && d.shop.Currency == "" {
			continue
		}
		for _, route := range routesOf(tool) {
			if !slices.Contains(bound[route], tool.Name) {
				bound[route] = append(bound[route], tool.Name)
			}
		}
	}
	return passed(name, "%d would be served", served), bound
}

// routesOf also has those that find a record by its name, or read it before a write.
func routesOf(tool *registry.Tool) (routes []string) {
	for _, s := range tool.Services() {
		for _, e := range s.Routes {
			routes = append(routes, e.Method+" "+e.Path)
		}
	}
	return routes
}

func (d doctor) routes(ctx context.Context, bound bindings) Report {
	const name = "routes"
	if len(bound) == 0 {
		return Report{skipped(name, "no loaded tool binds a route of the store")}
	}
	doc, err := d.fetchDoc(ctx)
	if err != nil {
		return Report{failed(name, err.Error(), "let /doc, the store's OpenAPI document, through any proxy; it needs no credential")}
	}
	var missing Report
	for _, route := range slices.Sorted(maps.Keys(bound)) {
		if !doc.lists(route) {
			missing = append(missing, failed(name,
				fmt.Sprintf("%s is not in the store's /doc", route),
				"correct the route, install its module or upgrade the store; or pass --disable "+strings.Join(bound[route], ",")))
		}
	}
	if missing != nil {
		return missing
	}
	return Report{passed(name, "every bound route (%d) is in the store's /doc", len(bound))}
}

// offered returns the tools of a caller who has no profile of their own.
func (d doctor) offered(set *registry.Set) []*registry.Tool {
	if profile, _ := set.Profile(d.serverProfile()); profile != nil {
		return set.For(profile).Served()
	}
	return set.Served()
}
