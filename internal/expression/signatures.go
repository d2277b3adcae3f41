package expression

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A signature says what a function's first argument must be (0 for anything)
// and what it returns, given the types of its arguments.
type signature struct {
	first  schema.Kind
	result func(args []*schema.Type) *schema.Type
}

func gives(t *schema.Type) func([]*schema.Type) *schema.Type {
	return func([]*schema.Type) *schema.Type { return t }
}

// signatures lists every function allowed. Tool files may rely on each for
// ever, so expr's others stay out.
var signatures = func() map[string]signature {
	all := map[string]signature{}
	add := func(first schema.Kind, result func([]*schema.Type) *schema.Type, names ...string) {
		for _, name := range names {
			all[name] = signature{first, result}
		}
	}
	text, integer, boolean := of(schema.String), of(schema.Int), of(schema.Bool)
	same := func(args []*schema.Type) *schema.Type { return args[0] }

	add(schema.Array, gives(boolean), "all", "any", "none", "one")
	add(schema.Array, gives(integer), "count")
	add(schema.Array, gives(orNil(integer)), "findIndex", "findLastIndex")
	add(schema.Array, same, "filter", "sortBy", "sort", "reverse", "take", "uniq")
	add(schema.Array, func(args []*schema.Type) *schema.Type { return orNil(args[0].Item()) }, "first", "last", "find", "findLast")
	add(schema.Array, func(args []*schema.Type) *schema.Type { return listOf(args[len(args)-1]) }, "map")
	add(schema.Array, func(args []*schema.Type) *schema.Type { return leaf(args[len(args)-1]) }, "sum")
	add(schema.Array, func(args []*schema.Type) *schema.Type { return listOf(leaf(args[0])) }, "flatten")
	add(schema.Array, func(args []*schema.Type) *schema.Type { return &schema.Type{Kinds: schema.Object, Rest: args[0]} }, "groupBy")
	add(schema.Array, unionOf, "concat")
	add(schema.Array, gives(text), "join")
	add(schema.Array, gives(schema.Unknown()), "reduce", "fromPairs")
	add(schema.Array|schema.Number, func(args []*schema.Type) *schema.Type { return notNil(leaf(unionOf(args))) }, "min", "max")
	add(schema.Array|schema.Number, gives(of(schema.Number)), "mean", "median")
	add(schema.Array|schema.String|schema.Object, gives(integer), "len")
	add(schema.Number, same, "abs")
	add(schema.Number, gives(integer), "round", "floor", "ceil", "addPercent", "share")
	add(schema.Array, func(args []*schema.Type) *schema.Type {
		return listOf(&schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{"name": text, "rows": args[0]}})
	}, "match")
	add(schema.Number|schema.String, gives(integer), "int")
	add(schema.Number|schema.String, gives(of(schema.Number)), "float")
	add(schema.String, gives(text), "trim", "trimPrefix", "trimSuffix", "upper", "lower", "replace", "fold")
	add(schema.String, gives(listOf(text)), "split")
	add(schema.String, gives(integer), "indexOf", "lastIndexOf")
	add(schema.String, gives(boolean), "hasPrefix", "hasSuffix")
	add(schema.String, gives(schema.Unknown()), "date", "duration", "timezone", "fromJSON")
	add(schema.Object, gives(listOf(text)), "keys")
	add(schema.Object, valuesOf, "values")
	add(schema.Object, gives(listOf(nil)), "toPairs")
	add(schema.Object, merged, "merge")
	add(0, gives(text), "string", "toJSON", "type")
	add(0, gives(schema.Unknown()), "now", "null")
	add(schema.Object, gives(orNil(integer)), "nextOffset")
	add(0, func(args []*schema.Type) *schema.Type { return of(schema.String | args[0].Kinds&schema.Null) }, "maskEmail", "maskPhone", "money", "untrusted")
	add(0, same, "pick", "omit")
	return all
}()

// IsFunction reports whether name is taken by a function.
func IsFunction(name string) bool {
	return signatures[name].result != nil && lateHelpers[name] == nil
}

// functions lists the functions that expressions may call.
func functions() []string { return slices.Sorted(maps.Keys(signatures)) }

func unionOf(args []*schema.Type) (u *schema.Type) {
	for _, t := range args {
		u = schema.Union(u, t)
	}
	return u
}

// leaf returns the type at the bottom of nested lists.
func leaf(t *schema.Type) *schema.Type {
	for t.Known() && t.Kinds&schema.Array != 0 {
		t = t.Item()
	}
	return t
}

func valuesOf(args []*schema.Type) *schema.Type {
	return listOf(unionOf(append(slices.Collect(maps.Values(args[0].Fields)), args[0].Rest)))
}

