package registry_test

import (
	"context"
	"encoding/json"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// withProfile is a folder of the built-in files, a route binding, a Go tool and one profile.
func withProfile(text string) registry.Options {
	return registry.Options{
		Files: fstest.MapFS{
			"include.yaml":  {Data: []byte("{kind: include, from: builtin, except: [create_discount]}")},
			"invoices.yaml": {Data: []byte("{name: list_invoices, description: d, service: {route: GET /api/admin/x/invoices}, rights: [orders.read], mutating: false}")},
			"p.yaml":        {Data: []byte(text)},
		},
		GoTools: []service.Tool{{Name: "award", Mutating: true, Call: func(context.Context, json.RawMessage) (any, error) { return nil, nil }}},
	}
}

func TestFindingsInAProfile(t *testing.T) {
	const refunds = "tools: [refund_order]\n"
	for fields, want := range map[string]string{
		"tools: [get_ordr]":                     `3:9: there is no tool "get_ordr"; did you mean "get_order"?`,
		"tools: [create_discount]":              "3:9: warning: the built-in tool create_discount is not in this folder",
		`tools: ["refund_*"]`:                   "3:9: a * matches only tools that read",
		`tools: ["zz*"]`:                        `3:9: warning: "zz*" matches no tool`,
		"tools: [list_invoices]\nmask: [email]": "3:9: the reply of GET /api/admin/x/invoices has no known fields",
		"tools: [award]\nhide: [cost]":          "3:9: the reply of award has no known fields",
		"tools: []\nunmeasured: [award]":        "4:14: \"award\" is not one of this profile's tools",
		"tools: []\nmask: [emails]":             `4:8: "emails" is not a class of data; did you mean "email"?`,
		"tools: []\nhide: [Order.totl]":         `4:8: Order has no field "totl"; did you mean "total"?`,
		"tools: []\nlimit: []":                  `4:1: unknown field "limit" in a profile; did you mean "limits"?`,

		refunds + "limits: [{measure: refunds, max: 1 USD}]":                                `4:20: measure cannot be "refunds"; did you mean "refunded"?`,
		refunds + "limits: [{measure: refunded, max: 100}]":                                 `4:35: "100" must be an amount and the code of its currency`,
		refunds + "limits: [{measure: refunded, max: 1,000.00 USD}]":                        "4:37: YAML splits an amount at its comma",
		refunds + "limits: [{measure: refunded, max: [1,000.00 USD]}]":                      "if YAML has split an amount at its comma",
		refunds + "limits: [{measure: refunded, max: [1 USD, 2 USD]}]":                      "4:43: USD is given twice",
		refunds + "limits: [{measure: changes, max: 1 USD}]":                                "4:34: max must be a whole number of changes",
		refunds + "limits: [{measure: changes, max: 1, by: order}]":                         `4:41: by cannot be "order"`,
		refunds + "limits: [{measure: price_change, max: 0.2}]":                             "4:39: warning: this is 0.2 %, not 20 %",
		refunds + "limits: [{measure: discount, max: 20, per: 1h}]":                         "4:44: discount is judged for each offer alone",
		refunds + "limits: [{measure: cancellations, max: 1}]":                              "4:20: warning: no tool of this profile moves cancellations",
		refunds + "rules: [{then: refuse}]":                                                 "4:9: a rule names either a service or a measure",
		refunds + "rules: [{service: orders.get, then: refuse}]":                            "4:19: orders.get changes nothing",
		refunds + "rules: [{service: orders.refund, when: before.totl == 1, then: refuse}]": `4:47: Order has no field "totl"`,
		refunds + "rules: [{service: award, when: before.x, then: refuse}]":                 `unknown name "before"`,
		refunds + "tests: [{name: n, tool: refund_order, expect: result.totl == 1}]":        `4:54: Order has no field "totl"`,
	} {
		_, findings := withProfile("kind: profile\nname: p\n" + fields).Load(nil)
		testkit.Contains(t, findings.String(), want)
	}
	_, findings := withProfile("name: p\n" + refunds).Load(nil)
	testkit.Contains(t, findings.String(), `start the file with "kind: profile"`)
}

func TestWhatAProfileGets(t *testing.T) {
	set, findings := withProfile(`{kind: profile, name: support, tools: ["*"]}`).Load(nil)
	testkit.Equal(t, "findings", findings.String(), "")
	replaced, err := set.Profile("support")
	testkit.Check(t, err)
	included, err := set.Profile("manager")
	testkit.Check(t, err)
	for tool, want := range map[string]bool{"get_order": true, "list_offers": true, "refund_order": false, "list_invoices": false, "award": false} {
		testkit.Equal(t, "* gives "+tool, replaced.Has(tool), want)
	}
	testkit.Equal(t, "except takes a tool out of an included profile", included.Has("create_discount"), false)
	testkit.Equal(t, "and leaves the rest", included.Has("refund_order"), true)
}
