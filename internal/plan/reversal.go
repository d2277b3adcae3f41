package plan

import (
	"bytes"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Reversal is the before-image of one change: how to take it back, and what it
// left. It holds only the fields that the change set. It is a stored format.
type Reversal struct {
	// Service made the change. Its effect names the inverse.
	Service  string `json:"service"`
	Embedded bool   `json:"embedded,omitempty"`
	// Input is always sent, and is nil if the change changed nothing. Each of
	// Restores is sent only if the field still holds what Left has.
	Input    jsonvalue.Object `json:"input"`
	Restores jsonvalue.Object `json:"restores,omitempty"`
	Left     jsonvalue.Object `json:"left,omitempty"`
	// Expects has what the change left in further fields of the record. They are
	// about one Target within it, such as one email of a group.
	Expects map[string]Expected `json:"expected,omitempty"`
	Target  string              `json:"target,omitempty"`
	// Mirrored has, by record, the field that the change has moved from its other side.
	Mirrored map[string]string `json:"mirrored,omitempty"`
	// Marker is the one that the change carried, or "". Watched has hashes of what it left in the record that it created.
	Marker  string            `json:"marker,omitempty"`
	Watched map[string]string `json:"watched,omitempty"`
	// Restored are the fields that an undo in part has put back. Overtaken are
	// those that somebody else had put back by then. Neither is sent again.
	Restored  []string `json:"restored,omitempty"`
	Overtaken []string `json:"overtaken,omitempty"`
}

// Expected is the Hash of a value that a change left, and whether that was a new one.
type Expected struct {
	Hash  string `json:"hash"`
	Moved bool   `json:"moved,omitempty"`
}

func (e *Effect) hasInverse() bool { return e.Declared != nil && e.Declared.Inverse != nil }

// isPermanent reports whether the inverse cannot be sent on this record.
func (e *Effect) isPermanent() bool {
	if e.Declared.Inverse.Unless == nil {
		return false
	}
	permanent, _ := e.Declared.Inverse.Unless.Test(e.view())
	return permanent
}

// A Permanence says why a write will have no before-image. It is a stored format.
type Permanence struct {
	// Kind is a code, and Stays the effect's sentence.
	Kind, Stays string
}

var permanentKinds = map[string]ObstacleKind{"unknown_effect": UnknownEffect, "no_inverse": NoInverse, "private": Private, "unread": Unread}

// Obstacle returns it as one.
func (p Permanence) Obstacle() *Obstacle {
	return &Obstacle{Kind: permanentKinds[p.Kind], Text: p.Stays}
}

// Permanence is nil if the effect can be taken back. private says that its call has sensitive arguments.
func (e *Effect) Permanence(private bool) *Permanence {
	switch {
	case e.Declared == nil:
		return &Permanence{Kind: "unknown_effect"}
	case !e.hasInverse() || e.isPermanent():
		return &Permanence{Kind: "no_inverse", Stays: e.Declared.Stays}
	case private:
		return &Permanence{Kind: "private"}
	case e.Readable() && !e.HasBefore():
		return &Permanence{Kind: "unread"}
	}
	return nil
}

// Reversal returns how to take the effect back, or nil if it cannot be. after is
// the service's reply, or nil while there is none.
func (e *Effect) Reversal(after any, marker string) *Reversal {
	if e.Undo != nil || e.Permanence(false) != nil {
		return nil
	}
	inverse, scope := e.Declared.Inverse, maps.Clone(e.view())
	scope["after"] = after
	r := &Reversal{Service: e.Service.Name, Embedded: e.Service.Embedded, Restores: jsonvalue.Object{}, Left: jsonvalue.Object{}}
	// A count that changed nothing is in the store's ledger too.
	if sent, _ := e.Outgoing(marker); len(e.Declared.Sends) > 0 && bytes.Contains(jsonvalue.MustEncode(sent), []byte(marker)) {
		r.Marker = marker
	}
	if inverse.If != nil {
		if needed, err := inverse.If.Test(scope); err != nil {
			return nil
		} else if !needed {
			return r
		}
	}
	var err error
	if r.Input, err = inverse.Request.Evaluate(scope); err != nil {
		return nil
	}
	for name, program := range inverse.Restores {
		if _, set := e.Request[name]; !set {
			continue
		}
		if old, present, _ := program.Run(scope); present {
			r.Restores[name] = old
		}
	}
	r.noteWhatWasLeft(e, after)
	if r.changedNothing() {
		return &Reversal{Service: r.Service, Embedded: r.Embedded}
	}
	r.noteExpected(e, scope)
	r.noteMirrored(inverse)
	r.Watched = watched(inverse, after)
	return r
}

// watched is nil if the inverse watches nothing, or there is no record.
func watched(inverse *registry.Inverse, record any) map[string]string {
	if inverse.Watches == nil || record == nil {
		return nil
	}
	value, _, _ := inverse.Watches.Run(expression.Scope{"after": record})
	fields, _ := value.(map[string]any)
	hashes := map[string]string{}
	for name, field := range fields {
		hashes[name] = jsonvalue.Hash(field)
	}
	return hashes
}

// changedNothing reports whether each field was left as it had been.
func (r *Reversal) changedNothing() bool {
	for name, left := range r.Left {
		if _, always := r.Input[name]; always && !jsonvalue.Equal(left, r.old(name)) {
			return false
		}
	}
	for name, old := range r.Restores {
		if left, known := r.Left[name]; !known || !jsonvalue.Equal(left, old) {
			return false
		}
	}
	return len(r.Restores) > 0
}

// moved reports whether the change gave a field another value.
func (r *Reversal) moved(field string) bool {
	left, wasSet := r.Left[field]
	return wasSet && !jsonvalue.Equal(left, r.old(field))
}

// old returns what a field held, in the form in which it is compared. Input may send it in another.
func (r *Reversal) old(field string) any {
	if old, isRestored := r.Restores[field]; isRestored {
		return old
	}
	return r.Input[field]
}

// noteWhatWasLeft goes by the reply where it can, since the store tidies what it is sent.
func (r *Reversal) noteWhatWasLeft(e *Effect, after any) {
	inverse := e.Declared.Inverse
	target, err := inverse.Request.Service.CompiledEffect()
	if err != nil || target == nil || target.BeforeType == nil {
		return
	}
	replyIsRecord := after != nil && target.BeforeType.Name != "" && e.Service.DataType.Name == target.BeforeType.Name
	for _, name := range slices.Concat(slices.Collect(maps.Keys(r.Input)), slices.Collect(maps.Keys(r.Restores))) {
		reader := fieldReader(target, name)
		sent, wasSent := e.Request[name]
		switch {
		case reader != nil && replyIsRecord:
			r.Left[name] = valueIn(reader, after)
		case reader != nil && wasSent:
			r.Left[name] = sent
		}
	}
}

func (r *Reversal) noteExpected(e *Effect, scope expression.Scope) {
	r.Expects = map[string]Expected{}
	for name, program := range e.Declared.Inverse.Expects {
		if program.Uses("after") && scope["after"] == nil {
			continue
		}
		left, _, _ := program.Run(scope)
		r.Expects[name] = Expected{Hash: jsonvalue.Hash(left), Moved: !jsonvalue.Equal(left, e.field(name))}
	}
	// The target is named by the fields that the request and its inverse share, such as a group's id and an email.
	target := map[string]any(maps.Clone(r.Input))
	maps.DeleteFunc(target, func(name string, _ any) bool { return e.Request[name] == nil })
	if len(r.Restores) == 0 {
		r.Target = jsonvalue.Hash(target)
	}
}

// noteMirrored names the records that have joined or left a list.
func (r *Reversal) noteMirrored(inverse *registry.Inverse) {
	r.Mirrored = map[string]string{}
	for name, mirror := range inverse.Mirrors {
		old, left := recordNames(mirror.Record, r.Restores[name]), recordNames(mirror.Record, r.Left[name])
		for _, names := range []map[string]bool{old, left} {
			for record := range names {
				if old[record] != left[record] {
					r.Mirrored[record] = mirror.Field
				}
			}
		}
	}
}

func recordNames(kind string, ids any) map[string]bool {
	list, _ := ids.([]any)
	names := map[string]bool{}
	for _, id := range list {
		names[recordName(kind, id)] = true
	}
	return names
}

// field returns one of the record's own, or nil.
func (e *Effect) field(name string) any {
	record, _ := e.Before().(map[string]any)
	return record[name]
}

// fieldReader returns the expression that reads a request's field from the record, or nil.
func fieldReader(declared *registry.Effect, field string) *expression.Program {
	if declared == nil || declared.Inverse == nil {
		return nil
	}
	return declared.Inverse.Restores[field]
}

// valueIn evaluates an expression on a record. What cannot be read counts as absent.
func valueIn(program *expression.Program, record any) any {
	value, _, _ := program.Run(expression.Scope{"before": record})
	return value
}

// Values returns what the record holds in each field that the request sets.
func (e *Effect) Values() map[string]any {
	values := map[string]any{}
	for name := range e.Request {
		if reader := fieldReader(e.Declared, name); reader != nil && e.HasBefore() {
			values[name] = valueIn(reader, e.Before())
		}
	}
	return values
}
