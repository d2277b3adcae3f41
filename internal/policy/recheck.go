package policy

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// A Recheck is an effect of a plan, as it was planned and as it would be sent now.
type Recheck struct {
	Planned, Fresh *plan.Effect
	// Approved says that a person saw the planned record.
	Approved bool
	// Own has the fields that the plan's own earlier effects have set on the record, or is nil.
	Own map[string]any
}

// dependsOnEarlier reports whether the effect depends on the plan's earlier ones, so
// that the judgement of the whole plan could not be final.
func (r Recheck) dependsOnEarlier() bool { return r.Planned.IsLate() || r.Own != nil }

// Changed names what somebody else has changed that the effect sets, that policy
// reads, or that an approver saw.
func (r Recheck) Changed(p *plan.Plan) (fields []string) {
	if !r.Planned.HasBefore() || r.Planned == r.Fresh {
		return nil
	}
	if !r.Fresh.HasBefore() {
		return []string{"whole record"}
	}
	was, is := r.Planned.Values(), r.Fresh.Values()
	for name, value := range was {
		own, isOwn := r.Own[name]
		if !jsonvalue.Equal(is[name], value) && (!isOwn || !jsonvalue.Equal(is[name], own)) {
			fields = append(fields, name)
		}
	}
	if fields == nil && r.Own == nil {
		fields = r.changedInRecord(p)
	}
	if fields == nil && !r.dependsOnEarlier() {
		fields = r.moved()
	}
	slices.Sort(fields)
	return fields
}

func (r Recheck) changedInRecord(p *plan.Plan) (fields []string) {
	records := Records{Volatile: volatile(p, r.Planned, nil)}
	before, _ := plan.Steady(r.Planned.Before(), records.Volatile).(map[string]any)
	now, _ := plan.Steady(r.Fresh.Before(), records.Volatile).(map[string]any)
	// A row of a list may lack a field of the record, so only those in both count.
	for name, was := range before {
		is, inBoth := now[name]
		matters := r.Approved || p.Target().Mentions(name) || p.Profile.Mentions(name)
		if inBoth && matters && !jsonvalue.Equal(was, is) {
			fields = append(fields, name)
		}
	}
	return fields
}

// moved also sees a change to what no field of the request names, such as the
// stock that a count replaces: the way back is then another one.
func (r Recheck) moved() []string {
	if was, is := r.Planned.Reversal(nil, ""), r.Fresh.Reversal(nil, ""); was != nil && is != nil && jsonvalue.Hash(was.Input) != jsonvalue.Hash(is.Input) {
		return []string{"starting value"}
	}
	return r.grown()
}

// grown names the measures in which the effect is now larger than it was judged to be.
func (r Recheck) grown() (names []string) {
	was := r.Planned.Sizes()
	for name, size := range r.Fresh.Sizes().Known {
		if planned := was.Known[name]; was.Faults[name] == nil && (size.Amount > planned.Amount || size.Percent > planned.Percent) {
			names = append(names, "size in "+r.Fresh.Declared.Meanings.Of(name).Noun)
		}
	}
	return names
}
