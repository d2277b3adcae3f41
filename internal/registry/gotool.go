package registry

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A GoTool is a service offered as a tool of the same name, with no file: its
// input schema is the tool's arguments.
type GoTool service.Service

func addGoTools(tools []*Tool, goTools []GoTool) ([]*Tool, toolfile.Findings) {
	var findings toolfile.Findings
	for _, g := range goTools {
		tool, err := g.compile()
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

func (g GoTool) compile() (*Tool, error) {
	if !toolName.MatchString(g.Name) {
		return nil, errors.New(badName)
	}
	if g.Call == nil {
		return nil, errors.New("it has no Call")
	}
	if g.Input == nil {
		g.Input = []byte(`{"type":"object"}`)
	}
	contract, err := NewContract(service.Service(g))
	if err != nil {
		return nil, err
	}
	if contract.InputType.Kinds&schema.Object == 0 {
		return nil, errors.New("its input schema must describe an object")
	}
	return &Tool{
		Name: g.Name, Description: g.Description, Rights: g.Rights,
		Mutating: g.Mutating, Destructive: g.Destructive, Idempotent: g.Idempotent,
		Arguments: contract.input, Request: &Request{Service: contract, byName: true},
	}, nil
}
