package registry

import (
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Inverse takes an effect back, if If is nil or holds.
type Inverse struct {
	Request    *Request
	Restores   map[string]*expression.Program
	Expects    map[string]*expression.Program
	Mirrors    map[string]Mirror
	If, Unless *expression.Program
	Watches    *expression.Program
	Reads      []Read
	Conflicts  []Check
}

// A Mirror is the field of another kind of record that holds the same links.
type Mirror struct{ Record, Field string }

func (ec *effectCompiler) inverse(declared *service.Inverse, record *schema.Type) *Inverse {
	if declared == nil {
		return nil
	}
	inverse := &Inverse{Request: ec.request(declared.Service, declared.Input, declared.Restores)}
	inverse.If, inverse.Unless = ec.at("if").expression(declared.If, schema.Bool), ec.at("unless").expression(declared.Unless, schema.Bool)
	inverse.Expects, inverse.Mirrors = ec.at("expects").expects(declared.Expects, record), ec.at("mirrors").mirrors(declared)
	if contract := inverse.Request.Service; contract != nil {
		inverse.Restores = ec.at("restores").fields(contract, declared.Restores)
		if !contract.Mutating {
			ec.at("service").failf("%s changes nothing", contract.Name)
		}
		ec.conflicts(inverse, declared)
	}
	return inverse
}

// changeType is that of what an undo knows of the change that it takes back.
var changeType = &schema.Type{Kinds: schema.Object, Fields: map[string]*schema.Type{
	"at": textType, "since": textType, "markers": textList, "pending": intType,
}}

func (ec *effectCompiler) conflicts(inverse *Inverse, declared *service.Inverse) {
	atUndo := &effectCompiler{ec.effectWork, expression.Types{"request": inverse.Request.Service.InputType, "change": changeType}, ec.path}
	inverse.Watches = ec.at("watches").expression(declared.Watches, 0)
	inverse.Reads = atUndo.at("reads").reads(declared.Reads)
	inverse.Conflicts = atUndo.at("conflicts").checks(declared.Conflicts)
}

// Programs returns the expressions that are evaluated when the change is made.
func (i *Inverse) Programs() []*expression.Program {
	return slices.Concat(i.Request.programs(), slices.Collect(maps.Values(i.Expects)), given(i.If, i.Unless, i.Watches))
}

func (ec *effectCompiler) expects(sources map[string]string, record *schema.Type) map[string]*expression.Program {
	programs := map[string]*expression.Program{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if record == nil || (record.Known() && record.Fields[name] == nil && record.Rest == nil) {
			ec.at(name).failKeyf("the record that is read has no field %q", name)
		}
		if program := ec.at(name).expression(sources[name], 0); program != nil {
			programs[name] = program
		}
	}
	return programs
}

func (ec *effectCompiler) mirrors(declared *service.Inverse) map[string]Mirror {
	mirrors := map[string]Mirror{}
	for _, name := range slices.Sorted(maps.Keys(declared.Mirrors)) {
		record, field, _ := strings.Cut(declared.Mirrors[name], ".")
		if declared.Restores[name] == "" || record == "" || field == "" {
			ec.at(name).failKeyf("%q must be a field of restores, and name another as record.field", name)
		}
		mirrors[name] = Mirror{record, field}
	}
	return mirrors
}
