package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry/internal/toolfile"
)

// bind reads the service and mutating keys. It returns nil after a fault.
func (l *loader) bind() *Contract {
	flag := l.root.Get("mutating")
	mutating, stated := flag.Bool("mutating")
	l.tool.Mutating = mutating
	contract := l.contract(l.root.Get("service"), mutating)
	if contract != nil && contract.Mutating && stated && !mutating {
		flag.Errorf("%s changes the store, so write \"mutating: true\"", contract.Name)
	}
	return contract
}

func (l *loader) contract(node *toolfile.Node, mutating bool) *Contract {
	if node.IsMapping() {
		return l.route(node, mutating)
	}
	name := node.Text("service")
	compile := l.services()[name]
	switch {
	case name == "":
		return nil
	case compile == nil && strings.Contains(name, "/"):
		node.Errorf("unknown service %q; to bind a route, write service: {route: %q}", name, name)
		return nil
	case compile == nil:
		node.Errorf("unknown service %q%s (\"mcpctl services\" lists them)", name, suggest.Hint(name, l.serviceNames(node == l.root.Get("service"), mutating)))
		return nil
	}
	contract, err := compile()
	if err != nil {
		node.Errorf("the service %s cannot be used: %v", name, err)
	}
	return contract
}

func (l *loader) services() contracts {
	if l.from.builtin {
		return l.cat.forBuiltin
	}
	return l.cat.contracts
}

// serviceNames lists those worth suggesting. A lookup cannot use a writer.
func (l *loader) serviceNames(ofEitherKind, mutating bool) (names []string) {
	for _, s := range l.opts.AllServices() {
		if ofEitherKind || s.Mutating == mutating {
			names = append(names, s.Name)
		}
	}
	return sortedSet(names)
}

var routeKeys = keys{[]string{"route"}, []string{"query"}}

func (l *loader) route(node *toolfile.Node, mutating bool) *Contract {
	routeKeys.check(node, "service")
	pattern := node.Get("route").Text("route")
	var query []string
	for _, item := range node.Get("query").Items("query") {
		query = append(query, item.Text("a field's name"))
	}
	if pattern == "" {
		return nil
	}
	binding, err := l.cat.client.Bind(pattern, query, mutating)
	var contract *Contract
	if err == nil {
		contract, err = NewContract(binding.Service)
	}
	if err == nil {
		contract.Uncatalogued, contract.onStore, contract.query = true, true, query
		contract.Embedded = false
		err = l.adoptCatalogued(contract, binding, node.Get("route"))
	}
	if err != nil {
		node.Get("route").Errorf("%v", err)
		return nil
	}
	return contract
}

// adoptCatalogued holds a binding to what is known of its route. That is only
// a warning, since the file may be older than the service.
func (l *loader) adoptCatalogued(contract *Contract, binding store.Binding, node *toolfile.Node) error {
	for _, name := range binding.Overlaps {
		known, err := l.cat.store.find(name)
		if err != nil {
			return err
		}
		l.impliedRights = append(l.impliedRights, known.Rights...)
		if binding.AsService != nil {
			contract.Uncatalogued, contract.Everything = false, known.Everything
			contract.catalogued, contract.asCatalogued = known, binding.AsService
		}
	}
	switch {
	case binding.Danger != "":
		node.Warnf("no agent should have this route, because %s; leave it to a person", binding.Danger)
	case contract.catalogued != nil && contract.catalogued.Effect != nil && len(contract.catalogued.Effect.Refusals) > 0:
		node.Warnf("this is the route of the service %[1]s, which refuses requests that lose data or money; without a profile this binding does not, so write \"service: %[1]s\"", binding.Overlaps[0])
	case binding.AsService != nil:
		node.Warnf("this is the route of the service %[1]s, whose rights and effect apply; write \"service: %[1]s\" to have its fields checked too", binding.Overlaps[0])
	case len(binding.Overlaps) > 0:
		node.Warnf("this route could become that of %s, whose rights apply, and a write that does is refused; bind that service, or spell the route out",
			strings.Join(binding.Overlaps, ", "))
	}
	return nil
}

var rightName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)+$`)

func (l *loader) rights(contract *Contract) {
	node := l.root.Get("rights")
	before := len(l.file.Findings)
	items := node.Items("rights")
	if node == nil || len(l.file.Findings) > before {
		return
	}
	l.tool.Rights = l.rightList(items)
	if contract != nil {
		l.requireRights(contract)
	}
}

func (l *loader) requireRights(contract *Contract) {
	node := l.root.Get("rights")
	if !node.IsList() {
		return
	}
	if contract.Uncatalogued && len(node.Items("rights")) == 0 {
		node.Errorf("a route binding needs at least one right; list those that the store asks for on %s", contract.Name)
	}
	for _, right := range contract.Rights {
		if !slices.Contains(l.tool.Rights, right) {
			node.Errorf("%s needs the right %q; add it to rights", contract.Name, right)
		}
	}
}

// addRights gives the tool rights that its file need not list.
func (l *loader) addRights(rights []string) {
	for _, right := range rights {
		if !slices.Contains(l.tool.Rights, right) {
			l.tool.Rights = append(l.tool.Rights, right)
		}
	}
}

func (l *loader) warnIfUnknown(item *toolfile.Node, right string) {
	if slices.Contains(l.cat.rights, right) {
		return
	}
	hint := "; that is fine if a module declares it"
	if suggest.Nearest(right, l.cat.rights) != "" {
		hint = suggest.Hint(right, l.cat.rights)
	}
	item.Warnf("%q is not a known right%s", right, hint)
}

func (l *loader) rightList(items []*toolfile.Node) (rights []string) {
	for _, item := range items {
		switch right := item.Text("a right"); {
		case right == "":
		case !rightName.MatchString(right):
			item.Errorf("%q is not a right; rights read area.verb, in lower case, with commas between them", right)
		default:
			rights = append(rights, right)
			l.warnIfUnknown(item, right)
		}
	}
	return rights
}
