package registry

import (
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Read fetches a record before it is changed, if If is nil or holds.
type Read struct {
	Lookup
	If   *expression.Program
	Once bool
}

// Programs returns every expression of the read.
func (r Read) Programs() []*expression.Program { return append(r.Lookup.Programs(), given(r.If)...) }

func (r Read) uses(name string) bool {
	return slices.ContainsFunc(r.Programs(), func(p *expression.Program) bool { return p.Uses(name) })
}

// reads are made in order, so that each can use those before it.
func (ec *effectCompiler) reads(declared []service.Read) (reads []Read) {
	// All are named at first, so that one which is used too early gets a message of its own.
	for i, read := range declared {
		ec.item(i).checkName(read.Name, "a read")
		if ec.types[read.Name] == nil {
			ec.types[read.Name] = schema.Unknown()
		}
	}
	for i, read := range declared {
		reads = append(reads, ec.item(i).read(read))
	}
	for i := range reads {
		ec.item(i).checkOrder(reads, i)
	}
	return reads
}

func (ec *effectCompiler) read(declared service.Read) Read {
	read := Read{Lookup{Name: declared.Name, All: declared.All}, ec.at("if").expression(declared.If, schema.Bool), declared.Once}
	each := ec
	if read.ForEach = ec.at("for_each").expression(declared.ForEach, schema.Array); read.ForEach != nil {
		each = ec.with(expression.Types{"item": read.ForEach.Type.Item()})
	}
	read.Request = each.request(declared.Service, declared.Input, nil)
	switch contract := read.Request.Service; {
	case contract == nil:
	case contract.Mutating:
		ec.at("service").failf("%s changes the store, so it cannot be read", contract.Name)
	case declared.All && !contract.Paged():
		ec.at("all").failf("%s has no pages", contract.Name)
	default:
		ec.types[declared.Name] = read.Type()
	}
	return read
}

func (ec *effectCompiler) checkOrder(reads []Read, at int) {
	own := reads[at]
	for _, later := range reads[at:] {
		if !own.uses(later.Name) {
			continue
		}
		if back := chain(reads, later, own.Name, map[string]bool{}); back != nil {
			ec.at("name").failf("these reads need each other in a cycle: %s → %s", own.Name, strings.Join(back, " → "))
		} else {
			ec.at("name").failf("%s uses %s, which is read after it; move that one up", own.Name, later.Name)
		}
		return
	}
}

// chain returns the names through which one read needs another, both included, or nil.
func chain(reads []Read, from Read, to string, seen map[string]bool) []string {
	if from.Name == to {
		return []string{to}
	}
	seen[from.Name] = true
	for _, next := range reads {
		if seen[next.Name] || !from.uses(next.Name) {
			continue
		}
		if rest := chain(reads, next, to, seen); rest != nil {
			return append([]string{from.Name}, rest...)
		}
	}
	return nil
}
