package expression

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// The helpers that keep data from an agent. Each passes nil through.

func masking(conceal func(string) string) func(...any) (any, error) {
	return func(args ...any) (any, error) {
		text, ok := args[0].(string)
		if !ok && args[0] != nil {
			return nil, errors.New("only text can be masked or marked")
		} else if text == "" {
			return args[0], nil
		}
		return conceal(text), nil
	}
}

// selecting makes pick (keep) and omit, of an object or of each in a list.
func selecting(keep bool) func(...any) (any, error) {
	var apply func(v any, names []any) (any, error)
	apply = func(v any, names []any) (out any, err error) {
		switch v := v.(type) {
		case nil:
			return nil, nil
		case map[string]any:
			kept := maps.Clone(v)
			maps.DeleteFunc(kept, func(name string, _ any) bool { return slices.Contains(names, any(name)) != keep })
			return kept, nil
		case []any:
			list := make([]any, len(v))
			for i := 0; i < len(v) && err == nil; i++ {
				list[i], err = apply(v[i], names)
			}
			return list, err
		}
		return nil, errors.New("pick and omit need an object or a list of objects")
	}
	return func(args ...any) (any, error) { return apply(args[0], args[1:]) }
}

// selection checks the field names of pick or omit: a misspelt one in omit
// would show an agent what it was meant to hide.
func (c *checker) selection(function string, nodes []ast.Node, subject *schema.Type) *schema.Type {
	if subject.Known() && subject.Kinds&schema.Array != 0 {
		list := *subject
		list.Elem = c.selection(function, nodes, subject.Item())
		return &list
	}
	var names []string
	for _, node := range nodes[1:] {
		name, ok := node.(*ast.StringNode)
		if !ok {
			return c.fail(node, "%s takes field names in quotes, as in %s(data, \"id\", \"status\")", function, function)
		}
		c.field(subject, name, describe(nodes[0]))
		names = append(names, name.Value)
	}
	if !subject.Known() {
		return subject
	}
	out := &schema.Type{Kinds: subject.Kinds, Fields: maps.Clone(subject.Fields), Rest: subject.Rest}
	maps.DeleteFunc(out.Fields, func(name string, _ *schema.Type) bool { return slices.Contains(names, name) != (function == "pick") })
	return out
}

// nearOverrides warns where merge adds a field beside the one that it was
// meant to replace, which would leave a masked value next to the real one.
func (c *checker) nearOverrides(nodes []ast.Node, base *schema.Type) {
	known := slices.Collect(maps.Keys(base.Fields))
	for _, node := range nodes[1:] {
		literal, ok := node.(*ast.MapNode)
		if !ok {
			continue
		}
		for _, entry := range literal.Pairs {
			pair, _ := entry.(*ast.PairNode)
			key, named := pair.Key.(*ast.StringNode)
			if !named || base.Fields[key.Value] != nil {
				continue
			}
			c.effort.search(key.Value, len(known))
			// total_minor beside total is a new field, not a slip.
			if near := suggest.Nearest(key.Value, known); len(near) > 2 && !strings.Contains(key.Value, near+"_") && !strings.Contains(key.Value, "_"+near) {
				c.report(key, true, "this adds %q and keeps %q; did you mean to replace it?", key.Value, near)
			}
		}
	}
}
