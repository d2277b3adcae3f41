package policy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Claim is what a plan, or one of its effects, asks for. It is worked out from the plan alone.
type Claim struct {
	// Refusal is set if it can never run, as when a guard fails.
	Refusal *Refusal
	// Charges are what it takes from limits, and Uses what it comes to in each measure.
	Charges []Charge
	Uses    []Use
	// Holds are why a person is needed, whatever has been spent.
	Holds []Hold
	// Records are what that person would see.
	Records Records
	Locks   plan.Locks
	// CarriesOn says that the plan has begun, so that its records are checked one by one.
	CarriesOn bool

	// held has the Holds, and heldEffects the places of the effects that are a cause of one.
	held        map[Hold]bool
	heldEffects map[int]bool
	// judging is the place of the effect that a new hold is about, or 0.
	judging int
	// charged and budgeted find the Charges that a later effect or row adds to.
	charged  map[chargeKey]int
	budgeted map[Counter]bucketPlace
}

// Assess evaluates the tool's policy and the caller's profile on a plan.
func Assess(p *plan.Plan) Claim {
	claim := Claim{Locks: p.Locks()}
	if claim.Refusal = checkGuards(p); claim.Refusal == nil && p.Tool.Mutating {
		claim.Refusal = claim.addPlan(p)
		claim.Records = recordsOf(p)
	}
	return claim
}

// AssessRest is Assess for what is left of a stored plan. The tool's budgets were
// charged for all of it when it began.
func AssessRest(p *plan.Plan) Claim {
	claim := Assess(p)
	claim.CarriesOn, claim.Locks = true, nil
	claim.Charges = slices.DeleteFunc(claim.Charges, func(c Charge) bool { return c.Measure.Budget() != "" })
	claim.Uses = slices.DeleteFunc(claim.Uses, func(use Use) bool { return use.Seq == 0 })
	return claim
}

// AssessEffect is Assess for one effect of a plan that has been let through,
// just before it is sent. The tool's own policy has had its say on the whole.
func AssessEffect(p *plan.Plan, e *plan.Effect) Claim {
	claim := Claim{Locks: e.Locks, CarriesOn: true, Refusal: checkService(e, p.Size() > 1)}
	if claim.Refusal == nil {
		claim.Refusal = claim.addEffect(p, e)
	}
	return claim
}

func (claim *Claim) addPlan(p *plan.Plan) *Refusal {
	var refusal *Refusal
	if p.Batch != nil {
		refusal = cmp.Or(claim.addRows(p), claim.addTool(p))
	} else {
		refusal = claim.addCall(p, p.Effects)
	}
	if refusal != nil {
		return refusal
	}
	claim.Uses = slices.DeleteFunc(claim.Uses, func(use Use) bool { return use.Seq == 0 && use.Amount == 0 && measure.Name(use.Scope).Budget() != "" })
	// Sums come first, so that a list which is cut short still has them.
	slices.SortStableFunc(claim.Charges, func(a, b Charge) int {
		return min(1, len(a.recordKey)) - min(1, len(b.recordKey))
	})
	return nil
}

// addCall adds one call of a tool, with those of its effects that are yet to be made.
func (claim *Claim) addCall(p *plan.Plan, effects []*plan.Effect) *Refusal {
	if refusal := checkRecordsExist(effects); refusal != nil {
		return refusal
	}
	for _, e := range effects {
		if refusal := checkService(e, len(effects) > 1); refusal != nil {
			return refusal
		}
	}
	if p.Row.Number != 0 && len(effects) > 0 {
		claim.judging = effects[0].Seq
	}
	if refusal := claim.addTool(p); refusal != nil {
		return refusal
	}
	claim.judging = 0
	if p.UndoesApproved {
		claim.hold(Hold{Kind: UndoesApproved})
	}
	if p.Profile.HoldsUnknown(p.Tool) {
		claim.hold(Hold{Kind: UnknownEffect, Text: p.Tool.Name})
	}
	for _, e := range effects {
		if refusal := claim.addEffect(p, e); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (claim *Claim) hold(h Hold) {
	if claim.held == nil {
		claim.held, claim.heldEffects = map[Hold]bool{}, map[int]bool{}
	}
	if !claim.held[h] {
		claim.Holds = append(claim.Holds, h)
	}
	claim.held[h], claim.heldEffects[claim.judging] = true, true
}

// Causes returns the places of the effects that need a person by themselves, and not only in a sum.
func (claim *Claim) Causes(d Decision) map[int]bool {
	causes := map[int]bool{}
	maps.Copy(causes, claim.heldEffects)
	for _, c := range d.Charges {
		for _, seq := range c.effects {
			causes[seq] = causes[seq] || c.Over()
		}
	}
	return causes
}

// applyRule holds or refuses a call that a rule applies to.
func (claim *Claim) applyRule(rule registry.Rule) *Refusal {
	if !rule.Approvable {
		return &Refusal{Reason: ProfileRule, Message: rule.Message}
	}
	claim.hold(Hold{Kind: ByRule, Text: rule.Message})
	return nil
}

// checkService applies the service's own refusals, which bind every tool and every caller.
func checkService(e *plan.Effect, isOneOfMany bool) *Refusal {
	message, err := e.Refusal()
	switch {
	case err != nil && e.Unreadable != nil:
		return Refusef(LookupFailed, "%s is safe only once its records have been read, and they could not be: %v", e.Service.Name, err)
	case err != nil:
		return unchecked("the safety of "+e.Service.Name, err)
	case message != "" && isOneOfMany && e.Record != "":
		return Refusef(Unsafe, "%s: %s", e.Name, message)
	case message != "":
		return &Refusal{Reason: Unsafe, Message: message}
	}
	return nil
}

// checkRecordsExist comes first, since nobody can approve a change to a record that they were not shown.
func checkRecordsExist(effects []*plan.Effect) *Refusal {
	var missing []string
	var first *service.Error
	for _, e := range effects {
		if err := e.Missing(); err != nil {
			missing, first = append(missing, err.Error()), cmp.Or(first, err)
		}
	}
	if missing == nil {
		return nil
	}
	return &Refusal{Reason: LookupFailed, Message: sentence.Briefly(missing, 20), OfStore: first}
}
