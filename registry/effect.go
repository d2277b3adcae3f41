package registry

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An Effect is a service.Effect with its expressions checked. Those that the
// service left out are nil.
type Effect struct {
	Record                   string
	ID, Before, Customer     *expression.Program
	Label                    *sentence.Template
	Reads                    []Read
	Values                   []Value
	Volatile                 []string
	Measures                 map[measure.Name]*expression.Program
	OnlyWith                 map[string][]string
	Refusals, Holds, Notices []Check
	Sends, Adds              map[string]*expression.Program
	First, Then              *Companion
	Evidence                 Evidence
	Inverse                  *Inverse
	Stays                    string
	Summary                  []*sentence.Template
	// BeforeType is the type of the record.
	BeforeType *schema.Type
}

// DiscountKinds tells a sale, which is measured as moves of prices, from a code,
// which is a percentage. A measure of unknown type may be either.
func (e *Effect) DiscountKinds() (sale, code bool) {
	size := e.Measures[measure.Discount].Type
	sale = size.Kinds&(schema.Object|schema.Array) != 0
	return sale, !sale || !size.Known()
}

// A Read fetches a record before it is changed, if If is nil or holds.
type Read struct {
	Lookup
	If   *expression.Program
	Once bool
}

// Programs returns every expression of the read.
func (r Read) Programs() []*expression.Program { return append(r.Lookup.Programs(), given(r.If)...) }

// given leaves out the expressions that were not declared.
func given(programs ...*expression.Program) []*expression.Program {
	return slices.DeleteFunc(programs, func(p *expression.Program) bool { return p == nil })
}

// A Value is a named expression.
type Value struct {
	Name string
	Is   *expression.Program
}

// A Check is a condition, and what the caller is told when it holds.
type Check struct {
	Name    string
	When    *expression.Program
	Message *sentence.Template
}

// Uses reports whether the condition or the message mentions name.
func (c Check) Uses(name string) bool {
	return slices.ContainsFunc(append(c.Message.Programs(), c.When), func(p *expression.Program) bool { return p.Uses(name) })
}

// A Companion is a further request of a write, if If is nil or holds.
type Companion struct {
	Request  *Request
	If       *expression.Program
	Refusals []Check
}

// An effectCompiler carries on after a fault, to report them all.
type effectCompiler struct {
	*effectWork
	// types are those of the names that its expressions see.
	types expression.Types
}

type effectWork struct {
	find   func(name string) (*Contract, error)
	effort expression.Effort
	faults []error
}

var (
	textType = &schema.Type{Kinds: schema.String}
	intType  = &schema.Type{Kinds: schema.Int}
	textList = &schema.Type{Kinds: schema.Array, Elem: textType}
)

// with returns a compiler whose expressions see further names.
func (ec *effectCompiler) with(more expression.Types) *effectCompiler {
	types := maps.Clone(ec.types)
	maps.Copy(types, more)
	return &effectCompiler{ec.effectWork, types}
}

func compileEffect(c *Contract, find func(name string) (*Contract, error)) (*Effect, error) {
	declared := c.Effect
	ec := &effectCompiler{effectWork: &effectWork{find: find}, types: expression.Types{"request": c.InputType, "concealed": textList}}
	if !c.Mutating {
		ec.failf("only a mutating service has one")
	}
	if !toolName.MatchString(declared.Record) || len(declared.Summary) == 0 {
		ec.failf("it needs a Record, which is one word such as order, and a Summary")
	}
	e := &Effect{Record: declared.Record, Volatile: declared.Volatile, Stays: declared.Stays}
	e.ID = ec.expression("ID", declared.ID, schema.Int|schema.String)
	e.Reads = ec.reads(declared.Reads)
	if source := declared.Before; source != "" || (len(declared.Reads) > 0 && !declared.Reads[0].Once) {
		if source == "" {
			source = declared.Reads[0].Name
		}
		e.Before = ec.expression("Before", source, 0)
		e.BeforeType = schema.Unknown()
		if e.Before != nil {
			e.BeforeType = present(e.Before.Type)
		}
		ec.types["before"] = e.BeforeType
	}
	for _, value := range declared.Values {
		ec.checkName(value.Name, "a value")
		program := ec.expression("the value "+value.Name, cmp.Or(value.Is, "nil"), 0)
		if ec.types[value.Name] = schema.Unknown(); program != nil {
			e.Values, ec.types[value.Name] = append(e.Values, Value{value.Name, program}), program.Type
		}
	}
	if declared.Label != "" {
		e.Label = ec.template("Label", declared.Label)
	}
	e.Customer = ec.expression("Customer", declared.Customer, schema.String)
	e.Measures, e.OnlyWith = ec.measures(declared.Measures), declared.OnlyWith
	ec.checkOnlyWith(c)
	for _, text := range declared.Summary {
		e.Summary = append(e.Summary, ec.template("Summary", text))
	}
	e.Refusals = ec.checks("Refusals", declared.Refusals)
	e.Holds = ec.holds(declared.Holds)
	e.First, e.Then = ec.companion("First", declared.First, c), ec.companion("Then", declared.Then, c)
	e.Sends = ec.with(expression.Types{"marker": textType}).fields("Sends", c, declared.Sends)
	e.Evidence = ec.with(nil).evidence(c, e)
	ec.types["after"] = c.DataType
	e.Notices, e.Adds = ec.checks("Notices", declared.Notices), ec.adds(c)
	e.Inverse = ec.inverse(declared.Inverse, e.BeforeType)
	if len(ec.faults) > 0 {
		return nil, fmt.Errorf("its effect: %w", errors.Join(ec.faults...))
	}
	return e, nil
}

