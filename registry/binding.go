package registry

import "github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"

// route makes a service of a file's own route. Nothing is known of its rights or its effect.
func (l *loader) route(node *toolfile.Node, mutating bool) *Contract {
	routeForm.Check(node, "service")
	pattern := node.Get("route").Text("route")
	var query []string
	for _, item := range node.Get("query").Items("query") {
		query = append(query, item.Text("a field's name"))
	}
	if pattern == "" {
		return nil
	}
	bound, danger, err := l.cat.declared.Bind(l.cat.client, pattern, query, mutating)
	var contract *Contract
	if err == nil {
		contract, err = NewContract(bound.Service)
	}
	if err != nil {
		node.Get("route").Errorf("%v", err)
		return nil
	}
	if danger != "" {
		node.Get("route").Warnf("no agent should have this route, because %s; leave it to a person", danger)
	}
	contract.Uncatalogued, contract.Embedded = true, false
	contract.Route, contract.Routes = bound.Endpoint, bound.Routes()
	return contract
}
