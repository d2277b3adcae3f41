package registry

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// An effectCompiler stands at one place of an effect. It carries on after a fault, to report them all.
type effectCompiler struct {
	*effectWork
	// types are those of the names that its expressions see.
	types expression.Types
	// path has the keys that lead there.
	path []string
}

type effectWork struct {
	cat    *catalogue
	effort expression.Effort
	faults effectFaults
}

// An effectFault is at a value, at a part of it if Length is set, or at its key.
type effectFault struct {
	expression.Problem
	path  []string
	atKey bool
}

type effectFaults []effectFault

// err names each place by its path, for an effect that is written in Go.
func (faults effectFaults) err() error {
	var errs []error
	for _, f := range faults {
		if !f.Warning {
			errs = append(errs, fmt.Errorf("%s: %s", strings.Join(append([]string{"effect"}, f.path...), "."), f.Message))
		}
	}
	return errors.Join(errs...)
}

func (faults effectFaults) reportIn(effect *toolfile.Node) {
	for _, f := range faults {
		switch node := effect.Find(f.path, f.atKey); {
		case f.Length > 0 || f.Offset > 0:
			node.Report(f.Offset, f.Length, severity(f.Warning), f.Message)
		case f.Warning:
			node.Warnf("%s", f.Message)
		case !node.HasError():
			node.Errorf("%s", f.Message)
		}
	}
}

// at returns a compiler for what is under a key. It sees the same names.
func (ec *effectCompiler) at(keys ...string) *effectCompiler {
	return &effectCompiler{ec.effectWork, ec.types, slices.Concat(ec.path, keys)}
}

func (ec *effectCompiler) item(i int) *effectCompiler { return ec.at(strconv.Itoa(i)) }

// with returns a compiler whose expressions see further names.
func (ec *effectCompiler) with(more expression.Types) *effectCompiler {
	types := maps.Clone(ec.types)
	maps.Copy(types, more)
	return &effectCompiler{ec.effectWork, types, ec.path}
}

func (ec *effectCompiler) failf(format string, args ...any) {
	ec.faults = append(ec.faults, effectFault{Problem: expression.Problem{Message: fmt.Sprintf(format, args...)}, path: ec.path})
}

func (ec *effectCompiler) failKeyf(format string, args ...any) {
	ec.failf(format, args...)
	ec.faults[len(ec.faults)-1].atKey = true
}

// compile returns nil after an error. The source starts so many characters into the value.
func (ec *effectCompiler) compile(source string, offset int) *expression.Program {
	program, problems := ec.effort.Compile(source, ec.types)
	for _, p := range problems {
		// An absent value is how an effect says that a part does not apply.
		if p.Warning && p.Absent {
			continue
		}
		p.Offset += offset
		ec.faults = append(ec.faults, effectFault{Problem: p, path: ec.path})
		if !p.Warning {
			program = nil
		}
	}
	return program
}

// priceMove has the fields of the only object that an effect's expression must give.
var priceMove = map[string]*schema.Type{
	"from": {Kinds: schema.Int}, "to": {Kinds: schema.Int}, "group": {Kinds: schema.Int | schema.String}, "new": {Kinds: schema.Bool},
	"record": {Kinds: schema.String}, "id": {Kinds: schema.Int | schema.String},
}

// expression compiles source, unless it is empty. It must give one of kinds, if there are any.
func (ec *effectCompiler) expression(source string, kinds schema.Kind) *expression.Program {
	if source == "" {
		return nil
	}
	program := ec.compile(source, 0)
	if program == nil || kinds == 0 {
		return program
	}
	var moves *schema.Type
	if kinds&schema.Object != 0 {
		moves = &schema.Type{Kinds: schema.Object, Fields: priceMove}
	}
	return ec.fitting(program, &schema.Type{Kinds: kinds, Fields: priceMove, Elem: moves})
}

func (ec *effectCompiler) fitting(program *expression.Program, want *schema.Type) *expression.Program {
	if err := program.Type.Fits(want); err != nil {
		ec.failf("%s %v", ec.path[len(ec.path)-1], err)
		return nil
	}
	return program
}

func (ec *effectCompiler) template(text string) *sentence.Template {
	template, err := sentence.Parse(text, func(source string, at int) *expression.Program {
		return ec.compile(source, utf8.RuneCountInString(text[:at]))
	})
	if err != nil {
		ec.failf("%v", err)
	}
	return template
}
