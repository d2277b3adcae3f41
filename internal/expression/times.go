package expression

import (
	"fmt"
	"regexp"
	"strconv"
	"time"
	_ "time/tzdata" // a file must load alike on a host without zone files

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

var (
	daysOrWeeks = regexp.MustCompile(`^(-?\d{1,4}) ?(d|w)(?:ays?|eeks?)?$`)
	hoursIn     = map[string]int{"d": 24, "w": 7 * 24}
)

// duration is expr's, with an error that says what to write.
func duration(_ *meter, args []any) (any, error) {
	text, _ := args[0].(string)
	if d, err := time.ParseDuration(text); err == nil {
		return d, nil
	}
	example := "90m"
	if m := daysOrWeeks.FindStringSubmatch(text); m != nil {
		n, _ := strconv.Atoi(m[1]) // four digits at most
		example = fmt.Sprint(n*hoursIn[m[2]], "h")
	}
	return nil, fmt.Errorf("duration cannot read %s: its units are h, m and s, as in duration(%q)", jsonvalue.Show(args[0]), example)
}

// timeLiteral reports text that a function of time would refuse in every call.
func (c *checker) timeLiteral(function string, args []ast.Node) {
	literal, isLiteral := args[0].(*ast.StringNode)
	if !isLiteral || len(args) > 1 {
		return
	}
	if function == "duration" {
		if _, err := duration(nil, []any{literal.Value}); err != nil {
			c.fail(literal, "%v", err)
		}
		return
	}
	if _, err := builtin.Builtins[builtin.Index[function]].Func(literal.Value); err != nil {
		c.fail(literal, "%s cannot read %s; write it as in %s(%q)", function, jsonvalue.Show(literal.Value), function, timeExamples[function])
	}
}

var timeExamples = map[string]string{"date": "2026-01-31", "timezone": "Europe/Berlin"}
