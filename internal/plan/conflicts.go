package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A Standing is what is left of a change on the trail.
type Standing struct {
	Row    int64
	Record string
	// Reversal is nil if the change has no before-image, so that it may have moved any field.
	Reversal *Reversal
	Undone   bool
}

// AnyMarked stands, in a set of records, for every record to which a change has carried a marker.
const AnyMarked = "*"

// Records returns those that the change has moved a field of, and AnyMarked if it carried a marker.
func (s Standing) Records() []string {
	records := []string{s.Record}
	if s.Reversal == nil {
		return records
	}
	records = slices.AppendSeq(records, maps.Keys(s.Reversal.Mirrored))
	if s.Reversal.Marker != "" {
		records = append(records, AnyMarked)
	}
	return records
}

// holds reports whether a field's value is due to this change, or to somebody who overtook its undo.
func (s Standing) holds(record, field string) bool {
	switch r := s.Reversal; {
	case r == nil:
		return false
	case s.Record != record:
		return !s.Undone && r.Mirrored[record] == field
	case s.Undone:
		return slices.Contains(r.Overtaken, field)
	default:
		return r.moved(field) && !slices.Contains(r.Restored, field)
	}
}

// holdsExpected is holds for a field of Expects.
func (s Standing) holdsExpected(target, field string) bool {
	return s.Reversal != nil && !s.Undone && s.Reversal.Target == target && s.Reversal.Expects[field].Moved
}

// A Verdict on an Undo says which fields somebody else has changed since.
type Verdict struct {
	// Input is the request for the rest, or nil if nothing is to be sent.
	Input     map[string]any
	Conflicts []string
	// Obstacle names a later change that is in the way although no field conflicts, or is nil.
	Obstacle *Obstacle

	overtaken []string
}

// Judge compares what the change left with the record as e has just read it, or
// as the forecast has it. forecast is nil when the effect's turn has come.
func (u *Undo) Judge(e *Effect, forecast *Forecast) Verdict {
	current := forecast.values(e)
	u.overlookReturns(e, current, forecast)
	v, whole := u.judgeFields(e, current)
	if changed := append(u.unmetExpectations(e, forecast), u.changedInWatched(e, forecast)...); changed != nil {
		v.Conflicts, whole = append(v.Conflicts, changed...), true
	}
	restoresSome := slices.ContainsFunc(slices.Collect(maps.Keys(u.Restores)), func(name string) bool {
		_, kept := v.Input[name]
		return kept && !jsonvalue.Equal(current[name], u.Restores[name])
	})
	if whole || (len(u.Restores) > 0 && !restoresSome) {
		v.Input = nil
	}
	if obstacle := cmp.Or(u.obstacle(), u.declaredConflict(e, forecast)); obstacle != nil && v.Input != nil {
		return Verdict{Obstacle: obstacle}
	}
	return v
}

func (u *Undo) obstacle() *Obstacle {
	for _, later := range u.Later {
		if later.Reversal == nil && len(u.Left)+len(u.Expects) > 0 {
			return &Obstacle{Kind: LaterChange, Row: later.Row}
		}
	}
	for _, later := range u.Across {
		if later.holds(later.Record, u.Mirrored[later.Record]) {
			return &Obstacle{Kind: LaterList, Row: later.Row, Text: later.Record}
		}
	}
	return nil
}

// declaredConflict returns the first of the inverse's own conflicts that holds, or nil.
func (u *Undo) declaredConflict(e *Effect, forecast *Forecast) *Obstacle {
	if e.around == nil {
		return nil
	}
	if e.around.Unreadable != nil {
		return &Obstacle{Kind: Unreadable, Text: e.around.Unreadable.Error()}
	}
	declared, _ := u.Made.CompiledEffect() // its undo is planned, so it has compiled
	scope := maps.Clone(e.around.scope)
	scope["change"] = u.change(forecast.pendingAround(e))
	for _, check := range declared.Inverse.Conflicts {
		if holds, err := check.When.Test(scope); holds || err != nil {
			shown := expression.Scope{}
			for _, r := range declared.Inverse.Reads {
				shown[r.Name] = e.plan.Profile.Mask.Apply(scope[r.Name], r.Type())
			}
			return &Obstacle{Kind: DeclaredConflict, Text: e.message(check, shown)}
		}
	}
	return nil
}

// change is what the inverse's conflicts know of it. markers are its own, and those of the later changes that are undone.
func (u *Undo) change(pending int) map[string]any {
	markers := slices.Clone(u.undoneMarkers)
	if u.Marker != "" {
		markers = append(markers, u.Marker)
	}
	return map[string]any{"at": stamp(u.At), "since": stamp(u.At.Add(-clockSlack)), "markers": markers, "pending": pending}
}

