package registry

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Step is one write of a tool, or one for each item of a list.
type Step struct {
	Name    string
	Request *Request
	Repeat
	// LateIDs are the ids that come from an earlier step's reply.
	LateIDs []string
	// LateAmount is the one other field that may. AtMost is what it is judged as.
	LateAmount string
	AtMost     *expression.Program
}

// IsLate reports whether the step needs an earlier one's reply.
func (s Step) IsLate() bool {
	return len(s.LateIDs) > 0 || s.LateAmount != "" || (s.If != nil && s.If.Uses("steps"))
}

// Type is that of the step's value in steps.
func (s Step) Type() *schema.Type { return s.of(s.Request.Service.DataType) }

var (
	idField = regexp.MustCompile(`^(id|\w+_ids?)$`)

	// planType is what the result of a tool with steps sees as plan.
	planType = &schema.Type{Kinds: schema.Object, Name: "plan", Fields: map[string]*schema.Type{"row": {Kinds: schema.Int}, "changes": {Kinds: schema.Int}}}
)

func (l *loader) isComposite() bool {
	mutating, stated := l.root.Get("mutating").Bool("mutating")
	onlyLooksUp := stated && !mutating && l.root.Get("service") == nil && l.root.Get("lookups") != nil && l.root.Get("result") != nil
	return onlyLooksUp || l.root.Get("steps") != nil
}

func (l *loader) loadComposite() {
	t, steps := l.tool, l.root.Get("steps")
	t.Composite, t.Mutating = true, steps != nil
	if mutating, stated := l.root.Get("mutating").Bool("mutating"); stated && mutating != t.Mutating {
		l.root.Get("mutating").Errorf("steps change the store, so write \"mutating: true\"")
	}
	l.refuseKey("service", "a tool has a service or steps, not both; move the service into a step")
	l.refuseKey("input", "without a service, input belongs to each step or lookup; move it there")
	if steps != nil {
		l.refuseKey("sensitive", "a plan is stored so that it can be carried on, so a tool with steps cannot have sensitive arguments")
	}
	l.rights(nil)
	l.arguments()
	l.lookups()
	l.policy()
	l.steps(steps)
	t.Request = l.standIn()
	l.hints(t.Request.Service)
	if steps != nil {
		l.types["plan"] = planType
	}
	t.resultType = l.result(nil)
	for _, r := range t.Sends() {
		l.unusedArguments(r)
	}
	if steps == nil {
		l.unusedArguments(t.Request)
	}
	l.finds()
	t.Cases = l.cases(testForm, func(*toolfile.Node) *Tool { return t })
}

func (l *loader) refuseKey(name, why string) {
	if key := l.root.Key(name); key != nil {
		key.Errorf("%s", why)
	}
}

// standIn returns a request that sends nothing, and is named for the tool's services.
func (l *loader) standIn() *Request {
	t := l.tool
	s := service.Service{Mutating: t.Mutating, Idempotent: !t.Mutating}
	s.Call = func(context.Context, map[string]any) (service.Reply, error) { return service.Reply{}, nil }
	requests := t.Sends()
	if !t.Mutating {
		requests = t.Requests()
	}
	var names []string
	for _, r := range requests {
		if r.Service != nil && !slices.Contains(names, r.Service.Name) {
			names = append(names, r.Service.Name)
			s.Destructive = s.Destructive || r.Service.Destructive
		}
	}
	s.Name = strings.Join(names, "+")
	// A service without schemas always compiles.
	contract, _ := new(sharedSchemas).contract(s)
	return &Request{Service: contract}
}

func (l *loader) steps(list *toolfile.Node) {
	if list == nil {
		return
	}
	items := list.Items("steps")
	if list.IsList() && len(items) == 0 {
		list.Errorf("steps needs at least one step")
	}
	done := map[string]*schema.Type{}
	l.types["steps"] = &schema.Type{Kinds: schema.Object, Name: "steps"}
	for _, node := range items {
		if !stepForm.Check(node, "a step") {
			continue
		}
		step := l.step(node)
		switch {
		case step.Name == "":
			continue
		case !identifier.MatchString(step.Name):
			node.Get("name").Errorf("a step's name is one word of letters, digits and _, so that steps.NAME can be written")
		case done[step.Name] != nil:
			node.Get("name").Errorf("another step is named %q; rename one", step.Name)
		}
		done = maps.Clone(done)
		done[step.Name] = schema.Unknown()
		if step.Request.Service != nil && (step.ForEach != nil || node.Get("for_each") == nil) {
			done[step.Name] = step.of(step.Request.Service.DataType)
		}
		l.types["steps"] = &schema.Type{Kinds: schema.Object, Name: "steps", Fields: done}
		l.tool.Steps = append(l.tool.Steps, step)
	}
}

