package registry_test

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const withLookup = "name: a\ndescription: d\nservice: orders.get\nrights: [orders.read, catalog.read]\nmutating: false\ninput: {id: 1}\nresult: found\nlookups:\n  found: "

func TestFindingsInALookup(t *testing.T) {
	for lookup, want := range map[string]string{
		"{service: orders.list}":                               `9:20: warning: this reads only the first page of orders.list; add "all: true"`,
		"{service: orders.list, all: true, input: {limit: 5}}": "9:52: all: true reads every page by itself",
		"{service: orders.get, all: true, input: {id: 1}}":     "9:32: orders.get has no pages; remove all",
		"{service: orders.list, input: {limit: 1000}}":         "9:48: orders.list would refuse this in every call",
		"{service: orders.list, input: {limit: 100 + 101}}":    "9:48: orders.list would refuse this in every call",
		"{service: order.get}":                                 `did you mean "orders.get"?`,
	} {
		_, findings := loadText(withLookup + lookup)
		wantFinding(t, findings, want)
	}
}

func TestALookupThatSaysHowMuchItReadsIsClean(t *testing.T) {
	for _, lookup := range []string{
		"{service: orders.list, all: true}",
		"{service: orders.list, all: false}",
		"{service: orders.list, input: {limit: 200}}",
	} {
		_, findings := loadText(withLookup + lookup)
		testkit.Equal(t, lookup, findings.String(), "")
	}
}

func TestALookupIsNotOfferedAWriter(t *testing.T) {
	const writer = `"orders.refund"`
	_, ofTool := loadText("name: a\ndescription: d\nservice: orders.refnd\nrights: []\nmutating: true\n")
	wantFinding(t, ofTool, "did you mean "+writer)
	_, ofLookup := loadText(withLookup + "{service: orders.refnd}")
	wantFinding(t, ofLookup, `unknown service "orders.refnd"`)
	testkit.Equal(t, "the writer is named", strings.Contains(ofLookup.String(), writer), false)
}

func TestAConstantThatTheServiceRefusesIsAnError(t *testing.T) {
	set, findings := loadText("name: a\ndescription: d\nservice: orders.list\nrights: [orders.read]\nmutating: false\ninput: {limit: 1000}\n")
	testkit.Equal(t, "loaded", set != nil, false)
	testkit.Contains(t, findings.String(), "6:16: orders.list would refuse this in every call", "200")
}
