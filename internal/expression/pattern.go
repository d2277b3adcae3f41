package expression

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// maxPattern keeps compiling short: "a{1000}" alone is a thousand instructions.
const maxPattern = 4 << 10

var errLongPattern = errors.New("the pattern is longer than the limit of 4 KiB")

// patternSize checks a pattern and counts its instructions.
func patternSize(pattern string) (int, error) {
	if len(pattern) > maxPattern {
		return 0, errLongPattern
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil {
		return 0, err
	}
	return len(program.Inst), nil
}

// pattern checks the right side of matches, where it is written out.
func (c *checker) pattern(node ast.Node) {
	if literal, ok := node.(*ast.StringNode); ok {
		size, err := patternSize(literal.Value)
		if err != nil {
			c.fail(node, "%v", err)
		}
		c.effort.spend(8 * size)
	}
}

// precompiled turns a pattern that is written out into its compiled form.
func precompiled(node ast.Node) ast.Node {
	if literal, ok := node.(*ast.StringNode); ok {
		if re, err := regexp.Compile(literal.Value); err == nil {
			return &ast.ConstantNode{Value: re}
		}
	}
	return node
}

// matches can be stopped: matching costs the text's length times the pattern's.
func matches(m *meter, args []any) (any, error) {
	if args[0] == nil || args[1] == nil {
		return false, nil
	}
	re, err := patternOf(args[1])
	if err != nil {
		return nil, err
	}
	text, ok := args[0].(string)
	if !ok {
		return nil, errors.New("matches needs text")
	}
	found := re.MatchReader(meteredText{strings.NewReader(text), m})
	return found, m.step(1)
}

func patternOf(v any) (*regexp.Regexp, error) {
	switch v := v.(type) {
	case *regexp.Regexp:
		return v, nil
	case string:
		if len(v) > maxPattern {
			return nil, errLongPattern
		}
		return regexp.Compile(v)
	}
	return nil, errors.New("matches needs a pattern as text")
}

// meteredText ends early once the time is up.
type meteredText struct {
	text  *strings.Reader
	meter *meter
}

// ReadRune implements io.RuneReader.
func (t meteredText) ReadRune() (r rune, size int, err error) {
	if err := t.meter.step(0); err != nil {
		return 0, 0, err
	}
	return t.text.ReadRune()
}
