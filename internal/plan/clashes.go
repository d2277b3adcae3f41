package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A ClashError says that two rows of a batch set one field of one record. Each was planned
// without the other, so neither the limits nor an approver would see what they come to.
type ClashError struct {
	First int
	// Field is "" if no one field is the cause.
	Field string
}

func (e ClashError) Error() string {
	if e.Field == "" {
		return fmt.Sprintf("row %d already changes that record, or creates it; make them one row, or two batches", e.First)
	}
	return fmt.Sprintf("row %d sets %s of the same record; make them one row, or two batches", e.First, e.Field)
}

// clashes returns a fault for each row that clashes with an earlier one.
func (p *Plan) clashes() (faults []RowFault) {
	type target struct{ address, field string }
	setBy := map[target]int{}
	for _, row := range p.Batch.Rows {
		var clash *ClashError
		for _, e := range row.Effects {
			address, fields := e.sets()
			for _, field := range fields {
				if first := setBy[target{address, field}]; first == 0 {
					setBy[target{address, field}] = row.Row.Number
				} else if first != row.Row.Number && clash == nil {
					clash = &ClashError{first, field}
				}
			}
		}
		if clash != nil {
			faults = append(faults, RowFault{row.Row, *clash})
		}
	}
	return faults
}

// sets returns a hash of where the effect goes, such as a variant's stock at one location, and the fields that it sets there.
func (e *Effect) sets() (address string, fields []string) {
	switch {
	case e.AwaitsRecord():
		return "", nil
	case e.RecordKey == "":
		return e.Hash(), []string{""}
	}
	request, ids := essential(e.Service, e.Request), map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(request)) {
		isRestored := e.Declared.Inverse != nil && e.Declared.Inverse.Restores[name] != nil
		// Text that an inverse takes back without restoring anything names a member of a list.
		_, isText := request[name].(string)
		isMember := isText && e.Service.Idempotent && e.Declared.Inverse != nil && len(e.Declared.Inverse.Restores) == 0
		if e.Declared.ID.Reads("request", name) || (strings.HasSuffix(name, "_id") && !isRestored) || isMember {
			ids[name] = request[name]
		} else {
			fields = append(fields, name)
		}
	}
	// Two amounts that add up, or one amount and "all of it", clash whichever fields say so.
	if fields == nil || !e.Service.Idempotent {
		fields = append(fields, "")
	}
	return jsonvalue.Hash(e.Service.Name, e.RecordKey, ids), fields
}

// Queues groups effects that must go one after another: those on one record, those whose record
// is not known yet, and in a batch those that are judged by one record, as a product's variants are.
func Queues(effects []*Effect) (queues [][]*Effect) {
	joined := map[string]string{}
	root := func(lock string) string {
		for joined[lock] != "" {
			lock = joined[lock]
		}
		return lock
	}
	for _, e := range effects {
		if e.plan.Row.Number == 0 || e.RecordKey == "" {
			continue
		}
		for _, lock := range e.readLocks {
			if own, other := root(e.RecordKey), root(lock); own != other {
				joined[own] = other
			}
		}
	}
	places := map[string]int{}
	for _, e := range effects {
		at, found := places[root(e.RecordKey)]
		if !found {
			at, queues = len(queues), append(queues, nil)
			places[root(e.RecordKey)] = at
		}
		queues[at] = append(queues[at], e)
	}
	return queues
}