// present is t without null: nothing that needs the record runs without it.
func present(t *schema.Type) *schema.Type {
	if t.Optional() {
		return t.With(t.Kinds &^ schema.Null)
	}
	return t
}

func (ec *effectCompiler) failf(format string, args ...any) {
	ec.faults = append(ec.faults, fmt.Errorf(format, args...))
}

func (ec *effectCompiler) compile(source string) (*expression.Program, error) {
	program, problems := ec.effort.Compile(source, ec.types)
	for _, p := range problems {
		if !p.Warning {
			return nil, errors.New(p.Message)
		}
	}
	return program, nil
}

// priceMove has the fields of the only object that an effect's expression must give.
var priceMove = map[string]*schema.Type{
	"from": {Kinds: schema.Int}, "to": {Kinds: schema.Int}, "group": {Kinds: schema.Int | schema.String}, "new": {Kinds: schema.Bool},
	"record": {Kinds: schema.String}, "id": {Kinds: schema.Int | schema.String},
}

// expression compiles source, unless it is empty. It must give one of kinds, if there are any.
func (ec *effectCompiler) expression(what, source string, kinds schema.Kind) *expression.Program {
	if source == "" {
		return nil
	}
	program, err := ec.compile(source)
	if err == nil && kinds != 0 {
		var moves *schema.Type
		if kinds&schema.Object != 0 {
			moves = &schema.Type{Kinds: schema.Object, Fields: priceMove}
		}
		err = program.Type.Fits(&schema.Type{Kinds: kinds, Fields: priceMove, Elem: moves})
	}
	if err != nil {
		ec.failf("%s: %v", what, err)
		return nil
	}
	return program
}

func (ec *effectCompiler) checks(what string, declared []service.Check) (checks []Check) {
	for _, check := range declared {
		if check.When == "" || check.Message == "" {
			ec.failf("%s: each needs a When and a Message", what)
		}
		checks = append(checks, Check{check.Name, ec.expression(what, check.When, schema.Bool), ec.template(what, check.Message)})
	}
	return checks
}

func (ec *effectCompiler) holds(declared []service.Check) []Check {
	for _, hold := range declared {
		if !toolName.MatchString(hold.Name) {
			ec.failf("Holds: each needs a Name, which is one word such as below_cost")
		}
	}
	return ec.checks("Holds", declared)
}

func (ec *effectCompiler) companion(what string, declared *service.Companion, own *Contract) *Companion {
	if declared == nil {
		return nil
	}
	companion := &Companion{Request: ec.request(what, declared.Service, declared.Input), If: ec.expression(what, declared.If, schema.Bool)}
	other := companion.Request.Service
	switch {
	case other == nil:
		return companion
	case other.Mutating && !other.Idempotent:
		ec.failf("%s: %s is not harmless to repeat; make it a step of the tool", what, other.Name)
	case slices.ContainsFunc(other.Rights, func(right string) bool { return !slices.Contains(own.Rights, right) }):
		ec.failf("%s: %s needs a right that this service does not", what, other.Name)
	case declared.Refusals != nil && declared != own.Effect.First:
		ec.failf("%s: the write has been made by then, so nothing can refuse it", what)
	}
	companion.Refusals = ec.with(expression.Types{"answer": other.DataType}).checks(what, declared.Refusals)
	return companion
}

