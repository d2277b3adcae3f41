package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"testing"
	"testing/fstest"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// operatorOf returns what the engine would read from a context.
func operatorOf(ctx context.Context) map[string]any {
	return map[string]any{"view": standin.HasOperatorView(ctx), "user": gocommerce.SuperuserFrom(ctx)}
}

var whoAmI = mcp.Tool{
	Name:        "who_am_i",
	Description: "Shows its context.",
	Call:        func(ctx context.Context, _ json.RawMessage) (any, error) { return operatorOf(ctx), nil },
}

func TestGoCodeSeesTheSameOperatorOnBothRoutes(t *testing.T) {
	get := func(ctx context.Context, _ struct{}) (map[string]any, error) { return operatorOf(ctx), nil }
	file := "name: by_service\ndescription: Shows its context.\nservice: operator.get\nrights: []\nmutating: false\n"
	in := startWith(t, mcp.Config{
		Tools:     []mcp.Tool{whoAmI},
		ToolFiles: fstest.MapFS{"a.yaml": {Data: []byte(file)}},
		Services:  []service.Service{service.Func(service.Service{Name: "operator.get"}, get)},
	})
	agentKey := in.key(t, "agent.dispatch")
	standin.For(in.app).MarkAgentKey(agentKey.Token)

	for client, want := range map[testkit.Client]testkit.JSON{
		in.Client:                   `{"view":true,"user":null}`,
		agentKey:                    `{"view":true,"user":{"ID":0,"KeyKind":"agent"}}`,
		in.key(t, "agent.dispatch"): `{"view":true,"user":{"ID":0,"KeyKind":"integration"}}`,
		in.operator(t, firstStore, "agent.dispatch"): `{"view":true,"user":{"KeyID":0,"Rights":["agent.dispatch"]}}`,
	} {
		for _, tool := range []string{"who_am_i", "by_service"} {
			fromEngine := call(t, client, adminRoute, tool, `{}`).OK(t)
			fromEngine.Want(t, want)
			testkit.Equal(t, tool, call(t, client, publicRoute, tool, `{}`).OK(t), fromEngine)
		}
	}
}

func TestModuleKeyRunsAsTheAdminToken(t *testing.T) {
	in := startWith(t, mcp.Config{Tools: []mcp.Tool{whoAmI}})
	key := in.mcpctl(t, "keys", "create", "--name=support", "--rights=orders.read")
	call(t, in.As(key), publicRoute, "who_am_i", `{}`).OK(t).Want(t, `{"view":true,"user":null}`)
}

func TestStdioHasTheOperatorView(t *testing.T) {
	m := mcp.New(mcp.Config{Tools: []mcp.Tool{whoAmI}})
	in := start(t, gocommerce.Config{}, m)
	dir := t.TempDir()
	testkit.WriteFile(t, dir+"/in", string(testkit.ToolCall(1, "who_am_i", `{}`))+"\n")
	input, err := os.Open(dir + "/in")
	testkit.Check(t, err)
	defer input.Close()
	output, err := os.Create(dir + "/out")
	testkit.Check(t, err)
	defer output.Close()

	stdin, stdout := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = input, output
	err = mcp.ServeStdio(in.app, m)
	os.Stdin, os.Stdout = stdin, stdout
	testkit.Check(t, err)
	testkit.Reply{JSON: testkit.JSON(read(t, dir+"/out"))}.OK(t).Want(t, `{"view":true,"user":null}`)
}

// Without its operator, a tool would show an agent key what the engine masks.
func TestGoToolDoesNotRunWithoutItsOperator(t *testing.T) {
	overRate := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == adminRoute {
				http.Error(w, `{"error":{"code":"rate_limited","message":"wait"}}`, http.StatusTooManyRequests)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	write := mcp.Tool{Name: "write", Description: "Must not run.", Mutates: true}
	write.Call = func(context.Context, json.RawMessage) (any, error) {
		t.Error("the tool ran")
		return 0, nil
	}
	in := start(t, gocommerce.Config{AdminAuth: overRate}, mcp.New(mcp.Config{Tools: []mcp.Tool{write}}))
	call(t, in.Client, publicRoute, "write", `{}`).Refused(t, "rate_limited: wait")
	in.Trail(t, "").Want(t, `[{"tool":"write","outcome":"error"}]`)
}
