package plan

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Locks are the records that a write holds while it runs. Writes that read
// nothing first share a record, since their order is the store's business.
// Any other write has it to itself.
type Locks struct {
	// Keys are hashes. The first is that of the changed record, if that is known.
	Keys      []string
	Exclusive bool
	// Yielding marks a write that has read its record only so that it can be undone.
	// It takes turns with running writes, but never holds up or is refused for one.
	Yielding bool
}

// Conflicts reports whether two writes must take turns.
func (l Locks) Conflicts(other Locks) bool {
	shared := slices.ContainsFunc(l.Keys, func(key string) bool { return slices.Contains(other.Keys, key) })
	return shared && (l.Exclusive || other.Exclusive)
}

// addRead names a record by how it is read, so that a lookup and an effect
// agree on it.
func (l *Locks) addRead(r *registry.Request, input map[string]any) {
	if r.Constant() {
		return
	}
	s, input := r.Service.Canonical(input)
	if key := jsonvalue.Hash(s.Name, input); !slices.Contains(l.Keys, key) {
		l.Keys = append(l.Keys, key)
	}
}
