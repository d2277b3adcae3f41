package registry

import (
	"cmp"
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
	// Meanings has those of the folder's own measures.
	Meanings measure.Table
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

var (
	textType = &schema.Type{Kinds: schema.String}
	intType  = &schema.Type{Kinds: schema.Int}
	textList = &schema.Type{Kinds: schema.Array, Elem: textType}
)

// compileEffect gives an Effect that can be used only if no fault is an error.
func compileEffect(c *Contract, cat *catalogue) (*Effect, effectFaults) {
	declared := c.Effect
	ec := &effectCompiler{effectWork: &effectWork{cat: cat}, types: expression.Types{"request": c.InputType, "concealed": textList}}
	if !c.Mutating {
		ec.failf("only a service that writes has an effect")
	}
	if !toolName.MatchString(declared.Record) {
		ec.at("record").failf("it needs a record, which is one word such as order")
	}
	if len(declared.Summary) == 0 {
		ec.at("summary").failf("it needs a summary, which is a list of sentences")
	}
	e := &Effect{Record: declared.Record, Volatile: declared.Volatile, Stays: declared.Stays, Meanings: cat.measures}
	e.ID = ec.at("id").expression(declared.ID, schema.Int|schema.String)
	e.Reads = ec.at("reads").reads(declared.Reads)
	ec.before(declared, e)
	e.Values = ec.at("values").values(declared.Values)
	if declared.Label != "" {
		e.Label = ec.at("label").template(declared.Label)
	}
	e.Customer = ec.at("customer").expression(declared.Customer, schema.String)
	e.Measures, e.OnlyWith = ec.at("measures").measures(declared.Measures), declared.OnlyWith
	ec.at("only_with").checkOnlyWith(c)
	for i, text := range declared.Summary {
		e.Summary = append(e.Summary, ec.at("summary").item(i).template(text))
	}
	e.Refusals = ec.at("refusals").checks(declared.Refusals)
	e.Holds = ec.at("holds").holds(declared.Holds)
	e.First, e.Then = ec.at("first").companion(declared.First, c), ec.at("then").companion(declared.Then, c)
	e.Sends = ec.at("sends").with(expression.Types{"marker": textType}).fields(c, declared.Sends)
	e.Evidence = ec.with(nil).evidence(c, e)
	ec.types["after"] = c.DataType
	e.Notices, e.Adds = ec.at("notices").checks(declared.Notices), ec.at("adds").adds(c)
	e.Inverse = ec.at("inverse").inverse(declared.Inverse, e.BeforeType)
	return e, ec.faults
}

func (ec *effectCompiler) before(declared *service.Effect, e *Effect) {
	source := declared.Before
	if source == "" && len(declared.Reads) > 0 && !declared.Reads[0].Once {
		source = declared.Reads[0].Name
	}
	if source == "" {
		return
	}
	e.BeforeType = schema.Unknown()
	if e.Before = ec.at("before").expression(source, 0); e.Before != nil {
		e.BeforeType = present(e.Before.Type)
	}
	ec.types["before"] = e.BeforeType
}

// present is t without null: nothing that needs the record runs without it.
func present(t *schema.Type) *schema.Type {
	if t.Optional() {
		return t.With(t.Kinds &^ schema.Null)
	}
	return t
}

func (ec *effectCompiler) values(declared []service.Value) (values []Value) {
	for i, value := range declared {
		ec.item(i).checkName(value.Name, "a value")
		program := ec.item(i).at("is").expression(cmp.Or(value.Is, "nil"), 0)
		if ec.types[value.Name] = schema.Unknown(); program != nil {
			values, ec.types[value.Name] = append(values, Value{value.Name, program}), program.Type
		}
	}
	return values
}

var effectNames = []string{"before", "after", "marker", "sent", "since", "until", "error", "answer", "change"}

func (ec *effectCompiler) checkName(name, what string) {
	if !isFreeName(name) || ec.types[name] != nil || slices.Contains(effectNames, name) {
		ec.at("name").failf("%q cannot name %s; choose a word that expressions do not use already", name, what)
	}
}

func (ec *effectCompiler) checks(declared []service.Check) (checks []Check) {
	for i, check := range declared {
		one := ec.item(i)
		if check.When == "" {
			one.at("when").failf("it needs a condition, as when")
		}
		if check.Message == "" {
			one.at("message").failf("it needs a message")
		}
		checks = append(checks, Check{check.Name, one.at("when").expression(check.When, schema.Bool), one.at("message").template(check.Message)})
	}
	return checks
}

func (ec *effectCompiler) holds(declared []service.Check) []Check {
	for i, hold := range declared {
		if !toolName.MatchString(hold.Name) {
			ec.item(i).at("name").failf("a hold needs a name, which is one word such as below_cost")
		}
	}
	return ec.checks(declared)
}

func (ec *effectCompiler) companion(declared *service.Companion, own *Contract) *Companion {
	if declared == nil {
		return nil
	}
	companion := &Companion{Request: ec.request(declared.Service, declared.Input, nil), If: ec.at("if").expression(declared.If, schema.Bool)}
	other := companion.Request.Service
	switch {
	case other == nil:
		return companion
	case other.Mutating && !other.Idempotent:
		ec.at("service").failf("%s is not harmless to repeat; make it a step of the tool", other.Name)
	case slices.ContainsFunc(other.Rights, func(right string) bool { return !slices.Contains(own.Rights, right) }):
		ec.at("service").failf("%s needs a right that this service does not", other.Name)
	case declared.Refusals != nil && declared != own.Effect.First:
		ec.at("refusals").failKeyf("the write has been made by then, so nothing can refuse it")
	}
	companion.Refusals = ec.at("refusals").with(expression.Types{"answer": other.DataType}).checks(declared.Refusals)
	return companion
}

func (ec *effectCompiler) adds(c *Contract) map[string]*expression.Program {
	programs := map[string]*expression.Program{}
	for _, name := range slices.Sorted(maps.Keys(c.Effect.Adds)) {
		if c.DataType.Fields[name] == nil {
			ec.at(name).failKeyf("the reply has no field %q%s", name, suggest.HintKey(name, c.DataType.Fields))
		}
		programs[name] = ec.at(name).expression(c.Effect.Adds[name], 0)
	}
	return programs
}

// request stands at a mapping with a service and its input. more has fields that may be sent besides.
func (ec *effectCompiler) request(name string, input, more map[string]string) *Request {
	contract, err := ec.cat.find(name)
	if err != nil {
		// A file's broken service has its own finding.
		if declared := ec.cat.declared.Entry(name); declared == nil || declared.Node == nil {
			ec.at("service").failf("%v", err)
		}
		return &Request{}
	}
	r := &Request{Service: contract}
	programs := ec.at("input").fields(contract, input)
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		r.fields = append(r.fields, field{name, programs[name]})
	}
	for _, needed := range contract.InputType.Required {
		_, isGiven := input[needed]
		misspelt := func(given string) bool { return contract.InputType.Fields[given] == nil }
		if !isGiven && more[needed] == "" && !slices.ContainsFunc(slices.Collect(maps.Keys(input)), misspelt) {
			ec.at("service").failf("%s needs the field %q; add it under input", contract.Name, needed)
		}
	}
	return r
}

