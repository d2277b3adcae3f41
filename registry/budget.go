package registry

import (
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// MaxAmount bounds a budget and what one call takes from it, so that sums fit 64 bits.
const MaxAmount = 1_000_000_000_000_000

// A Budget caps a sum across all callers, and all tools that name it.
type Budget struct {
	Name   string
	Amount *expression.Program
	Max    int64
	// By splits the budget; nil keeps one counter.
	By *expression.Program
	// Per is the rolling period; 0 is for ever.
	Per time.Duration
	// Approvable holds a call that goes over, instead of refusing it.
	Approvable bool
}

var budgetKeys = keys{[]string{"name", "amount", "max"}, []string{"by", "per", "over"}}

func (l *loader) budget(node *toolfile.Node) {
	if !budgetKeys.check(node, "a budget") {
		return
	}
	b := Budget{
		Name: node.Get("name").Text("name"), Per: duration(node.Get("per"), "per"),
		Amount: l.typed(node.Get("amount"), "amount", schema.Int), By: l.typed(node.Get("by"), "by", schema.Int|schema.String),
	}
	if limit := node.Get("max"); limit != nil {
		n, whole := limit.Value().(int)
		if b.Max = int64(n); !whole || n < 0 || n > MaxAmount {
			limit.Errorf("max must be a whole number from 0 to 10^15, in the unit of amount; for money, 100.00 is written 10000")
		}
	}
	b.Approvable = choice(node.Get("over"), "over", "approve", "refuse") == "approve"
	switch {
	case b.Name == "":
	case !toolName.MatchString(b.Name):
		node.Get("name").Errorf("a budget's name is 1 to 64 of A-Z, a-z, 0-9, _ and -")
	case slices.ContainsFunc(l.tool.Budgets, func(other Budget) bool { return other.Name == b.Name }):
		node.Get("name").Errorf("this tool names the budget %q twice; remove one", b.Name)
	default:
		l.tool.Budgets, l.marks["budget "+b.Name] = append(l.tool.Budgets, b), node.Get("name").Span()
	}
}

// choice reads one of some words, or returns "".
func choice(node *toolfile.Node, what string, words ...string) string {
	word := node.Text(what)
	if word != "" && !slices.Contains(words, word) {
		node.Errorf("%s cannot be %q%s", what, word, suggest.Hint(word, words))
		return ""
	}
	return word
}

// typed compiles an expression that must give one of the kinds.
func (l *loader) typed(node *toolfile.Node, what string, kinds schema.Kind) *expression.Program {
	program := l.expression(node, what)
	if program == nil {
		return nil
	}
	if err := program.Type.Fits(&schema.Type{Kinds: kinds}); err != nil {
		node.Errorf("%s %v", what, err)
	} else if program.Type.Optional() {
		node.Warnf("%s may be absent, and the call is then refused; give it a fallback with ??", what)
	}
	return program
}

// checkSharedBudgets holds the tools that share a counter to one meaning of it.
func checkSharedBudgets(files []*loader) {
	type first struct {
		Budget
		file string
	}
	seen := map[string]first{}
	for _, l := range files {
		for _, b := range l.tool.Budgets {
			f, shared := seen[b.Name]
			switch {
			case l.findings.Errors() > 0:
			case !shared:
				seen[b.Name] = first{b, l.tool.File}
			case f.Max != b.Max || f.Per != b.Per || (f.By == nil) != (b.By == nil):
				l.later(l.marks["budget "+b.Name], toolfile.Error, "the budget %q has another max, per or by in %s; make them agree, or rename one", b.Name, f.file)
			}
		}
	}
}
