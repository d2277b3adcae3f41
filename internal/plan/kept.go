package plan

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A decoded record takes about seven times its text. So a plan of many effects keeps
// its records as compressed text, and decodes one again when it is needed.

// A fleeting value lasts until the next collection, and is then made again.
type fleeting[T any] struct {
	mu   sync.Mutex
	last weak.Pointer[T]
}

func (f *fleeting[T]) get(build func() T) T {
	f.mu.Lock()
	defer f.mu.Unlock()
	value := f.last.Value()
	if value == nil {
		value = new(build())
		f.last = weak.Make(value)
	}
	return *value
}

// A keptRecord is a reply of the store. It is stored as that reply.
type keptRecord struct {
	// squeezed is empty if the record is held as value.
	squeezed squeezed
	value    any
	decoded  fleeting[any]
	// shared is decoded once and for all, for a reply that many effects keep parts of.
	shared     any
	decodeOnce sync.Once
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *squeezer) keep(value any) *keptRecord {
	buffer, _ := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = jsonvalue.AppendValue((*buffer)[:0], value)
	return &keptRecord{squeezed: s.squeeze(*buffer)}
}

func (k *keptRecord) isText() bool { return k.squeezed.bytes != nil }

func (k *keptRecord) get() any {
	if !k.isText() {
		return k.value
	}
	return k.decoded.get(func() any {
		value, _ := jsonvalue.Decode(k.squeezed.text()) // it was written from a value
		return value
	})
}

// share returns the same copy to every caller.
func (k *keptRecord) share() any {
	k.decodeOnce.Do(func() { k.shared = k.get() })
	return k.shared
}

func (k *keptRecord) encoded() []byte {
	if !k.isText() {
		return jsonvalue.AppendValue(nil, k.value)
	}
	return k.squeezed.text()
}

// UnmarshalJSON implements json.Unmarshaler.
func (k *keptRecord) UnmarshalJSON(text []byte) error {
	k.squeezed.bytes = bytes.Clone(text)
	return nil
}

// A textRead is one of an effect's reads whose reply is kept as text.
type textRead struct {
	name   string
	record *keptRecord
}

// A packing is an effect's scope and sizes in less room than their maps take.
type packing struct {
	// rest is all of the scope but for the text reads and before.
	rest []pair[string, any]
	// before is nil if the record was not read. It is kept apart, since it is often a small part of its read.
	before *keptRecord
	known  []pair[measure.Name, Size]
	faults map[measure.Name]error
	// said has, by message, the service's checks that apply or fail. With it, judging a plan decodes no record.
	said map[*sentence.Template]checked

	scope fleeting[expression.Scope]
}

// A checked is the outcome of one of a service's checks.
type checked struct {
	message string
	err     error
}

// isChecked reports whether the packing has the outcomes of the effect's checks and sizes. A late one's are not final.
func (e *Effect) isChecked() bool { return e.packed != nil && !e.IsLate() }

func (e *Effect) checkAll() (said map[*sentence.Template]checked) {
	// An undo only puts back what was there, and has no checks.
	if e.Declared == nil || e.IsLate() || e.draft.exact {
		return nil
	}
	note := func(check registry.Check, message string, err error) {
		if message == "" && err == nil {
			return
		}
		if said == nil {
			said = map[*sentence.Template]checked{}
		}
		said[check.Message] = checked{message, err}
	}
	for _, check := range slices.Concat(e.Declared.Refusals, e.Declared.Holds) {
		message, err := e.Check(check)
		note(check, message, err)
	}
	for _, check := range e.Declared.Notices {
		note(check, e.plannedNotice(check), nil)
	}
	return said
}

func (e *Effect) keepBefore() *keptRecord {
	if e.before == nil {
		return nil
	}
	for _, r := range e.textReads {
		if r.name == strings.TrimSpace(e.Declared.Before.Source) {
			return r.record
		}
	}
	return e.plan.reads.squeezer.keep(e.before)
}

type pair[K comparable, V any] struct {
	key   K
	value V
}

func pairsOf[K comparable, V any](m map[K]V) []pair[K, V] {
	pairs := make([]pair[K, V], 0, len(m))
	for key, value := range m {
		pairs = append(pairs, pair[K, V]{key, value})
	}
	return pairs
}

func mapOf[K comparable, V any](pairs []pair[K, V]) map[K]V {
	m := make(map[K]V, len(pairs))
	for _, p := range pairs {
		m[p.key] = p.value
	}
	return m
}

// pack lets go of what can be decoded again, if the effect is one of a plan that may have many.
func (e *Effect) pack() {
	if !e.plan.reads.keepsText {
		return
	}
	e.Subjects(nil)
	sizes, rest := e.Sizes(), maps.Clone(e.scope)
	packed := &packing{known: pairsOf(sizes.Known), before: e.keepBefore(), said: e.checkAll()}
	if len(sizes.Faults) > 0 {
		packed.faults = sizes.Faults
	}
	delete(rest, "before")
	for _, r := range e.textReads {
		delete(rest, r.name)
	}
	packed.rest = pairsOf(rest)
	e.packed, e.scope, e.before, e.sizes = packed, nil, nil, nil
}

// view returns the effect's whole scope. A name that is added to it may not last.
func (e *Effect) view() expression.Scope {
	if e.packed == nil {
		return e.scope
	}
	return e.packed.scope.get(func() expression.Scope {
		scope := expression.Scope(mapOf(e.packed.rest))
		for _, r := range e.textReads {
			scope[r.name] = r.record.get()
		}
		if e.packed.before != nil {
			scope["before"], _, _ = e.Declared.Before.Run(scope) // it has passed on these records
		}
		return scope
	})
}

func (p *packing) unpackSizes() Sizes {
	return Sizes{Known: mapOf(p.known), Faults: p.faults}
}

func (p *packing) size(name measure.Name) (Size, error) {
	for _, known := range p.known {
		if known.key == name {
			return known.value, nil
		}
	}
	return Size{}, p.faults[name]
}

// withScope returns a copy of the effect that has another scope and record.
func (e *Effect) withScope(scope expression.Scope, before any) *Effect {
	other := *e
	other.scope, other.before = scope, before
	other.textReads, other.packed = nil, nil
	return &other
}

// Before is the record as it was read, or nil if it was not.
func (e *Effect) Before() any {
	if e.packed != nil && e.packed.before != nil {
		return e.packed.before.get()
	}
	return e.before
}

// HasBefore reports whether the record was read.
func (e *Effect) HasBefore() bool {
	return e.before != nil || (e.packed != nil && e.packed.before != nil)
}
