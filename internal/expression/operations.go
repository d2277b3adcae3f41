package expression

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm/runtime"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// An operation replaces or wraps a node at compile time. Its name starts with
// $, which the checker lets no source use.
type operation func(m *meter, args []any) (any, error)

var operations = map[string]operation{
	"$step":     func(m *meter, args []any) (any, error) { return args[0], m.step(1) },
	"$built":    func(m *meter, args []any) (any, error) { return built(m, args[0]) },
	"$object":   buildObject,
	"$whole":    toInteger,
	"$decimal":  withoutNoise,
	"$+":        arithmetic((*big.Int).Add, inDecimals((*big.Rat).Add, runtime.Add)),
	"$-":        arithmetic((*big.Int).Sub, inDecimals((*big.Rat).Sub, runtime.Subtract)),
	"$*":        arithmetic((*big.Int).Mul, runtime.Multiply),
	"$negate":   signed(runtime.Negate),
	"$abs":      signed(builtin.Abs),
	"$int":      truncate,
	"$keys":     entries(func(key, _ any) any { return key }),
	"$values":   entries(func(_, value any) any { return value }),
	"$toPairs":  entries(func(key, value any) any { return []any{key, value} }),
	"$fromJSON": fromJSON,
	"$duration": duration,
	"$sum":      sum,
	"$uniq":     uniq,
	"$join":     growing("join", joinedLength),
	"$replace":  growing("replace", replacedLength),
	"$split":    growing("split", splitLength),
	"$trim":     growing("trim", trimWork),
	"$matches":  matches,
}

func built(m *meter, v any) (any, error) {
	m.weigh(v)
	return v, m.step(0)
}

// buildObject leaves out a literal's nil fields; null() keeps one.
func buildObject(m *meter, args []any) (any, error) {
	object, _ := args[0].(map[string]any)
	maps.DeleteFunc(object, func(_ string, v any) bool { return v == nil })
	return built(m, object)
}

var errOverflow = errors.New("the number is too large: an integer must fit 64 bits, and a rounded decimal 53 bits")

func toInteger(_ *meter, args []any) (any, error) {
	f, ok := args[0].(float64)
	if !ok {
		return args[0], nil
	}
	if math.IsNaN(f) || math.Abs(f) > maxExactFloat {
		return nil, errOverflow
	}
	return int(f), nil
}

// truncate is int(), which in expr turns a huge number into an arbitrary one.
func truncate(m *meter, args []any) (any, error) {
	if _, isFloat := args[0].(float64); isFloat {
		return toInteger(m, args)
	}
	return builtin.Int(args[0]), nil
}

// fromJSON keeps integers exact; expr's own reads every number as a float.
func fromJSON(m *meter, args []any) (any, error) {
	text := textArg(args, 0)
	if text == "" {
		return nil, errors.New("fromJSON needs JSON text")
	}
	v, err := jsonvalue.Decode([]byte(text))
	if err != nil {
		return nil, fmt.Errorf("fromJSON: %w", err)
	}
	return built(m, v)
}

// signed refuses the one integer whose sign cannot change.
func signed(change func(any) any) operation {
	return func(_ *meter, args []any) (any, error) {
		if n, ok := args[0].(int); ok && n == math.MinInt {
			return nil, errOverflow
		}
		return change(args[0]), nil
	}
}

// entries lists an object in the order of its keys; expr's order is random.
func entries(pick func(key, value any) any) operation {
	return func(m *meter, args []any) (any, error) {
		object := reflect.ValueOf(args[0])
		if object.Kind() != reflect.Map {
			return nil, errors.New("keys, values and toPairs need an object")
		}
		keys := object.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		list := make([]any, len(keys))
		for i, key := range keys {
			list[i] = pick(key.Interface(), object.MapIndex(key).Interface())
		}
		return built(m, list)
	}
}

// arithmetic refuses to let integers wrap around: they are money.
func arithmetic(exact func(z, x, y *big.Int) *big.Int, other func(a, b any) any) operation {
	return func(m *meter, args []any) (any, error) {
		a, aIsInt := args[0].(int)
		b, bIsInt := args[1].(int)
		if !aIsInt || !bIsInt {
			return built(m, other(args[0], args[1]))
		}
		z := exact(new(big.Int), big.NewInt(int64(a)), big.NewInt(int64(b)))
		if !z.IsInt64() {
			return nil, errOverflow
		}
		return int(z.Int64()), nil
	}
}

func itemsOf(function string, v any) ([]any, error) {
	if list, ok := v.([]any); ok {
		return list, nil
	}
	value := reflect.ValueOf(v)
	if value.Kind() != reflect.Slice {
		return nil, fmt.Errorf("%s needs a list", function)
	}
	list := make([]any, value.Len())
	for i := range list {
		list[i] = value.Index(i).Interface()
	}
	return list, nil
}

func sum(m *meter, args []any) (total any, err error) {
	items, err := itemsOf("sum", args[0])
	add := arithmetic((*big.Int).Add, runtime.Add)
	total = 0
	for i := 0; i < len(items) && err == nil; i++ {
		total, err = add(m, []any{total, items[i]})
	}
	return total, err
}

func uniq(m *meter, args []any) (any, error) {
	items, err := itemsOf("uniq", args[0])
	if err != nil {
		return nil, err
	}
	out, seen := []any{}, map[string]bool{}
	for _, item := range items {
		if key := fmt.Sprintf("%#v", item); !seen[key] {
			out, seen[key] = append(out, item), true
		}
	}
	return built(m, out)
}

// growing charges a function's result before it is built, where that can be
// the product of its arguments' sizes.
func growing(name string, length func(args []any) int) operation {
	return func(m *meter, args []any) (any, error) {
		if err := m.step(length(args) / 8); err != nil {
			return nil, err
		}
		f := builtin.Builtins[builtin.Index[name]]
		var out any
		var err error
		if f.Func != nil {
			out, err = f.Func(args...)
		} else {
			out, _, err = f.Safe(8*maxUnits, args...)
		}
		if err != nil {
			return nil, err
		}
		return built(m, out)
	}
}

func textArg(args []any, i int) (s string) {
	if i < len(args) {
		s, _ = args[i].(string)
	}
	return s
}

func joinedLength(args []any) int {
	items, _ := itemsOf("join", args[0])
	return len(items) * len(textArg(args, 1))
}

// splitLength counts each part at the 16 bytes that it takes in the list.
func splitLength(args []any) int { return 16 * strings.Count(textArg(args, 0), textArg(args, 1)) }

// trimWork allows for looking through the whole set for each character.
func trimWork(args []any) int { return len(textArg(args, 0)) * (len(textArg(args, 1)) / 16) }

func replacedLength(args []any) int {
	return strings.Count(textArg(args, 0), textArg(args, 1)) * len(textArg(args, 2))
}
