package registry_test

import (
	"os"
	"path"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// FuzzLoad has each file alone. Here a service file and a measure file meet the files that use them.
func FuzzServiceAndMeasure(f *testing.F) {
	read := func(name string) string {
		text, err := os.ReadFile("../examples/wallet/tools.d/" + name)
		testkit.Check(f, err)
		return string(text)
	}
	const tool = `name: credit
description: Give credit.
service: wallet.credit
rights: [orders.refund, customers.read]
mutating: true
arguments:
  type: object
  required: [customer_id, amount_minor]
  properties:
    customer_id: {type: integer, minimum: 1}
    amount_minor: {type: integer, minimum: 1}
`
	const profile = "kind: profile\nname: clerk\ndescription: Gives credit.\ntools: [credit]\nlimits: [{measure: credit_given, max: 10.00 USD}]\n"
	load := func(services, measure string) (map[string]string, *registry.Set, toolfile.Findings) {
		texts := map[string]string{"services.yaml": services, "measure.yaml": measure, "tool.yaml": tool, "profile.yaml": profile}
		files := fstest.MapFS{}
		for name, text := range texts {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		set, findings := registry.Options{Files: files}.Load(nil)
		return texts, set, findings
	}
	wallet, given := read("services/wallet.yaml"), read("credit_given.yaml")
	_, _, findings := load(wallet, given)
	testkit.Check(f, findings.Err())
	f.Add(wallet, given)
	f.Add(wallet, "kind: measure\nname: credit_given\nunit: percent\nlabel: credit\n")
	f.Add("kind: service\nrecords: {A: {$ref: A}}\nservices: [{name: wallet.credit, route: GET /api/admin/x/a, output: {$ref: A}}]\n", given)
	f.Fuzz(func(t *testing.T, services, measure string) {
		texts, set, findings := load(services, measure)
		if (set == nil) != (findings.Err() != nil) {
			t.Fatalf("loaded = %t with the findings:\n%s", set != nil, findings)
		}
		for _, at := range findings {
			text, isOurs := texts[path.Base(at.File)]
			if !isOurs {
				t.Fatalf("in no file of the folder: %s", at)
			}
			wantInside(t, text, at)
		}
		if set != nil {
			wantObjectSchema(t, set.Tool("credit").Listing(new(registry.Profile), "").InputSchema)
		}
	})
}
