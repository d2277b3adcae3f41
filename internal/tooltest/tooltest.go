// Package tooltest runs the tests in tool files: each case through the real
// dispatcher, on a shop and a trail of its own.
package tooltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/assembly"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Runner runs the cases of one folder.
type Runner struct{ Tools *registry.Set }

// New loads every toolset of source. The Runner is nil if the tools did not load.
func New(source assembly.Tools) (*Runner, toolfile.Findings) {
	// A handler alone is always a valid store.
	client, _ := store.New(store.Config{Handler: onStage})
	source.Toolsets = []string{registry.AllToolsets}
	set, findings := source.Load(client)
	if set == nil {
		return nil, findings
	}
	return &Runner{set}, findings
}

// A Failure says where a case went wrong and what happened instead.
type Failure struct {
	Line             int
	Expected, Actual string
}

// Run runs one case. The error is for a fault outside the case.
func (r *Runner) Run(ctx context.Context, tool *registry.Tool, c registry.Case) (failure *Failure, err error) {
	shop, err := sandbox.Open(sandbox.Config{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	trail, err := audit.Open(ctx, audit.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, trail.Close()) }()

	st, d := &stage{shop: shop}, dispatcher.New(r.Tools, dispatcher.Config{Trail: trail})
	ctx = store.WithToken(st.enter(ctx), shop.Token())
	peer := dispatcher.Peer{Caller: service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}, Transport: "test"}
	route, onStore := store.EndpointOf(tool.Request.Service.Name)
	if c.Reply != nil && !onStore {
		return &Failure{c.Line, "a route for the reply to stand in for", tool.Request.Service.Name + " is a Go service"}, nil
	}
	st.watch(route, c.Reply)
	for _, call := range c.Setup {
		name := cmp.Or(call.Tool, tool.Name)
		if answer := d.Call(ctx, peer, name, call.Arguments); answer.Status != dispatcher.Succeeded {
			return &Failure{call.Line, "the setup call of " + name + " to succeed", shown(answer)}, nil
		}
	}
	st.watch(route, c.Reply)
	peer.Caller.AllRights, peer.Caller.Rights = false, c.Rights
	answer := d.Call(ctx, peer, tool.Name, c.Arguments)
	return judge(tool, c, answer, st.sent())
}

func judge(tool *registry.Tool, c registry.Case, answer dispatcher.Answer, request map[string]any) (*Failure, error) {
	if c.Error != "" {
		if answer.Status != dispatcher.Succeeded && strings.Contains(answer.Message, c.Error) {
			return nil, nil
		}
		return &Failure{c.ErrorLine, fmt.Sprintf("an error containing %q", c.Error), shown(answer)}, nil
	}
	// A success with a message is a write whose result could not be built.
	if answer.Status != dispatcher.Succeeded || answer.Message != "" {
		return &Failure{c.Expect[0].Line, c.Expect[0].Source, shown(answer)}, nil
	}
	result, resultErr := jsonvalue.Decode(answer.JSON)
	args, argsErr := jsonvalue.Decode(c.Arguments)
	if err := errors.Join(resultErr, argsErr); err != nil {
		return nil, err
	}
	sent, _ := args.(map[string]any)
	if read, err := tool.Arguments.Read(sent); err == nil {
		args = read
	}
	for _, e := range c.Expect {
		holds, err := e.Test(expression.Scope{"result": result, "args": args, "request": request})
		if holds {
			continue
		}
		actual := shown(answer)
		if e.Uses("request") {
			actual += "\nrequest = " + string(jsonvalue.MustEncode(request))
		}
		if err != nil {
			actual += "\nthe condition failed: " + err.Error()
		}
		return &Failure{e.Line, e.Source, actual}, nil
	}
	return nil, nil
}

func shown(answer dispatcher.Answer) string {
	if answer.Message != "" {
		return "error: " + answer.Message
	}
	return "result = " + jsonvalue.Clip(string(answer.JSON), 4000)
}
