package registry_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// lax makes a tool whose own schema stops next to nothing, so that the request must.
func lax(service, argument, input string) string {
	text := "name: t\ndescription: A tool.\nservice: " + service + "\nrights: [" + service + "]\nmutating: true\n" +
		"arguments: {type: object, required: [id], properties: {id: {type: integer}, " + argument + "}}\n"
	if input != "" {
		text += "input:\n  id: args.id\n  " + input + "\n"
	}
	return withID(service, text)
}

// withID renames the order's id to what the service calls it.
func withID(service, text string) string {
	if service != "orders.fulfill" {
		return text
	}
	return regexp.MustCompile(`\bid\b`).ReplaceAllString(text, "order_id")
}

// build takes arguments the way a call does, and returns the request as JSON.
func build(t *testing.T, tool *registry.Tool, arguments string) (string, error) {
	t.Helper()
	v, err := jsonvalue.Parse([]byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	sent := v.(map[string]any)
	args, err := tool.Arguments.ReadObject(sent)
	if err != nil {
		return "", err
	}
	input, err := tool.Request.Build(expression.Scope{"args": args}, sent)
	return string(jsonvalue.MustEncode(input)), err
}

func TestOnlyOmissionMeansEverything(t *testing.T) {
	const lines = `[{"order_line_id":1,"quantity":1}]`
	for _, c := range []struct {
		service, field, good string
		inputs               []string
	}{
		{"orders.refund", "amount_minor", "5", []string{
			"", "args.amount_minor", `"args.amount_minor == 0 ? nil : args.amount_minor"`,
			`"(args.amount_minor ?? 0) > 0 ? args.amount_minor : nil"`,
		}},
		{"orders.fulfill", "lines", lines, []string{"", "args.lines", `"args.lines == [] ? nil : args.lines"`}},
	} {
		for _, input := range c.inputs {
			if input != "" {
				input = c.field + ": " + input
			}
			tool := mustLoad(t, lax(c.service, c.field+": {}", input))
			id := withID(c.service, `{"id":1`)
			if got, err := build(t, tool, id+"}"); got != id+"}" || err != nil {
				t.Errorf("%q, omitted: %s, %v", input, got, err)
			}
			given := `"` + c.field + `":`
			if got, err := build(t, tool, id+","+given+c.good+`}`); !strings.Contains(got, given+c.good) || err != nil {
				t.Errorf("%q, given: %s, %v", input, got, err)
			}
			for _, value := range []string{`null`, `0`, `0.0`, `-1`, `0.4`, `""`, `"0"`, `"null"`, `[]`, `"[]"`, `[null]`, `{}`, `false`} {
				if got, err := build(t, tool, id+","+given+value+`}`); err == nil {
					t.Errorf("%q sent %s for %s", input, got, value)
				}
			}
		}
	}
}

func TestBuild(t *testing.T) {
	const n = "n: {type: integer}"
	for _, c := range []struct{ argument, input, args, want string }{
		{n, "amount_minor: args.n", `{"id":"1","n":"5"}`, `{"amount_minor":5,"id":1}`},
		{n, "amount_minor: args.n", `{"id":1,"n":null}`, "n: null is refused"},
		{"n: {type: integer, default: 7}", "amount_minor: args.n", `{"id":1}`, `{"amount_minor":7,"id":1}`},
		{n, "amount_minor: round(args.n / 100)", `{"id":1,"n":1}`, "n: 1 is refused"},
		{n, "amount_minor: args.n ?? 0", `{"id":1}`, "computed no usable amount_minor"},
		{n, "amount_minor: args.n ?? null()", `{"id":1}`, "computed no usable amount_minor"},
		{n, "amount_minor: let a = args; a.n", `{"id":1,"n":null}`, "reads args as a whole"},
		{n, "amount_minor: nil", `{"id":1}`, "computed no usable amount_minor"},
		{n, "amount_minor: args.n * 2", `{"id":1}`, "expression for amount_minor failed"},
		{"amount_minor: {type: integer}", "", `{"id":1,"amount":500}`, `did you mean "amount_minor"?`},
		{"reason: {}", "", `{"id":1,"reason":[1]}`, "orders.refund does not accept the request: reason"},
	} {
		got, err := build(t, mustLoad(t, lax("orders.refund", c.argument, c.input)), c.args)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%q with %s: %s; want %s", c.input, c.args, got, c.want)
		}
	}
}
