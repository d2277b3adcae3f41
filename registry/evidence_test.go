package registry

import (
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

func TestEveryWritingServiceHasEvidenceOrSaysWhyNot(t *testing.T) {
	cat, _ := newCatalogue(Options{}, nil, nil)
	for _, entry := range store.Builtin().Entries {
		if !entry.Mutating {
			continue
		}
		contract, err := cat.find(entry.Name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := contract.CompiledEffect(); err != nil {
			t.Errorf("%s: %v", entry.Name, err)
		}
		if effect := entry.Effect; !effect.Settles() && (effect.Evidence == nil || effect.Evidence.Lacking == "") {
			t.Errorf("%s does not say how a write in doubt is settled, or why it cannot be", entry.Name)
		}
	}
}
