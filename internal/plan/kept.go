package plan

import (
	"maps"
	"sync"
	"weak"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A decoded record takes about seven times its text. So a plan of many effects keeps
// its records as text, and decodes one again when it is needed.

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
	// text is nil if the record is held as value.
	text    []byte
	value   any
	decoded fleeting[any]
	// shared is decoded once and for all, for a reply that many effects keep parts of.
	shared     any
	decodeOnce sync.Once
}

func keepAsText(value any) *keptRecord {
	text := jsonvalue.AppendValue(make([]byte, 0, 4096), value)
	k := &keptRecord{text: append([]byte{}, text...)}
	k.decoded.get(func() any { return value })
	return k
}

func (k *keptRecord) get() any {
	if k.text == nil {
		return k.value
	}
	return k.decoded.get(func() any {
		value, _ := jsonvalue.Decode(k.text) // it was written from a value
		return value
	})
}

// share returns the same copy to every caller.
func (k *keptRecord) share() any {
	k.decodeOnce.Do(func() { k.shared = k.get() })
	return k.shared
}

func (k *keptRecord) encoded() []byte {
	if k.text == nil {
		return jsonvalue.AppendValue(nil, k.value)
	}
	return k.text
}

// UnmarshalJSON implements json.Unmarshaler.
func (k *keptRecord) UnmarshalJSON(text []byte) error {
	k.text = append([]byte{}, text...)
	return nil
}

// A textRead is one of an effect's reads whose reply is kept as text.
type textRead struct {
	name   string
	record *keptRecord
}

// pack takes out of the effect's scope what can be decoded again.
func (e *Effect) pack() {
	if len(e.textReads) == 0 {
		return
	}
	e.Subjects(nil)
	e.Sizes()
	e.unpacked, e.before = new(fleeting[expression.Scope]), nil
	_, e.hasPackedBefore = e.scope["before"]
	delete(e.scope, "before")
	for _, r := range e.textReads {
		delete(e.scope, r.name)
	}
}

// view returns the effect's whole scope, which must not be changed.
func (e *Effect) view() expression.Scope {
	if e.unpacked == nil {
		return e.scope
	}
	return e.unpacked.get(func() expression.Scope {
		scope := maps.Clone(e.scope)
		for _, r := range e.textReads {
			scope[r.name] = r.record.get()
		}
		if e.hasPackedBefore {
			scope["before"], _, _ = e.Declared.Before.Run(scope) // it has passed on these records
		}
		return scope
	})
}

// withScope returns a copy of the effect that has another scope and record.
func (e *Effect) withScope(scope expression.Scope, before any) *Effect {
	other := *e
	other.scope, other.before = scope, before
	other.textReads, other.unpacked, other.hasPackedBefore = nil, nil, false
	return &other
}

// Before is the record as it was read, or nil if it was not.
func (e *Effect) Before() any {
	if e.hasPackedBefore {
		return e.view()["before"]
	}
	return e.before
}

// HasBefore reports whether the record was read.
func (e *Effect) HasBefore() bool { return e.hasPackedBefore || e.before != nil }
