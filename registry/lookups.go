package registry

import (
	"cmp"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A Lookup reads a record for later expressions.
type Lookup struct {
	Name    string
	Request *Request
	// All follows a list's pages.
	All bool
	Repeat
}

// A Repeat says how often a lookup or a step is made: once, unless these are set.
type Repeat struct {
	// ForEach gives a list, whose entries the other expressions see as item.
	ForEach *expression.Program
	If      *expression.Program
}

// Programs returns every expression of the lookup.
func (l Lookup) Programs() []*expression.Program {
	return append(l.Request.programs(), l.programs()...)
}

func (r Repeat) programs() []*expression.Program { return given(r.ForEach, r.If) }

// Uses reports whether an expression of the lookup mentions name.
func (l Lookup) Uses(name string) bool {
	return slices.ContainsFunc(l.Programs(), func(p *expression.Program) bool { return p.Uses(name) })
}

// Type is that of the lookup's value.
func (l Lookup) Type() *schema.Type { return l.of(l.Request.Service.DataType) }

// of returns the type of what the repeats of a request with this reply come to.
func (r Repeat) of(reply *schema.Type) *schema.Type {
	switch {
	case r.ForEach != nil:
		return &schema.Type{Kinds: schema.Array, Elem: reply}
	case r.If != nil && reply.Known():
		return reply.With(reply.Kinds | schema.Null)
	}
	return reply
}

// Fingerprint changes whenever the repeats could be others.
func (r Repeat) Fingerprint() (text string) {
	for _, p := range []*expression.Program{r.ForEach, r.If} {
		if p != nil {
			text += p.Source
		}
		text += "\x00"
	}
	return text
}

// repeat reads for_each and if. Until leave is called, expressions see item.
func (l *loader) repeat(node *toolfile.Node) (r Repeat, leave func()) {
	leave = func() {}
	if each := node.Get("for_each"); each != nil {
		item := schema.Unknown()
		if r.ForEach = l.expression(each, "for_each"); r.ForEach != nil {
			if err := r.ForEach.Type.Fits(&schema.Type{Kinds: schema.Array}); err != nil {
				each.Errorf("for_each %v", err)
			} else if r.ForEach.Type.Optional() {
				each.Warnf("for_each may be absent, and the call is then refused; give it a fallback with ?? []")
			}
			item = r.ForEach.Type.Item()
		}
		l.types["item"] = item
		leave = func() { delete(l.types, "item") }
	}
	r.If = l.condition(node.Get("if"), "if")
	return r, leave
}

// lookups are checked in order, so that each can use those before it.
func (l *loader) lookups() {
	for _, e := range l.root.Get("lookups").Entries("lookups") {
		if !isFreeName(e.Name) {
			e.Key.Errorf("%q cannot name a lookup; choose a word that expressions do not use already, such as order", e.Name)
			continue
		}
		typ := schema.Unknown()
		if lookupForm.Check(e.Value, "a lookup") {
			typ = l.lookup(e.Name, e.Value)
		}
		l.types[e.Name] = typ
	}
}

func (l *loader) lookup(name string, node *toolfile.Node) *schema.Type {
	contract := l.lookupContract(node)
	all, _ := node.Get("all").Bool("all")
	repeat, leave := l.repeat(node)
	defer leave()
	l.tool.Lookups = append(l.tool.Lookups, Lookup{name, l.request(contract, node, false), all, repeat})
	if contract == nil || (node.Get("for_each") != nil && repeat.ForEach == nil) {
		return schema.Unknown()
	}
	l.useForLookup(contract, node.Get("service"))
	checkPaging(contract, node, all)
	return repeat.of(contract.DataType)
}

func checkPaging(contract *Contract, lookup *toolfile.Node, all bool) {
	page := cmp.Or(lookup.Get("input").Key("limit"), lookup.Get("input").Key("offset"))
	switch {
	case all && !contract.Paged():
		lookup.Key("all").Errorf("%s has no pages; remove all", contract.Name)
	case all && page != nil:
		page.Errorf("all: true reads every page by itself; remove limit and offset")
	case contract.Paged() && lookup.Get("all") == nil && page == nil:
		lookup.Get("service").Warnf("this reads only the first page of %s; add \"all: true\" for every row, or a limit under input", contract.Name)
	}
}

func (l *loader) useForLookup(contract *Contract, node *toolfile.Node) {
	if contract.Mutating {
		node.Errorf("%s changes the store, and a lookup may only read", contract.Name)
	}
	if contract.Uncatalogued && len(l.tool.Rights) == 0 {
		node.Errorf("a route binding needs at least one right; list under rights those that the store asks for on %s", contract.Name)
	}
	l.addRights(contract.Rights)
}
