package registry

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
)

// Batches reports whether the tool makes many calls of another into one plan.
func (t *Tool) Batches() bool { return t.Request.Service.isSelf(self.Batch) }

// CanBeBatched reports whether a batch may name the tool. A batch is stored, which sensitive arguments must not be.
func (t *Tool) CanBeBatched() bool { return len(t.Steps) > 0 && len(t.Sensitive) == 0 }

// RunsAnySQL reports whether the tool gives its caller all that a batch's select does.
func (t *Tool) RunsAnySQL() bool {
	return t.Request.Service.isSelf(self.Query) && t.Request.byName && !t.Guarded() && t.Result == nil
}

// JudgesLookups reports whether the tool's policy reads a record, which an earlier row of a batch may change.
func (t *Tool) JudgesLookups() bool {
	return slices.ContainsFunc(t.programs(), func(p *expression.Program) bool {
		return slices.ContainsFunc(t.Lookups, func(l Lookup) bool { return p.Uses(l.Name) })
	})
}

// batch completes a tool whose service is self.batch.
func (l *loader) batch() {
	for _, e := range l.root.Get("input").Entries("input") {
		if e.Value.Text(e.Name) != "args."+e.Name {
			e.Value.Errorf("%s takes its arguments as the agent sends them, so write args.%s", self.Batch, e.Name)
		}
	}
	for _, key := range []string{"lookups", "find", "sensitive"} {
		if node := l.root.Key(key); node != nil {
			node.Errorf("%s takes tool, rows and select as the agent sends them, so remove %s", self.Batch, key)
		}
	}
	l.tool.Composite = true
}
