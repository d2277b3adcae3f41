// Package tooltest runs the tests in tool files: each case through the real
// dispatcher, on a shop and a trail of its own.
package tooltest

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Runner runs the cases of one folder.
type Runner struct{ Tools *registry.Set }

// New loads every toolset of source. The Runner is nil if the tools did not load.
func New(source registry.Options) (*Runner, registry.Findings) {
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
func (r *Runner) Run(ctx context.Context, c registry.Case) (failure *Failure, err error) {
	tool := r.Tools.Enabled(c.Tool)
	shop, err := sandbox.Open(sandbox.Config{Currency: r.currencyOf(c)})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, shop.Close()) }()
	rows, err := audit.Open(ctx, audit.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	d, err := dispatcher.New(ctx, r.Tools, dispatcher.Config{Trail: rows, Profile: registry.Unrestricted})
	if err != nil {
		return nil, err
	}

	route := tool.Request.Service.Route
	st := &stage{shop: shop, replies: repliesOf(c, route)}
	ctx = store.WithToken(st.enter(ctx), shop.Token())
	caller := service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}
	if c.Profile != "" {
		caller.ID, caller.Kind = "key:test", service.KindKey
	}
	as := func(profile string) context.Context {
		return auth.With(ctx, auth.Caller{Caller: caller, Profile: profile, Transport: "test"})
	}
	if c.Reply != nil && !tool.Request.OnStore() {
		return &Failure{c.Line, "a route for the reply to stand in for", tool.Request.Service.Name + " is a Go service, or several"}, nil
	}
	st.watch(route)
	for _, call := range c.Setup {
		name := cmp.Or(call.Tool, tool.Name)
		if _, err := d.Call(as(r.profileForSetup(c, name)), name, call.Arguments); err != nil {
			failed := &Failure{call.Line, "the setup call of " + name + " to succeed", answer{err: err}.String()}
			return cmp.Or(st.missingReply(c, r.Tools), failed), nil
		}
	}
	st.watch(route)
	caller.AllRights, caller.Rights = false, c.Rights
	var got answer
	got.result, got.err = d.Call(as(c.Profile), tool.Name, c.Arguments)
	if missing := st.missingReply(c, r.Tools); missing != nil {
		return missing, nil
	}
	if got.lostResult, err = lostResult(ctx, rows); err != nil {
		return nil, err
	}
	got.request, got.requests = st.sent()
	return judge(tool, c, got)
}

// currencyOf is "", the sandbox's own, unless the case's profile has amounts.
func (r *Runner) currencyOf(c registry.Case) string {
	if p, _ := r.Tools.Profile(c.Profile); p != nil {
		return string(p.FirstCurrency())
	}
	return ""
}

// profileForSetup counts a setup call against the case's limits, if the profile has its tool.
func (r *Runner) profileForSetup(c registry.Case, tool string) string {
	if p, _ := r.Tools.Profile(c.Profile); p != nil && p.Has(tool) {
		return p.Name
	}
	return ""
}

// A Suite is the tests of one file.
type Suite struct {
	Name, File string
	Cases      []registry.Case
	// Included says that the file is built in, and not the folder's.
	Included bool
}

// Suites returns those of every tool file, and then of every profile.
func (r *Runner) Suites() (suites []Suite) {
	for _, t := range r.Tools.All() {
		if t.File != "" {
			suites = append(suites, Suite{t.Name, t.File, t.Cases, t.Builtin})
		}
	}
	for _, p := range r.Tools.Profiles() {
		suites = append(suites, Suite{p.Name, p.File, p.Cases, p.Builtin})
	}
	return suites
}

// An answer is what a case's call came to.
type answer struct {
	result json.RawMessage
	err    error
	// lostResult says why a write that was made has no result of its own.
	lostResult string
	// request is the last on the tool's own route, and requests are all the writes.
	request  map[string]any
	requests []any
}

func (a answer) String() string {
	switch {
	case a.err != nil:
		return "error: " + a.err.Error()
	case a.lostResult != "":
		return "error: " + a.lostResult
	}
	return "result = " + jsonvalue.Clip(string(a.result), 4000)
}

// lostResult says why the last call has a notice for its result, or returns "".
func lostResult(ctx context.Context, rows *audit.Trail) (detail string, err error) {
	page, err := rows.List(ctx, audit.Filter{Reads: true, CallsOnly: true, Limit: 1})
	if err != nil || len(page.Rows) == 0 {
		return "", err
	}
	if row := page.Rows[0]; row.Reason == string(policy.ResultFailed) || row.Reason == string(policy.ResultTooLarge) {
		return row.Detail, nil
	}
	return "", nil
}

func judge(tool *registry.Tool, c registry.Case, got answer) (*Failure, error) {
	refused := got.err != nil
	if c.Error != "" {
		if refused && strings.Contains(got.err.Error(), c.Error) {
			return nil, nil
		}
		return &Failure{c.ErrorLine, fmt.Sprintf("an error containing %q", c.Error), got.String()}, nil
	}
	if refused || got.lostResult != "" {
		return &Failure{c.Expect[0].Line, c.Expect[0].Source, got.String()}, nil //nolint:nilerr // it is the case's failure
	}
	result, resultErr := jsonvalue.Decode(got.result)
	args, argsErr := jsonvalue.Decode(c.Arguments)
	if err := errors.Join(resultErr, argsErr); err != nil {
		return nil, err
	}
	sent, _ := args.(map[string]any)
	if read, err := tool.ReadArguments(sent); err == nil {
		args = read
	}
	for _, e := range c.Expect {
		holds, err := e.Test(expression.Scope{"result": result, "args": args, "request": got.request, "requests": got.requests})
		if holds {
			continue
		}
		actual := got.String()
		if e.Uses("request") {
			actual += "\nrequest = " + string(jsonvalue.MustEncode(got.request))
		}
		if e.Uses("requests") {
			actual += "\nrequests = " + jsonvalue.Clip(string(jsonvalue.MustEncode(got.requests)), 4000)
		}
		if err != nil {
			actual += "\nthe condition failed: " + err.Error()
		}
		return &Failure{e.Line, e.Source, actual}, nil
	}
	return nil, nil
}
