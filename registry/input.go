package registry

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// request checks how owner's input key fills the service's request. Without
// that key, the arguments pass by name if byName allows it.
func (l *loader) request(contract *Contract, owner *toolfile.Node, byName bool) *Request {
	r := &Request{Service: contract, byName: byName && owner.Get("input") == nil}
	var supplied []string
	if r.byName {
		args := l.types["args"]
		if !args.Known() {
			return r
		}
		supplied = slices.Sorted(maps.Keys(args.Fields))
		for _, name := range supplied {
			key := owner.Find([]string{"arguments", "properties", name}, true)
			checkField(contract, name, args.Fields[name], key, key)
		}
	}
	for _, e := range owner.Get("input").Entries("input") {
		program, typ := l.expression(e.Value, e.Name), schema.Unknown()
		if program != nil {
			typ = program.Type
		}
		if owner.Get("if") != nil && typ.Kinds != schema.Null {
			// The condition is how a file says that the value is there. The request is still checked.
			typ = present(typ)
		}
		checkField(contract, e.Name, typ, e.Key, e.Value)
		checkConstant(contract, e.Name, program, e.Value)
		supplied = append(supplied, e.Name)
		r.fields = append(r.fields, field{e.Name, program})
	}
	if contract == nil {
		return r
	}
	if contract.Route.Path != "" {
		r.wire = contract.Route.Describe
	}
	for _, name := range contract.InputType.Required {
		misspelt := func(given string) bool {
			// Only a closed input has reported the unknown field already.
			return contract.InputType.Rest == nil && contract.InputType.Fields[given] == nil && suggest.Nearest(given, []string{name}) != ""
		}
		if !slices.Contains(supplied, name) && !slices.ContainsFunc(supplied, misspelt) {
			cmp.Or(owner.Key("input"), owner.Get("service")).Errorf(
				"%s needs the field %q, and nothing supplies it; add it under input, as in \"%s: args.%s\"", contract.Name, name, name, name)
		}
	}
	return r
}

func checkField(contract *Contract, name string, typ *schema.Type, key, value *toolfile.Node) {
	if contract == nil {
		return
	}
	input := contract.InputType
	want := cmp.Or(input.Fields[name], input.Rest)
	if want == nil {
		key.Errorf("%s has no input field %q%s", contract.Name, name, suggest.HintKey(name, input.Fields))
		return
	}
	if err := typ.Fits(want); err != nil {
		value.Errorf("the field %q of %s %v", name, contract.Name, err)
	} else if typ.Optional() && slices.Contains(input.Required, name) {
		value.Warnf("%s needs %q, but this may be absent; make the argument required or give it a default", contract.Name, name)
	}
}

// checkConstant finds a value that the service would refuse in every call.
func checkConstant(contract *Contract, name string, program *expression.Program, node *toolfile.Node) {
	if contract == nil || contract.input == nil || program == nil || !program.Constant() {
		return
	}
	want := contract.InputType.Fields[name]
	if want == nil || program.Type.Fits(want) != nil {
		return // checkField has reported it
	}
	value, present, err := program.Run(expression.Scope{})
	if accepted, compileErr := contract.field(name); err == nil && present && compileErr == nil {
		err = accepted.ValidateProperty(name, value)
	}
	if err != nil {
		node.Errorf("%s would refuse this in every call: %v", contract.Name, err)
	}
}

// unusedArguments finds arguments that an agent could send to no effect. That
// is an error where the request then means "everything".
func (l *loader) unusedArguments(r *Request) {
	t, contract := l.tool, r.Service
	if r.byName || contract == nil || l.file.Findings.Errors() > 0 {
		return
	}
	if len(contract.Everything) > 0 && l.types["args"].Rest != nil {
		l.root.Key("arguments").Errorf("undeclared arguments are allowed, so a misspelt one would be ignored, and without %q %s takes everything; declare each argument under properties",
			contract.Everything[0], contract.Name)
	}
	unsent := slices.DeleteFunc(slices.Clone(contract.Everything), func(name string) bool {
		return slices.ContainsFunc(r.fields, func(f field) bool { return f.name == name })
	})
	for _, name := range t.Arguments.Names() {
		key := l.root.Find([]string{"arguments", "properties", name}, true)
		sent := slices.ContainsFunc(r.fields, func(f field) bool { return f.program.Reads("args", name) })
		used := slices.ContainsFunc(l.programs, func(p *expression.Program) bool { return p.Reads("args", name) })
		switch {
		case !sent && len(unsent) > 0 && (!used || suggest.Nearest(name, unsent) != ""):
			key.Errorf("the argument %q is never sent, and without %q %s takes everything; add \"%s: args.%s\" under input",
				name, unsent[0], contract.Name, unsent[0], name)
		case !sent && (!used || !t.Composite) && suggest.Nearest(name, contract.Everything) != "":
			key.Errorf("the argument %q is never sent, so %s could take everything although it is given; use it under input, or remove it", name, contract.Name)
		case !used:
			key.Warnf("no expression uses the argument %q; pass it on under input, or remove it", name)
		}
	}
}