func (l *loader) step(node *toolfile.Node) Step {
	contract := l.contract(node.Get("service"), true)
	switch {
	case contract == nil:
	case !contract.Mutating:
		node.Get("service").Errorf("%s changes nothing; read it under lookups", contract.Name)
	case contract.MakesPlan():
		node.Get("service").Errorf("%s makes a plan of its own, so it cannot be a step", contract.Name)
	default:
		l.requireRights(contract)
	}
	repeat, leave := l.repeat(node)
	defer leave()
	step := Step{Name: node.Get("name").Text("name"), Request: l.request(contract, node, false), Repeat: repeat}
	if repeat.ForEach != nil && repeat.ForEach.Uses("steps") {
		node.Get("for_each").Errorf("the whole plan is judged before the first write, so for_each cannot use steps; use args or a lookup")
	}
	if step.AtMost = l.typed(node.Get("at_most"), "at_most", schema.Int); step.AtMost != nil && step.AtMost.Uses("steps") {
		node.Get("at_most").Errorf("at_most is judged before the first write, so it cannot use steps")
	}
	l.lateFields(&step, node)
	return step
}

// lateFields sorts the fields that use an earlier reply into ids and one amount.
func (l *loader) lateFields(step *Step, node *toolfile.Node) {
	for _, f := range step.Request.fields {
		at := node.Get("input").Get(f.name)
		switch {
		case f.program == nil || !f.program.Uses("steps"):
		case idField.MatchString(f.name):
			step.LateIDs = append(step.LateIDs, f.name)
		case f.program.Type.Fits(&schema.Type{Kinds: schema.Int}) != nil:
			at.Errorf("the whole plan is judged before the first write, so only an id or an amount can come from steps; take %s from args or a lookup", f.name)
		case node.Get("at_most") == nil:
			at.Errorf("this amount comes from an earlier step, so the plan cannot be judged; give the step at_most, the largest that it may be")
		case step.LateAmount != "":
			at.Errorf("at_most bounds %s already, and a step can take only one amount from steps", step.LateAmount)
		default:
			step.LateAmount = f.name
		}
	}
	if key := node.Key("at_most"); key != nil && step.LateAmount == "" && l.file.Findings.Errors() == 0 {
		key.Errorf("no amount of this step comes from steps, so at_most bounds nothing; use a guard")
	}
}

// placeholderID stands for an id that an earlier step has yet to give.
const placeholderID = 1

// BuildEarly is Build before the earlier steps have run. The late amount is its at_most.
func (s Step) BuildEarly(scope expression.Scope, sent map[string]any) (map[string]any, error) {
	input, err := s.EvaluateEarly(scope)
	if err != nil {
		return nil, err
	}
	return input, s.Request.check(input, sent)
}

// EvaluateEarly is BuildEarly without the checks.
func (s Step) EvaluateEarly(scope expression.Scope) (map[string]any, error) {
	early := *s.Request
	early.fields = slices.DeleteFunc(slices.Clone(early.fields), func(f field) bool { return f.program.Uses("steps") })
	if s.LateAmount != "" {
		early.fields = append(early.fields, field{s.LateAmount, s.AtMost})
	}
	input, err := early.Evaluate(scope)
	for _, name := range s.LateIDs {
		input[name] = placeholderID
		if strings.HasSuffix(name, "s") {
			input[name] = []any{placeholderID}
		}
	}
	return input, err
}

// BuildLate returns the planned input with the fields that come from earlier steps.
func (s Step) BuildLate(planned map[string]any, scope expression.Scope, sent map[string]any) (map[string]any, error) {
	late := *s.Request
	late.fields = slices.DeleteFunc(slices.Clone(late.fields), func(f field) bool { return !f.program.Uses("steps") })
	values, err := late.Evaluate(scope)
	if err != nil {
		return nil, err
	}
	input := maps.Clone(planned)
	for _, f := range late.fields {
		if input[f.name] = values[f.name]; input[f.name] == nil {
			return nil, fmt.Errorf("the earlier step gave no %s", f.name)
		}
	}
	if s.LateAmount != "" {
		amount, whole := input[s.LateAmount].(int)
		if most, _ := planned[s.LateAmount].(int); !whole || amount < 0 || amount > most {
			return nil, fmt.Errorf("%s came to %s, and the plan was judged for 0 to %d", s.LateAmount, jsonvalue.Show(input[s.LateAmount]), most)
		}
	}
	return input, s.Request.check(input, sent)
}