func merged(args []*schema.Type) *schema.Type {
	out := &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{}}
	for _, t := range args {
		if !t.Known() {
			out.Rest = t
		}
		out.Rest = schema.Union(out.Rest, t.Rest)
		for name, field := range t.Fields {
			if earlier := out.Fields[name]; earlier != nil && field.Optional() {
				field = schema.Union(earlier, notNil(field))
			}
			out.Fields[name] = field
		}
	}
	return out
}

func (c *checker) helperOrMethod(n *ast.CallNode, ctx context) *schema.Type {
	if id, ok := n.Callee.(*ast.IdentifierNode); ok {
		return c.call(id, id.Value, n.Arguments, ctx)
	}
	// Only times have methods, and their type is not tracked.
	c.check(n.Callee, ctx)
	for _, arg := range n.Arguments {
		c.check(arg, ctx)
	}
	return schema.Unknown()
}

func (c *checker) call(n ast.Node, name string, nodes []ast.Node, ctx context) *schema.Type {
	sig, known := signatures[name]
	if !known {
		return c.fail(n, "unknown function %q%s", name, suggest.Hint(name, functions()))
	}
	if least, most := arity(name); len(nodes) < least || len(nodes) > most {
		return c.fail(n, "%s takes %s, not %d", name, countArguments(least, most), len(nodes))
	}
	args := make([]*schema.Type, len(nodes))
	for i, node := range nodes {
		predicate, isPredicate := node.(*ast.PredicateNode)
		switch {
		case isPredicate && i > 0:
			c.effort.spend(len(ctx.facts))
			args[i] = c.predicate(name, predicate.Node, ctx.over(args[0].Item()))
		case sig.first != 0 && (i == 0 || slices.Contains([]string{"min", "max", "concat", "merge"}, name)):
			args[i] = c.need(node, ctx, sig.first, name)
		default:
			args[i] = c.check(node, ctx)
		}
	}
	// Each union walks all that the earlier ones have gathered.
	for _, t := range args {
		c.effort.weigh(t, len(args))
	}
	switch name {
	case "values":
		c.effort.weigh(args[0], len(args[0].Fields))
	case "pick", "omit":
		return c.selection(name, nodes, args[0])
	case "date", "duration", "timezone":
		c.timeLiteral(name, nodes)
	case "match":
		if field, isLiteral := nodes[1].(*ast.StringNode); isLiteral {
			c.field(args[0].Item(), field, describe(nodes[0]))
		}
	case "addPercent", "share":
		if way, isLiteral := nodes[len(nodes)-1].(*ast.StringNode); isLiteral && !slices.Contains(roundings, way.Value) {
			return c.fail(way, "there is no rounding %q%s", way.Value, suggest.Hint(way.Value, roundings))
		}
	case "merge":
		c.nearOverrides(nodes, args[0])
	case "money":
		if amount := args[0]; len(args) == 1 && amount.Known() && amount.Fields["amount_minor"] == nil {
			return c.fail(nodes[0], "money needs an amount such as data.total, or minor units and a currency, as in money(1999, data.currency)")
		}
	case "maskEmail", "maskPhone", "untrusted":
		if err := args[0].Fits(of(schema.String)); err != nil {
			return c.fail(nodes[0], "%s %v", name, err)
		}
	}
	return sig.result(args)
}

// arity returns how many arguments a function takes. The rewriter hides calls
// from expr's own check, and the parser counts those that take a predicate.
func arity(name string) (least, most int) {
	switch name {
	case "null":
		return 0, 0
	case "now":
		return 0, 1
	case "pick", "omit":
		return 2, 200
	case "join", "trim", "sort", "money":
		return 1, 2
	case "take", "trimPrefix", "trimSuffix", "indexOf", "lastIndexOf", "hasPrefix", "hasSuffix":
		return 2, 2
	case "split", "addPercent":
		return 2, 3
	case "match":
		return 3, 3
	case "replace", "share":
		return 3, 4
	case "date":
		return 1, 3
	case "min", "max", "mean", "median", "concat", "merge":
		return 1, math.MaxInt
	}
	if i, ok := builtin.Index[name]; ok && builtin.Builtins[i].Predicate {
		return 1, 3
	}
	return 1, 1
}

func countArguments(least, most int) string {
	switch {
	case most == math.MaxInt:
		return "at least 1 argument"
	case most == least+1:
		return fmt.Sprintf("%d or %d arguments", least, most)
	case least != most:
		return fmt.Sprintf("%d to %d arguments", least, most)
	case least == 1:
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", least)
}

func (c *checker) predicate(function string, body ast.Node, ctx context) *schema.Type {
	switch function {
	case "map", "reduce", "groupBy":
		return c.check(body, ctx)
	case "sum":
		return c.need(body, ctx, schema.Number, function)
	case "sortBy":
		return c.need(body, ctx, schema.Number|schema.String, function)
	}
	return c.need(body, ctx, schema.Bool, function)
}