func (ec *effectCompiler) adds(c *Contract) map[string]*expression.Program {
	programs := map[string]*expression.Program{}
	for _, name := range slices.Sorted(maps.Keys(c.Effect.Adds)) {
		if c.DataType.Fields[name] == nil {
			ec.failf("Adds: the reply has no field %q%s", name, suggest.HintKey(name, c.DataType.Fields))
		}
		programs[name] = ec.expression("Adds, "+name, c.Effect.Adds[name], 0)
	}
	return programs
}

func (ec *effectCompiler) template(what, text string) *sentence.Template {
	template, err := sentence.Parse(text, ec.compile)
	if err != nil {
		ec.failf("%s %q: %v", what, text, err)
	}
	return template
}

// reads are checked in order, so that each can use those before it.
func (ec *effectCompiler) reads(declared []service.Read) (reads []Read) {
	for _, read := range declared {
		reads = append(reads, ec.read(read))
	}
	return reads
}

var effectNames = []string{"before", "after", "marker", "sent", "since", "until", "error", "answer", "change"}

func (ec *effectCompiler) checkName(name, what string) {
	if !isFreeName(name) || ec.types[name] != nil || slices.Contains(effectNames, name) {
		ec.failf("%q cannot name %s; choose a word that expressions do not use already", name, what)
	}
}

func (ec *effectCompiler) read(declared service.Read) Read {
	what := "the read " + declared.Name
	ec.checkName(declared.Name, "a read")
	read := Read{Lookup{Name: declared.Name, All: declared.All}, ec.expression(what, declared.If, schema.Bool), declared.Once}
	if read.ForEach = ec.expression(what, declared.ForEach, schema.Array); read.ForEach != nil {
		ec.types["item"] = read.ForEach.Type.Item()
		defer delete(ec.types, "item")
	}
	read.Request = ec.request(what, declared.Service, declared.Input)
	ec.types[declared.Name] = schema.Unknown()
	switch contract := read.Request.Service; {
	case contract == nil:
	case contract.Mutating:
		ec.failf("%s: %s changes the store", what, contract.Name)
	case declared.All && !contract.Paged():
		ec.failf("%s: %s has no pages", what, contract.Name)
	default:
		ec.types[declared.Name] = read.Type()
	}
	return read
}

func (ec *effectCompiler) request(what, name string, input map[string]string) *Request {
	contract, err := ec.find(name)
	if err != nil {
		ec.failf("%s: %v", what, err)
		return &Request{}
	}
	r := &Request{Service: contract}
	programs := ec.fields(what, contract, input)
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		r.fields = append(r.fields, field{name, programs[name]})
	}
	return r
}

func (ec *effectCompiler) fields(what string, contract *Contract, sources map[string]string) map[string]*expression.Program {
	programs := map[string]*expression.Program{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		if input := contract.InputType; input.Fields[name] == nil && input.Rest == nil {
			ec.failf("%s: %s has no input field %q%s", what, contract.Name, name, suggest.HintKey(name, input.Fields))
		}
		if program := ec.expression(what+", "+name, sources[name], 0); program != nil {
			programs[name] = program
		}
	}
	return programs
}

func (ec *effectCompiler) measures(declared map[string]string) map[measure.Name]*expression.Program {
	programs := map[measure.Name]*expression.Program{}
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		name, kinds := measure.Name(key), schema.Int
		switch {
		case name.Unit() == "":
			ec.failf("there is no measure %q%s", key, suggest.Hint(key, measure.Names()))
		case name == measure.Changes || name == measure.Offers:
			ec.failf("the measure %s is counted by itself; leave it out", key)
		case name == measure.PriceChange:
			kinds = schema.Number | schema.Object
		case name == measure.Discount:
			kinds = schema.Number | schema.Object | schema.Array
		}
		if program := ec.expression("the measure "+key, declared[key], kinds); program != nil {
			programs[name] = program
		}
	}
	return programs
}

// checkOnlyWith matters because a misspelt field would switch its measure off.
func (ec *effectCompiler) checkOnlyWith(c *Contract) {
	for name, fields := range c.Effect.OnlyWith {
		if c.Effect.Measures[name] == "" || len(fields) == 0 {
			ec.failf("OnlyWith: %q needs a measure and at least one field", name)
		}
		for _, field := range fields {
			if c.InputType.Fields[field] == nil {
				ec.failf("OnlyWith: there is no input field %q%s", field, suggest.HintKey(field, c.InputType.Fields))
			}
		}
	}
}
