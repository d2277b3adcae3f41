package registry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// MaxAmount bounds a limit and what one call takes from it, so that sums fit 64 bits.
const MaxAmount = 1_000_000_000_000_000

// A Budget is a limit of a tool file. It caps a sum across all callers, and all tools that name it.
type Budget struct {
	measure.Limit
	Amount *expression.Program
	// Split gives each of its values a counter of its own. It is nil for one counter.
	Split *expression.Program
}

func (l *loader) budget(node *toolfile.Node) {
	if !budgetForm.Check(node, "a budget") {
		return
	}
	name := node.Get("name").Text("name")
	b := Budget{
		Amount: l.typed(node.Get("amount"), "amount", schema.Int),
		Split:  l.typed(node.Get("by"), "by", schema.Int|schema.String),
	}
	b.Limit = measure.Limit{
		Measure: measure.OfBudget(name), Meaning: b.meaning(name),
		Per: duration(node.Get("per"), "per"), Approvable: approves(node, "over"),
	}
	if b.Split != nil {
		b.By = measure.ByRecord
	}
	if limit := node.Get("max"); limit != nil {
		n, whole := limit.Value().(int)
		if b.Max = int64(n); !whole || n < 0 || n > MaxAmount {
			limit.Errorf("max must be a whole number from 0 to 10^15, in the unit of amount; for money, 100.00 is written 10000")
		}
	}
	switch {
	case name == "":
	case !toolName.MatchString(name):
		node.Get("name").Errorf("a budget's name is 1 to 64 of A-Z, a-z, 0-9, _ and -")
	case slices.ContainsFunc(l.tool.Budgets, func(other Budget) bool { return other.Measure == b.Measure }):
		node.Get("name").Errorf("this tool names the budget %q twice; remove one", name)
	default:
		l.tool.Budgets = append(l.tool.Budgets, b)
		l.marks[string(b.Measure)] = node.Get("name").Span()
	}
}

var idOfRecord = regexp.MustCompile(`([A-Za-z]+)[._]id\s*$`)

// meaning goes by the names of fields: an amount that reads one in minor units
// is money, and a split by args.order_id is for each order.
func (b Budget) meaning(name string) measure.Meaning {
	m := measure.Meaning{Unit: measure.Count, Noun: "the budget " + name, Record: measure.AnyValue}
	if b.Amount != nil && strings.Contains(b.Amount.Source, "_minor") {
		m.Unit = measure.Money
	}
	if b.Split != nil {
		if match := idOfRecord.FindStringSubmatch(b.Split.Source); match != nil && match[1] != "args" {
			m.Record = match[1]
		}
	}
	return m
}

// approves reads a key that says "approve" or "refuse".
func approves(owner *toolfile.Node, key string) bool {
	return choice(owner.Get(key), key, "approve", "refuse") == "approve"
}

// Budgets returns those of the tools, each once.
func Budgets(tools []*Tool) (budgets []Budget) {
	for _, tool := range tools {
		for _, b := range tool.Budgets {
			if !slices.ContainsFunc(budgets, func(other Budget) bool { return other.Measure == b.Measure }) {
				budgets = append(budgets, b)
			}
		}
	}
	return budgets
}

// checkSharedBudgets holds the tools that share a counter to one meaning of it.
func checkSharedBudgets(files []*loader) {
	type first struct {
		Budget
		file string
	}
	seen := map[measure.Name]first{}
	for _, l := range files {
		for _, b := range l.tool.Budgets {
			f, shared := seen[b.Measure]
			switch {
			case l.file.Findings.Errors() > 0:
			case !shared:
				seen[b.Measure] = first{b, l.tool.File}
			case f.Max != b.Max || f.Per != b.Per || f.By != b.By:
				l.file.Report(l.marks[string(b.Measure)], toolfile.Error,
					"the budget %q has another max, per or by in %s; make them agree, or rename one", b.Measure.Budget(), f.file)
			}
		}
	}
}
