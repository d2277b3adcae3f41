package expression

import (
	"slices"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
)

var runOptions = sync.OnceValue(func() []expr.Option {
	var options []expr.Option
	for name, h := range helpers {
		options = append(options, expr.Function(name, h))
	}
	for name, h := range lateHelpers {
		options = append(options, expr.Function(latePrefix+name, h))
	}
	for name, op := range operations {
		options = append(options, expr.Function(name, func(args ...any) (any, error) {
			m, _ := args[len(args)-1].(*meter)
			return op(m, args[:len(args)-1])
		}))
	}
	// Compiling only reads the table, so one serves all.
	shared := conf.CreateNew()
	for _, add := range options {
		add(shared)
	}
	return []expr.Option{expr.Optimize(false), expr.Patch(rewriter{}), func(c *conf.Config) { c.Functions = shared.Functions }}
})

// A rewriter puts the meter and exact arithmetic into a syntax tree.
type rewriter struct{}

// operate passes the meter last: a ?. that meets nil jumps out of the call, and
// would leave an earlier argument on the stack.
func operate(name string, args ...ast.Node) ast.Node {
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: name},
		Arguments: append(slices.Clip(args), &ast.IdentifierNode{Value: meterName}),
	}
}

func (rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = operate("$step", n.Node)
	case *ast.ArrayNode, *ast.SliceNode:
		ast.Patch(node, operate("$built", n))
	case *ast.MapNode:
		ast.Patch(node, operate("$object", n))
	case *ast.CallNode:
		if id, ok := n.Callee.(*ast.IdentifierNode); ok && lateHelpers[id.Value] != nil {
			n.Callee = &ast.IdentifierNode{Value: latePrefix + id.Value}
			// These go through all of their arguments, however little they return.
			for i, arg := range n.Arguments {
				n.Arguments[i] = operate("$built", arg)
			}
		}
		ast.Patch(node, operate("$built", n))
	case *ast.UnaryNode:
		if n.Operator == "-" {
			ast.Patch(node, operate("$negate", n.Node))
		}
	case *ast.BinaryNode:
		if n.Operator == "matches" {
			n.Right = precompiled(n.Right)
		}
		if operations["$"+n.Operator] != nil {
			ast.Patch(node, operate("$"+n.Operator, n.Left, n.Right))
		} else {
			ast.Patch(node, operate("$step", n))
		}
	case *ast.BuiltinNode:
		ast.Patch(node, rewriteBuiltin(n))
	}
}

func rewriteBuiltin(n *ast.BuiltinNode) ast.Node {
	switch n.Name {
	case "round", "floor", "ceil":
		n.Arguments[0] = operate("$decimal", n.Arguments[0])
		return operate("$whole", n)
	case "concat", "merge", "min", "max", "mean", "median":
		// One large value can be passed thousands of times.
		for i, arg := range n.Arguments {
			n.Arguments[i] = operate("$built", arg)
		}
	case "sortBy":
		// The keys are compared out of the meter's sight.
		if key, ok := n.Arguments[1].(*ast.PredicateNode); ok {
			key.Node = operate("$built", key.Node)
		}
	case "int":
		return operate("$int", operate("$decimal", n.Arguments[0]))
	case "join", "replace", "split", "trim", "abs", "keys", "values", "toPairs", "fromJSON", "duration":
		return operate("$"+n.Name, n.Arguments...)
	case "sum":
		if len(n.Arguments) == 1 {
			return operate("$sum", n.Arguments[0])
		}
		return operate("$sum", &ast.BuiltinNode{Name: "map", Arguments: n.Arguments})
	case "uniq":
		// expr's own compares every pair, out of the meter's sight.
		return operate("$uniq", n.Arguments...)
	}
	return operate("$built", n)
}
