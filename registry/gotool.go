package registry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func addGoTools(tools []*Tool, opts Options) ([]*Tool, Findings) {
	var findings Findings
	for _, g := range opts.GoTools {
		subject := fmt.Sprintf("Go tool %q", g.Name)
		// A later release may add a built-in tool under a name that a program has taken.
		hidden := slices.IndexFunc(tools, func(t *Tool) bool { return t.Builtin && t.Toolset != "" && t.Name == g.Name })
		if hidden >= 0 {
			message := fmt.Sprintf("it takes the place of the built-in tool of this name, in the toolset %s", tools[hidden].Toolset)
			findings = append(findings, Finding{File: subject, Warning: true, Message: message})
			tools = slices.Delete(tools, hidden, hidden+1)
		}
		tool, err := compileGoTool(g.Service())
		if slices.ContainsFunc(tools, func(t *Tool) bool { return t.Name == g.Name }) {
			err = errors.New("another tool has this name; choose a different one")
		}
		if err != nil {
			findings = append(findings, general(subject, "%v", err))
			continue
		}
		tools = append(tools, tool)
	}
	return tools, findings
}

// exceptGoTools keeps a program's tool out of the built-in profiles, prompts and
// resources, which were written for the built-in tool of that name.
func exceptGoTools(files []*loader, goTools []service.Tool) {
	var names []string
	for _, g := range goTools {
		names = append(names, g.Name)
	}
	for _, l := range files {
		if !l.from.builtin || names == nil {
			continue
		}
		earlier := l.changed
		l.except = slices.Concat(l.except, names)
		l.changed = func(name string) bool { return slices.Contains(names, name) || (earlier != nil && earlier(name)) }
	}
}

// compileGoTool offers a service as a tool whose arguments are the service's input.
func compileGoTool(g service.Service) (*Tool, error) {
	if !toolName.MatchString(g.Name) {
		return nil, errors.New(badName)
	}
	if err := g.Check(); err != nil {
		return nil, err
	}
	contract, err := NewContract(g)
	if err != nil {
		return nil, err
	}
	if contract.InputType.Kinds&schema.Object == 0 {
		return nil, errors.New("its input schema must describe an object")
	}
	arguments, err := contract.input()
	if err != nil {
		return nil, err
	}
	tool := &Tool{
		Name: g.Name, Description: g.Description, Rights: g.Rights,
		Mutating: g.Mutating, Destructive: g.Destructive, Idempotent: g.Idempotent,
		Arguments: arguments, Request: &Request{Service: contract, byName: true}, resultType: schema.Unknown(),
	}
	tool.ApprovalLasts = defaultApprovalLasts
	if g.Mutating {
		tool.Steps = []Step{{Request: tool.Request}}
	}
	return tool, nil
}
