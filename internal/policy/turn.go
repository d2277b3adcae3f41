package policy

import (
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// AssessEffect is Assess for one effect of a plan that has been let through,
// just before it is sent. The tool's own policy has had its say on the whole.
func AssessEffect(p *plan.Plan, e *plan.Effect) Claim {
	claim := Claim{Locks: e.Locks, CarriesOn: true, Refusal: checkService(p, e)}
	if p.Profile != nil && claim.Refusal == nil {
		claim.Refusal = claim.addEffect(p, e, map[chargeKey]int{})
	}
	return claim
}

// A Turn is an effect of a plan, as it was planned and as it would be sent now.
type Turn struct {
	Planned, Fresh *plan.Effect
	// Approved says that a person saw the planned record.
	Approved bool
	// Own has the fields that the plan's own earlier effects have set on the record, or is nil.
	Own map[string]any
}

// Rejudged reports whether the effect depends on the plan's earlier ones, so
// that the judgement of the whole plan could not be final.
func (t Turn) Rejudged() bool { return t.Planned.IsLate() || t.Own != nil }

// Changed names what somebody else has changed that the effect sets, that policy
// reads, or that an approver saw.
func (t Turn) Changed(p *plan.Plan) (fields []string) {
	if t.Planned.Before == nil {
		return nil
	}
	if t.Fresh.Before == nil {
		return []string{"whole record"}
	}
	was, is := t.Planned.Values(), t.Fresh.Values()
	for name, value := range was {
		own, isOwn := t.Own[name]
		if !jsonvalue.Equal(is[name], value) && (!isOwn || !jsonvalue.Equal(is[name], own)) {
			fields = append(fields, name)
		}
	}
	if fields == nil && t.Own == nil {
		fields = t.changedInRecord(p)
	}
	if fields == nil && !t.Rejudged() {
		fields = t.moved()
	}
	slices.Sort(fields)
	return fields
}

func (t Turn) changedInRecord(p *plan.Plan) (fields []string) {
	records := Records{Volatile: volatile(p, t.Planned, nil)}
	before, _ := records.steady(t.Planned.Before).(map[string]any)
	now, _ := records.steady(t.Fresh.Before).(map[string]any)
	// A row of a list may lack a field of the record, so only those in both count.
	for name, was := range before {
		is, inBoth := now[name]
		matters := t.Approved || p.Tool.Mentions(name) || p.Profile.Mentions(name)
		if inBoth && matters && !jsonvalue.Equal(was, is) {
			fields = append(fields, name)
		}
	}
	return fields
}

// moved also sees a change to what no field of the request names, such as the
// stock that a count replaces: the way back is then another one.
func (t Turn) moved() []string {
	if was, is := t.Planned.Reversal(nil), t.Fresh.Reversal(nil); was != nil && is != nil && jsonvalue.Hash(was.Input) != jsonvalue.Hash(is.Input) {
		return []string{"starting value"}
	}
	return t.grown()
}

// grown names the measures in which the effect is now larger than it was judged to be.
func (t Turn) grown() (names []string) {
	was, is := measureEffect(t.Planned), measureEffect(t.Fresh)
	for name, size := range is.sizes {
		if planned := was.sizes[name]; was.faults[name] == nil && (size.Amount > planned.Amount || size.Percent > planned.Percent) {
			names = append(names, "size in "+name.Noun())
		}
	}
	return names
}
