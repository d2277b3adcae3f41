package registry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func addGoTools(tools []*Tool, goTools []service.Tool) ([]*Tool, toolfile.Findings) {
	var findings toolfile.Findings
	for _, g := range goTools {
		tool, err := compileGoTool(g.Service())
		if slices.ContainsFunc(tools, func(t *Tool) bool { return t.Name == g.Name }) {
			err = errors.New("another tool has this name; choose a different one")
		}
		if err != nil {
			findings = append(findings, general(fmt.Sprintf("Go tool %q", g.Name), "%v", err))
			continue
		}
		tools = append(tools, tool)
	}
	return tools, findings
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
	return &Tool{
		Name: g.Name, Description: g.Description, Rights: g.Rights,
		Mutating: g.Mutating, Destructive: g.Destructive, Idempotent: g.Idempotent,
		Arguments: arguments, Request: &Request{Service: contract, byName: true},
	}, nil
}
