// Package expression checks the expressions of tool files against JSON Schema
// types, and runs them within bounds of time and memory.
//
// The language is expr-lang's. The checker is ours, because expr's loses track
// of fields after first(), take() and map(), and its typed programs fail on null.
package expression

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// Types gives the type of each name an expression may use.
type Types map[string]*schema.Type

// A Scope gives the JSON value of each name. Run writes to it, so a Scope
// belongs to one goroutine.
type Scope map[string]any

// A Problem is a fault in an expression's source.
type Problem struct {
	// Offset and Length count characters.
	Offset, Length int
	Message        string
	Warning        bool
	// Absent marks a warning about a value that may be absent.
	Absent bool
}

// A Program is a checked expression, safe for concurrent use.
type Program struct {
	Source string
	// Type is the type of the result.
	Type *schema.Type

	compiled func() (*vm.Program, error)
	reads    []read
}

// A read is one mention of a name, and the field of it that is taken.
type read struct{ name, field string }

// whole is the field of a read that may reach any field.
const whole = ""

func (e *Effort) compile(source string, types Types) (*Program, []Problem) {
	e.spend(sourceCost + len(source))
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, []Problem{syntaxProblem(source, err)}
	}
	c := checker{effort: e}
	typ := c.check(tree.Node, context{names: types})
	if slices.ContainsFunc(c.problems, func(p Problem) bool { return !p.Warning }) {
		return nil, c.problems
	}
	// Bytecode is half of a tool's memory and most is never run, so it is made again on first use.
	compile := func() (*vm.Program, error) { return expr.Compile(source, runOptions()...) }
	if !e.Trusted {
		if _, err := compile(); err != nil {
			return nil, append(c.problems, syntaxProblem(source, err))
		}
	}
	return &Program{Source: strings.TrimSpace(source), Type: typ, compiled: sync.OnceValues(compile), reads: c.reads}, c.problems
}

// Uses reports whether the expression mentions name.
func (p *Program) Uses(name string) bool {
	return slices.ContainsFunc(p.reads, func(r read) bool { return r.name == name })
}

// Constant reports whether the expression mentions no name at all.
func (p *Program) Constant() bool { return len(p.reads) == 0 }

// Reads reports whether the expression may read name.field.
func (p *Program) Reads(name, field string) bool {
	return slices.Contains(p.reads, read{name, field}) || slices.Contains(p.reads, read{name, whole})
}

// Fields returns, for each name that the expression mentions, the fields of it that are read. "" stands for all.
func (p *Program) Fields() map[string][]string {
	fields := map[string][]string{}
	for _, r := range p.reads {
		fields[r.name] = append(fields[r.name], r.field)
	}
	return fields
}

// Run evaluates the expression to a JSON value. present is false for nil,
// which means "leave it out", and true for null().
func (p *Program) Run(scope Scope) (value any, present bool, err error) {
	compiled, err := p.compiled()
	if err != nil {
		return nil, false, err
	}
	scope[meterName] = newMeter()
	out, err := expr.Run(compiled, map[string]any(scope))
	if err != nil {
		if located, ok := errors.AsType[*file.Error](err); ok {
			err = errors.New(jsonvalue.Clip(located.Message, 300))
		}
		if err.Error() == "memory budget exceeded" {
			err = errTooLarge
		}
		return nil, false, err
	}
	if isJSON(out) {
		return out, out != nil, nil
	}
	value, err = toJSON(out)
	return value, out != nil, err
}

// Test evaluates a condition. Anything but true or false is an error.
func (p *Program) Test(scope Scope) (bool, error) {
	value, _, err := p.Run(scope)
	if err != nil {
		return false, err
	}
	holds, ok := value.(bool)
	if !ok {
		return false, errors.New("gave " + jsonvalue.Show(value) + ", not true or false")
	}
	return holds, nil
}
