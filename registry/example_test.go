package registry_test

import (
	"fmt"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func Example() {
	_, findings, _ := registry.Load(registry.Options{Files: fstest.MapFS{"currency.yaml": {Data: []byte(`
name: currency
description: The currency that the store sells in.
service: store.settings
rights: []
mutating: false
result: data.curency
`)}}})
	for _, f := range findings {
		fmt.Printf("%d:%d: %s\n", f.Line, f.Column, f.Message)
	}
	// Output: 7:14: Settings has no field "curency"; did you mean "currency"?
}
