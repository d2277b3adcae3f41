package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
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
	compile := l.cat.contracts[name]
	switch {
	case name == "" || l.cat.broken[name]:
		return nil
	case compile == nil && strings.Contains(name, "/"):
		node.Errorf("unknown service %q; to bind a route, write service: {route: %q}", name, name)
		return nil
	case compile == nil:
		node.Errorf("unknown service %q%s (\"mcpctl services\" lists them)", name, suggest.Hint(name, l.serviceNames(node == l.root.Get("service"), mutating)))
		return nil
	}
	contract, err := compile()
	if err == nil && contract.OnStore() && l.cat.hasOwn {
		// Its effect may read through a service that has been replaced.
		_, err = contract.CompiledEffect()
	}
	if err != nil {
		node.Errorf("the service %s cannot be used: %v", name, err)
	}
	return contract
}

// serviceNames lists those worth suggesting. A lookup cannot use a writer.
func (l *loader) serviceNames(ofEitherKind, mutating bool) (names []string) {
	for _, s := range l.cat.all() {
		if ofEitherKind || s.Mutating == mutating {
			names = append(names, s.Name)
		}
	}
	return sortedSet(names)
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
		if isRight(item) {
			right := item.Text("a right")
			rights = append(rights, right)
			l.warnIfUnknown(item, right)
		}
	}
	return rights
}

func isRight(item *toolfile.Node) bool {
	right := item.Text("a right")
	if right != "" && !rightName.MatchString(right) {
		item.Errorf("%q is not a right; rights read area.verb, in lower case, with commas between them", right)
	}
	return rightName.MatchString(right)
}