func (ec *effectCompiler) fields(contract *Contract, sources map[string]string) map[string]*expression.Program {
	programs := map[string]*expression.Program{}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		want := cmp.Or(contract.InputType.Fields[name], contract.InputType.Rest)
		if want == nil {
			ec.at(name).failKeyf("%s has no input field %q%s", contract.Name, name, suggest.HintKey(name, contract.InputType.Fields))
		}
		program := ec.at(name).expression(sources[name], 0)
		if program != nil && want != nil {
			// A record that is sent back as it was read has more fields, and wider ones, than its input states.
			program = ec.at(name).fitting(program, &schema.Type{Kinds: want.Kinds, Rest: schema.Unknown()})
		}
		if program != nil {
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
		case ec.cat.measures.Of(name).Unit == "":
			ec.at(key).failKeyf("there is no measure %q%s (a file with \"kind: measure\" declares one)", key, suggest.Hint(key, ec.cat.measures.Names()))
		case name == measure.Changes || name == measure.Offers:
			ec.at(key).failKeyf("the measure %s is counted by itself; leave it out", key)
		case name == measure.PriceChange:
			kinds = schema.Number | schema.Object
		case name == measure.Discount:
			kinds = schema.Number | schema.Object | schema.Array
		}
		if program := ec.at(key).expression(declared[key], kinds); program != nil {
			programs[name] = program
		}
	}
	return programs
}

// checkOnlyWith matters because a misspelt field would switch its measure off.
func (ec *effectCompiler) checkOnlyWith(c *Contract) {
	for _, name := range slices.Sorted(maps.Keys(c.Effect.OnlyWith)) {
		fields := c.Effect.OnlyWith[name]
		if c.Effect.Measures[name] == "" || len(fields) == 0 {
			ec.at(name).failKeyf("%q needs a measure and at least one field", name)
		}
		for i, field := range fields {
			if c.InputType.Fields[field] == nil {
				ec.at(name).item(i).failf("there is no input field %q%s", field, suggest.HintKey(field, c.InputType.Fields))
			}
		}
	}
}
