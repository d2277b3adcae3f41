package registry_test

import (
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func TestTwinsAreComparedByTheirPolicy(t *testing.T) {
	const (
		head     = "description: d\nservice: orders.deliver\nrights: [orders.write]\nmutating: true\narguments: {type: object, required: [id], properties: {id: {type: integer}}}\n"
		guard    = "guards: [{require: args.id > 5, message: Too old.}]\n"
		anyGuard = "guards: [{require: args.id > 0, message: No such order.}]\n"
		budget   = "budgets: [{name: daily, amount: 1, max: 5, per: 24h}]\n"
		approval = "approval: {when: args.id > 5}\n"
	)
	for name, c := range map[string]struct{ first, second, lacks string }{
		"no policy":           {guard, "", `the guard "Too old."`},
		"another guard":       {guard, anyGuard, `the guard "Too old."`},
		"a guard, no budget":  {budget, anyGuard, "the budget daily"},
		"another approval":    {approval, "approval: {when: args.id > 500}\n", "its approval rule"},
		"the same policy":     {guard + budget + approval, guard + budget + approval, ""},
		"the guard, reworded": {guard, "guards: [{require: args.id > 5, message: Not that one.}]\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			_, findings := registry.Options{Files: fstest.MapFS{
				"a.yaml": {Data: []byte("name: a\n" + head + c.first)},
				"b.yaml": {Data: []byte("name: b\n" + head + c.second)},
			}}.Load(nil)
			if c.lacks == "" {
				testkit.Equal(t, "findings", findings.String(), "")
				return
			}
			testkit.Contains(t, findings.String(), "b.yaml:3:10: warning: orders.deliver is guarded in", "this tool lacks "+c.lacks)
		})
	}
}
