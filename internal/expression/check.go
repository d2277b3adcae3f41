package expression

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

type checker struct {
	problems []Problem
	reads    []read
	effort   *Effort
}

// A context is what is known at one place in an expression.
type context struct {
	names Types
	// item is the type of # inside a predicate.
	item *schema.Type
	// facts hold types narrowed by an enclosing condition, by path.
	facts map[string]*schema.Type
}

func of(kinds schema.Kind) *schema.Type { return &schema.Type{Kinds: kinds} }

func listOf(item *schema.Type) *schema.Type { return &schema.Type{Kinds: schema.Array, Elem: item} }

func orNil(t *schema.Type) *schema.Type { return t.With(t.Kinds | schema.Null) }

func notNil(t *schema.Type) *schema.Type { return t.With(t.Kinds &^ schema.Null) }

func (c *checker) report(n ast.Node, warning bool, format string, args ...any) {
	c.effort.spend(problemCost)
	at := n.Location()
	c.problems = append(c.problems, Problem{Offset: at.From, Length: max(1, at.To-at.From), Warning: warning, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) absent(n ast.Node, format string, args ...any) {
	c.report(n, true, format, args...)
	c.problems[len(c.problems)-1].Absent = true
}

// fail returns the unknown type, so that one fault gives one finding.
func (c *checker) fail(n ast.Node, format string, args ...any) *schema.Type {
	c.report(n, false, format, args...)
	return schema.Unknown()
}

func (c *checker) check(node ast.Node, ctx context) *schema.Type {
	t := c.infer(node, ctx)
	path := pathOf(node)
	c.effort.spend(len(path) * strings.Count(path, ".") / 32)
	c.effort.weigh(t, 1)
	if narrowed := ctx.facts[path]; narrowed != nil {
		return narrowed
	}
	return t
}

// need checks a node whose value must be there and be of one of the kinds.
func (c *checker) need(node ast.Node, ctx context, kinds schema.Kind, user string) *schema.Type {
	t := c.check(node, ctx)
	switch {
	case !t.Known():
		return t
	case t.Kinds&kinds == 0:
		return c.fail(node, "%s needs %s, but %s is %s%s", user, kinds, describe(node), t.Kinds, moneyHint(t))
	case t.Optional():
		c.absent(node, "%s may be absent, and %s then fails; give it a fallback with ??, or test it with != nil", describe(node), user)
	}
	return notNil(t)
}

func moneyHint(t *schema.Type) string {
	if t.Fields["amount_minor"] != nil {
		return "; add .amount_minor"
	}
	return ""
}

func (c *checker) infer(node ast.Node, ctx context) *schema.Type {
	switch n := node.(type) {
	case *ast.NilNode:
		return of(schema.Null)
	case *ast.BoolNode:
		return of(schema.Bool)
	case *ast.IntegerNode:
		return of(schema.Int)
	case *ast.FloatNode:
		return of(schema.Number)
	case *ast.StringNode:
		return &schema.Type{Kinds: schema.String, Enum: []string{n.Value}}
	case *ast.IdentifierNode:
		return c.name(n, ctx, whole)
	case *ast.PointerNode:
		return pointer(n, ctx)
	case *ast.ChainNode:
		return orNil(c.check(n.Node, ctx))
	case *ast.MemberNode:
		return c.member(n, ctx)
	case *ast.SliceNode:
		return c.slice(n, ctx)
	case *ast.UnaryNode:
		return c.unary(n, ctx)
	case *ast.BinaryNode:
		return c.binary(n, ctx)
	case *ast.ConditionalNode:
		c.need(n.Cond, ctx, schema.Bool, "a condition")
		return schema.Union(c.check(n.Exp1, c.assume(n.Cond, true, ctx)), c.check(n.Exp2, c.assume(n.Cond, false, ctx)))
	case *ast.BuiltinNode:
		return c.call(n, n.Name, n.Arguments, ctx)
	case *ast.CallNode:
		return c.helperOrMethod(n, ctx)
	case *ast.VariableDeclaratorNode:
		value := c.check(n.Value, ctx)
		if ctx.names[n.Name] != nil {
			c.fail(n, "%q is already a name here; choose another", n.Name)
		}
		c.effort.spend(2 * len(ctx.names))
		ctx.names = maps.Clone(ctx.names)
		ctx.names[n.Name] = value
		return c.check(n.Expr, ctx)
	case *ast.ArrayNode:
		var item *schema.Type
		for _, element := range n.Nodes {
			item = schema.Union(item, c.check(element, ctx))
			c.effort.weigh(item, 1)
		}
		return listOf(item)
	case *ast.MapNode:
		return c.object(n, ctx)
	}
	return c.fail(node, "this form is not supported; write one expression, with \"let x = …;\" for parts")
}

func (c *checker) name(n *ast.IdentifierNode, ctx context, field string) *schema.Type {
	t := ctx.names[n.Value]
	if t != nil {
		c.reads = append(c.reads, read{n.Value, field})
		return t
	}
	c.effort.search(n.Value, len(ctx.names))
	known := slices.Sorted(maps.Keys(ctx.names))
	if n.Value == "null" {
		return c.fail(n, "unknown name \"null\"; write nil for no value, or null() to send an explicit null")
	}
	if ctx.item != nil && ctx.item.Fields[n.Value] != nil {
		return c.fail(n, "unknown name %q; did you mean \"#.%s\"?", n.Value, n.Value)
	}
	for _, name := range known {
		if ctx.names[name].Fields[n.Value] != nil {
			return c.fail(n, "unknown name %q; did you mean \"%s.%s\"?", n.Value, name, n.Value)
		}
	}
	if near := suggest.Nearest(n.Value, known); near != "" {
		return c.fail(n, "unknown name %q; did you mean %q?", n.Value, near)
	}
	return c.fail(n, "unknown name %q%s, or quote it as text: '\"%s\"'", n.Value, suggest.Hint(n.Value, known), n.Value)
}

func pointer(n *ast.PointerNode, ctx context) *schema.Type {
	switch {
	case n.Name == "index":
		return of(schema.Int)
	case n.Name == "" && ctx.item != nil:
		return ctx.item
	}
	return schema.Unknown()
}

func (c *checker) member(n *ast.MemberNode, ctx context) *schema.Type {
	key, named := n.Property.(*ast.StringNode)
	var base *schema.Type
	if id, ok := n.Node.(*ast.IdentifierNode); ok && named && ctx.facts[id.Value] == nil {
		base = c.name(id, ctx, key.Value)
	} else {
		base = c.check(n.Node, ctx)
	}
	if base.Optional() && !n.Optional {
		c.absent(n.Property, "%s may be absent, and reading from it then fails; write ?. here", describe(n.Node))
	}
	if named {
		return c.field(base, key, describe(n.Node))
	}
	c.check(n.Property, ctx)
	if base.Known() && base.Kinds&schema.Array != 0 {
		return base.Item()
	}
	return schema.Unknown()
}

func (c *checker) field(base *schema.Type, key *ast.StringNode, owner string) *schema.Type {
	if base.Name != "" {
		owner = base.Name
	}
	if base.Fields[key.Value] == nil {
		c.effort.search(key.Value, len(base.Fields))
	}
	switch {
	case !base.Known():
		return schema.Unknown()
	case base.Fields[key.Value] != nil:
		return base.Fields[key.Value]
	case base.Kinds&schema.Array != 0:
		return c.fail(key, "%s is a list and has no field %q; use map(list, #.field), first(list) or len(list)", owner, key.Value)
	case base.Kinds&schema.Object == 0:
		return c.fail(key, "%s is %s and has no field %q", owner, base.Kinds, key.Value)
	case base.Rest == nil:
		return c.fail(key, "%s has no field %q%s", owner, key.Value, suggest.HintKey(key.Value, base.Fields))
	}
	if near := suggest.Nearest(key.Value, slices.Collect(maps.Keys(base.Fields))); near != "" {
		c.report(key, true, "%s has no known field %q; did you mean %q?", owner, key.Value, near)
	}
	return orNil(base.Rest)
}

func (c *checker) slice(n *ast.SliceNode, ctx context) *schema.Type {
	for _, bound := range []ast.Node{n.From, n.To} {
		if bound != nil {
			c.need(bound, ctx, schema.Int, "a slice")
		}
	}
	var t *schema.Type
	if n.Optional {
		t = c.check(n.Node, ctx)
	} else {
		t = c.need(n.Node, ctx, schema.Array|schema.String, "a slice")
	}
	return &schema.Type{Kinds: t.Kinds, Elem: t.Elem}
}

func (c *checker) object(n *ast.MapNode, ctx context) *schema.Type {
	t := &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{}}
	for _, node := range n.Pairs {
		pair, ok := node.(*ast.PairNode)
		if !ok {
			continue
		}
		value := c.check(pair.Value, ctx)
		key, named := pair.Key.(*ast.StringNode)
		switch {
		case !named:
			c.need(pair.Key, ctx, schema.String, "a key")
			t.Rest = schema.Unknown()
		case t.Fields[key.Value] != nil:
			c.fail(key, "the field %q is given twice; remove one", key.Value)
		default:
			t.Fields[key.Value] = value
		}
	}
	return t
}

// pathOf spells a plain path such as "args.id" or "#.sku", and is "" for anything else.
func pathOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value
	case *ast.PointerNode:
		return "#" + n.Name
	case *ast.ChainNode:
		return pathOf(n.Node)
	case *ast.MemberNode:
		if key, ok := n.Property.(*ast.StringNode); ok {
			if base := pathOf(n.Node); base != "" {
				return base + "." + key.Value
			}
		}
	}
	return ""
}

func describe(node ast.Node) string {
	if path := pathOf(node); path != "" {
		return path
	}
	return "this value"
}
