package plan

import (
	"cmp"
	"maps"
	"slices"
)

// A Forecast says how the records will be once the effects of an undo that are
// only planned so far have run. What it cannot tell, each effect's turn decides.
type Forecast struct {
	// restored has, by record and field, the values that will have been put back.
	restored map[string]map[string]any
	// unknown has the parts that will have moved, to values that are not known.
	unknown map[part]bool
	// remainders has, by row, what will be left of each change.
	remainders map[int64]Standing
	// pending has, by lock and by mirrored record, the places of the effects that will have been sent.
	pending map[string][]int
}

// A part of a record is a field. An expected one has a Reversal's Target, and stands for them all if it has no name.
type part struct{ record, target, field string }

// NewForecast returns one in which nothing has run.
func NewForecast() *Forecast {
	return &Forecast{restored: map[string]map[string]any{}, unknown: map[part]bool{}, remainders: map[int64]Standing{}, pending: map[string][]int{}}
}

// Add takes in an undo's effect, with the request that it will send. That is nil if it sends none.
func (f *Forecast) Add(e *Effect, request map[string]any) {
	u := e.Undo
	f.remainders[u.Row] = u.Remainder(e, request != nil)
	if request == nil {
		return
	}
	for _, key := range slices.AppendSeq(slices.Clone(e.Locks), maps.Keys(u.Mirrored)) {
		f.pending[key] = append(f.pending[key], e.Seq)
	}
	if f.restored[e.Record] == nil {
		f.restored[e.Record] = map[string]any{}
	}
	for name, value := range request {
		// A field may be sent in another form than the one in which it is compared.
		if old, isRestored := u.Restores[name]; isRestored {
			value = old
		}
		f.restored[e.Record][name] = value
		delete(f.unknown, part{record: e.Record, field: name})
	}
	for name, left := range u.Expects {
		if left.Moved {
			f.unknown[part{e.Record, u.Target, name}] = true
		}
	}
	if len(u.Expects)+len(u.Restores) == 0 {
		f.unknown[part{record: e.Record, target: u.Target}] = true
	}
	for record, field := range u.Mirrored {
		f.unknown[part{record: record, field: field}] = true
	}
}

// pendingAround counts the effects that will have changed a record that an undo reads. f may be nil.
func (f *Forecast) pendingAround(e *Effect) int {
	if f == nil {
		return 0
	}
	places := map[int]bool{}
	for _, key := range slices.Concat(e.Locks, cmp.Or(e.around, e).Locks, []string{e.Record}) {
		for _, seq := range f.pending[key] {
			places[seq] = true
		}
	}
	return len(places)
}

// NoteLater gives e's Undo the changes that came after it, of those that each record has had.
func (f *Forecast) NoteLater(e *Effect, changes map[string][]Standing) {
	u := e.Undo
	u.Later, u.undoneMarkers = f.after(u.Row, changes[e.Record]), []any{}
	if e.JudgesByMarkers() {
		for _, later := range f.after(u.Row, changes[AnyMarked]) {
			if later.Undone {
				u.undoneMarkers = append(u.undoneMarkers, later.Reversal.Marker)
			}
		}
	}
	for _, record := range slices.Sorted(maps.Keys(u.Mirrored)) {
		// Two changes from the same side are about different links.
		fromSameSide := func(later Standing) bool { return later.Record != record }
		u.Across = append(u.Across, slices.DeleteFunc(f.after(u.Row, changes[record]), fromSameSide)...)
	}
}

// after returns the changes that came after a row, as they will stand.
func (f *Forecast) after(row int64, changes []Standing) (later []Standing) {
	for _, change := range changes {
		if remainder, planned := f.remainders[change.Row]; planned {
			change = remainder
		}
		if change.Row > row {
			later = append(later, change)
		}
	}
	return later
}

// values returns what the fields that e sets will hold. f may be nil.
func (f *Forecast) values(e *Effect) map[string]any {
	values := e.Values()
	if f != nil {
		maps.Copy(values, f.restored[e.Record])
	}
	return values
}

// mayMove reports whether a list will have changed from its other side. f may be nil.
func (f *Forecast) mayMove(e *Effect, field string) bool {
	return f != nil && f.unknown[part{record: e.Record, field: field}]
}

// mayMoveExpected reports whether an expected field may not stay as e has read it. f may be nil.
func (f *Forecast) mayMoveExpected(e *Effect, field string) bool {
	if f == nil {
		return false
	}
	_, restored := f.restored[e.Record][field]
	return restored || f.unknown[part{e.Record, e.Undo.Target, field}] || f.unknown[part{record: e.Record, target: e.Undo.Target}]
}
