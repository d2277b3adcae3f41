package plan

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Locks are hashes of the records that a write has to itself while it runs.
// The first is that of the changed record, if that is known.
type Locks []string

// Locks returns those of a plan whose every effect is on one record, or nil.
func (p *Plan) Locks() Locks {
	isElsewhere := func(e *Effect) bool { return e.Undo != nil || e.RecordKey != p.Effects[0].RecordKey }
	if len(p.Effects) == 0 || slices.ContainsFunc(p.Effects, isElsewhere) {
		return nil
	}
	return p.Effects[0].Locks
}

// addRead names a record by how it is read, so that a lookup and an effect agree on it.
func (l *Locks) addRead(r *registry.Request, input map[string]any) {
	if !r.Constant() {
		l.add(readKey(r.Service.Name, input))
	}
}

func (l *Locks) add(keys ...string) {
	for _, key := range keys {
		if !slices.Contains(*l, key) {
			*l = append(*l, key)
		}
	}
}
