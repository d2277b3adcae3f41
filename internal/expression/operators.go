package expression

import (
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func (c *checker) unary(n *ast.UnaryNode, ctx context) *schema.Type {
	if n.Operator == "!" || n.Operator == "not" {
		c.need(n.Node, ctx, schema.Bool, n.Operator)
		return of(schema.Bool)
	}
	return c.need(n.Node, ctx, schema.Number, n.Operator)
}

func (c *checker) binary(n *ast.BinaryNode, ctx context) *schema.Type {
	both := func(kinds schema.Kind) (left, right *schema.Type) {
		return c.need(n.Left, ctx, kinds, n.Operator), c.need(n.Right, ctx, kinds, n.Operator)
	}
	switch n.Operator {
	case "??":
		return schema.Union(notNil(c.check(n.Left, ctx)), c.check(n.Right, ctx))
	case "&&", "and", "||", "or":
		c.need(n.Left, ctx, schema.Bool, n.Operator)
		c.need(n.Right, c.assume(n.Left, isAnd(n), ctx), schema.Bool, n.Operator)
	case "==", "!=":
		left, right := c.check(n.Left, ctx), c.check(n.Right, ctx)
		c.sameKind(n, left, right)
		c.possible(n.Left, left, n.Right)
		c.possible(n.Right, right, n.Left)
	case "in":
		c.membership(n, ctx)
	case "<", "<=", ">", ">=":
		left, right := both(schema.Number | schema.String)
		c.sameKind(n, left, right)
	case "contains", "startsWith", "endsWith":
		both(schema.String)
	case "matches":
		both(schema.String)
		c.pattern(n.Right)
	case "+":
		left, right := both(schema.Number | schema.String)
		c.sameKind(n, left, right)
		return of(left.Kinds | right.Kinds)
	case "-", "*":
		left, right := both(schema.Number)
		return of(left.Kinds | right.Kinds)
	case "%":
		both(schema.Int)
		return of(schema.Int)
	case "..":
		both(schema.Int)
		return listOf(of(schema.Int))
	default:
		both(schema.Number)
		return of(schema.Number)
	}
	return of(schema.Bool)
}

func isAnd(n *ast.BinaryNode) bool { return n.Operator == "&&" || n.Operator == "and" }

// sameKind catches a comparison that can only ever come out one way.
func (c *checker) sameKind(n *ast.BinaryNode, left, right *schema.Type) {
	a, b := left.Kinds&^schema.Null, right.Kinds&^schema.Null
	if a != 0 && b != 0 && a&b == 0 {
		c.fail(n, "%s has %s on one side and %s on the other%s", n.Operator, a, b, moneyHint(left)+moneyHint(right))
	}
}

// possible catches a misspelt state, which would make a guard pass for ever.
// A value far from all known ones only warns: stores may add states.
func (c *checker) possible(subject ast.Node, t *schema.Type, other ast.Node) {
	literal, ok := other.(*ast.StringNode)
	if !ok || t.Enum == nil || pathOf(subject) == "" || slices.Contains(t.Enum, literal.Value) {
		return
	}
	c.effort.search(literal.Value, len(t.Enum))
	far := suggest.Nearest(literal.Value, t.Enum) == ""
	c.report(literal, far, "%s is never %q%s", describe(subject), literal.Value, suggest.Hint(literal.Value, t.Enum))
}

func (c *checker) membership(n *ast.BinaryNode, ctx context) {
	needle := c.check(n.Left, ctx)
	haystack := c.need(n.Right, ctx, schema.Array|schema.Object, "in")
	if haystack.Kinds == schema.Array {
		c.sameKind(n, needle, haystack.Item())
	}
	if key, ok := n.Left.(*ast.StringNode); ok && haystack.Kinds == schema.Object {
		c.field(haystack, key, describe(n.Right))
	}
	if list, ok := n.Right.(*ast.ArrayNode); ok {
		for _, item := range list.Nodes {
			c.possible(n.Left, needle, item)
		}
	}
}

// assume returns ctx with what follows from cond being true, or false.
func (c *checker) assume(cond ast.Node, holds bool, ctx context) context {
	c.effort.spend(1)
	switch n := cond.(type) {
	case *ast.UnaryNode:
		return c.assume(n.Node, !holds, ctx)
	case *ast.BinaryNode:
		switch n.Operator {
		case "&&", "and", "||", "or":
			if isAnd(n) == holds {
				return c.assume(n.Right, holds, c.assume(n.Left, holds, ctx))
			}
		case "==", "!=":
			equal := holds == (n.Operator == "==")
			return c.narrow(n.Right, n.Left, equal, c.narrow(n.Left, n.Right, equal, ctx))
		}
	}
	return ctx
}

// narrow records what comparing subject with a literal tells of it.
func (c *checker) narrow(subject, literal ast.Node, equal bool, ctx context) context {
	if pathOf(subject) == "" {
		return ctx
	}
	quiet := checker{effort: c.effort}
	t := *quiet.check(subject, ctx)
	text, isText := literal.(*ast.StringNode)
	_, isNil := literal.(*ast.NilNode)
	switch {
	case isText && !equal && t.Enum != nil:
		t.Enum = slices.DeleteFunc(slices.Clone(t.Enum), func(v string) bool { return v == text.Value })
		return c.knowing(ctx, subject, &t)
	case isText && equal, isNil && !equal:
		// A value that is there has all its parents.
		for subject != nil {
			ctx = c.knowing(ctx, subject, notNil(quiet.check(subject, ctx)))
			subject = parentOf(subject)
		}
	}
	return ctx
}

func parentOf(node ast.Node) ast.Node {
	switch n := node.(type) {
	case *ast.ChainNode:
		return parentOf(n.Node)
	case *ast.MemberNode:
		if _, root := n.Node.(*ast.IdentifierNode); !root || n.Optional {
			return n.Node
		}
	}
	return nil
}

func (c *checker) knowing(ctx context, subject ast.Node, t *schema.Type) context {
	c.effort.spend(len(ctx.facts))
	facts := map[string]*schema.Type{}
	maps.Copy(facts, ctx.facts)
	facts[pathOf(subject)] = t
	ctx.facts = facts
	return ctx
}

// over returns the context of a predicate whose # has the given type.
func (ctx context) over(item *schema.Type) context {
	ctx.item, ctx.facts = item, maps.Clone(ctx.facts)
	maps.DeleteFunc(ctx.facts, func(path string, _ *schema.Type) bool { return strings.HasPrefix(path, "#") })
	return ctx
}
