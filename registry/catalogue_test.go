package registry_test

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A load compiles a catalogued service's input only when a call first needs it.
func TestEveryCataloguedServiceCompiles(t *testing.T) {
	services := registry.Options{}.AllServices()
	if len(services) == 0 {
		t.Fatal("the catalogue is empty")
	}
	for _, s := range services {
		if _, err := registry.NewContract(s); err != nil {
			t.Errorf("%s: %v", s.Name, err)
		}
	}
}