// overlookReturns takes a list to hold what the change left if it differs only through undos
// from its other side: those put a record back at the end, and not in its place.
func (u *Undo) overlookReturns(e *Effect, current map[string]any, forecast *Forecast) {
	declared, _ := u.Made.CompiledEffect() // its undo is planned, so it has compiled
	for name, mirror := range declared.Inverse.Mirrors {
		returned := map[string]bool{}
		for _, later := range u.Later {
			if later.Undone && later.Reversal != nil && later.Reversal.Mirrored[e.Record] == name {
				returned[later.Record] = true
			}
		}
		others := func(ids any) []any {
			list, _ := ids.([]any)
			return slices.DeleteFunc(append([]any{}, list...), func(id any) bool { return returned[recordName(mirror.Record, id)] })
		}
		now, left := current[name], u.Left[name]
		sameRecords := forecast.mayMove(e, name) || maps.Equal(recordNames(mirror.Record, now), recordNames(mirror.Record, left))
		if len(returned) > 0 && sameRecords && jsonvalue.Equal(others(now), others(left)) {
			current[name] = left
		}
	}
}

// judgeFields also reports whether a conflict is in a field without which nothing can be sent.
func (u *Undo) judgeFields(e *Effect, current map[string]any) (v Verdict, whole bool) {
	v.Input = maps.Clone(e.Request)
	for _, name := range slices.Sorted(maps.Keys(u.Left)) {
		// The plan has found it in conflict, and nobody has judged sending it.
		if _, planned := v.Input[name]; !planned {
			continue
		}
		_, always := u.Input[name]
		old := u.old(name)
		// A value is somebody else's even if it is again what the change left.
		movedSince := u.moved(name) && slices.ContainsFunc(u.Later, func(later Standing) bool { return later.holds(e.Record, name) })
		switch now := current[name]; {
		case !always && !u.moved(name):
			delete(v.Input, name)
		case !movedSince && jsonvalue.Equal(now, u.Left[name]):
		case !movedSince && jsonvalue.Equal(now, old) && always:
		case !movedSince && jsonvalue.Equal(now, old):
			v.overtaken = append(v.overtaken, name)
			delete(v.Input, name)
		default:
			v.Conflicts, whole = append(v.Conflicts, name), whole || always
			delete(v.Input, name)
		}
	}
	return v, whole
}

func (u *Undo) unmetExpectations(e *Effect, forecast *Forecast) (fields []string) {
	for _, name := range slices.Sorted(maps.Keys(u.Expects)) {
		left := u.Expects[name]
		movedSince := left.Moved && slices.ContainsFunc(u.Later, func(later Standing) bool { return later.holdsExpected(u.Target, name) })
		if movedSince || (!forecast.mayMoveExpected(e, name) && left.Hash != jsonvalue.Hash(e.field(name))) {
			fields = append(fields, name)
		}
	}
	return fields
}

// changedInWatched names what somebody has changed in a record that the change created.
// If the undo is yet to take other changes to it back, that is judged in its turn.
func (u *Undo) changedInWatched(e *Effect, forecast *Forecast) (fields []string) {
	if u.Watched == nil || forecast.pendingAround(e) > 0 {
		return nil
	}
	declared, _ := u.Made.CompiledEffect() // its undo is planned, so it has compiled
	now := watched(declared.Inverse, e.Before())
	for _, name := range slices.Sorted(maps.Keys(u.Watched)) {
		if hash, isWatched := now[name]; isWatched && hash != u.Watched[name] {
			fields = append(fields, name)
		}
	}
	return fields
}

// Note keeps what a verdict has found, for Remainder.
func (u *Undo) Note(v Verdict) {
	u.conflicts = append(u.conflicts, v.Conflicts...)
	u.Overtaken = slices.Concat(u.Overtaken, v.overtaken)
}

// Remainder returns what is left of the change once e, its undo, has been sent or left out.
func (u *Undo) Remainder(e *Effect, sent bool) Standing {
	left := u.Reversal
	if sent && u.conflicts != nil {
		left.Restored = slices.DeleteFunc(slices.Sorted(maps.Keys(u.Restores)), func(name string) bool {
			return slices.Contains(u.conflicts, name) || slices.Contains(u.Overtaken, name)
		})
	}
	return Standing{Row: u.Row, Record: e.Record, Reversal: &left, Undone: sent && u.conflicts == nil}
}
