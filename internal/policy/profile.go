package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// A Use is an effect's size in one measure. The ledger keeps them all, so that
// a limit which is added later counts what came before.
type Use struct {
	Measure measure.Name
	// Record is a plan.Effect's RecordKey.
	Record string
	plan.Size
}

// A measured effect has its size in each measure, or why that cannot be told.
type measured struct {
	*plan.Effect
	sizes  map[measure.Name]plan.Size
	faults map[measure.Name]error
}

func measureEffect(e *plan.Effect) measured {
	m := measured{Effect: e, sizes: map[measure.Name]plan.Size{}, faults: map[measure.Name]error{}}
	for _, name := range measure.All() {
		size, err := e.Size(name)
		if err != nil {
			m.faults[name] = err
		} else if !size.IsZero() {
			m.sizes[name] = size
		}
	}
	return m
}

// cannotCheck refuses the call, and says so plainly if the record is what is lacking.
func (m measured) cannotCheck(what string, err error) *Refusal {
	if m.Unreadable != nil {
		return Refusef(LookupFailed, "%s needs the %s, which could not be read: %v", what, m.Declared.Record, m.Unreadable)
	}
	return unchecked(what, err)
}

// addProfile adds what the caller's profile asks of the plan.
func (claim *Claim) addProfile(p *plan.Plan) *Refusal {
	claim.Approvable = true
	switch {
	case p.Profile.HoldsUnknown(p.Tool):
		claim.Reasons = append(claim.Reasons, fmt.Sprintf("the effect of %s is not known, so no limit can judge it", p.Tool.Name))
	case p.Effect.Declared != nil && !p.Effect.Known():
		return Refusef(InvalidRequest, "the request is not one that %s accepts, so no limit can judge it; check the names and types of its fields", p.Effect.Service.Name)
	}
	effect := measureEffect(p.Effect)
	for _, name := range slices.Sorted(maps.Keys(effect.sizes)) {
		claim.Uses = append(claim.Uses, Use{name, effect.RecordKey, effect.sizes[name]})
	}
	for _, rule := range p.Profile.Rules {
		if refusal := claim.addRule(rule, effect, p.Caller); refusal != nil {
			return refusal
		}
	}
	for _, limit := range p.Profile.Limits {
		if refusal := claim.addLimit(limit, effect, p); refusal != nil {
			return refusal
		}
	}
	return nil
}

func (claim *Claim) addRule(rule registry.Rule, effect measured, caller map[string]any) *Refusal {
	what := "the rule on " + rule.Subject()
	if err := effect.faults[rule.Measure]; err != nil {
		return effect.cannotCheck(what, err)
	}
	_, applies := effect.sizes[rule.Measure]
	applies = applies || rule.Service == effect.Service.Name
	if applies && rule.When != nil {
		if effect.Before == nil && rule.When.Uses("before") {
			return effect.cannotCheck(what, errors.New("the effect has no record to read first"))
		}
		var err error
		if applies, err = effect.Test(rule.When, caller); err != nil {
			return unchecked(what, err)
		}
	}
	switch {
	case !applies:
	case !rule.Approvable:
		return &Refusal{Reason: ProfileRule, Message: rule.Message}
	case !slices.Contains(claim.Reasons, rule.Message):
		claim.Reasons = append(claim.Reasons, rule.Message)
	}
	return nil
}

func (claim *Claim) addLimit(limit measure.Limit, effect measured, p *plan.Plan) *Refusal {
	what := "the limit on " + limit.Subject()
	if err := effect.faults[limit.Measure]; err != nil {
		return effect.cannotCheck(what, err)
	}
	size, moves := effect.sizes[limit.Measure]
	if !moves {
		return nil
	}
	if p.Currency == "" && limit.Measure.Unit() == measure.Money {
		return Refusef(PolicyFailed, "%s could not be checked, because the store did not say its currency; try again in a minute", what)
	}
	claim.Charges = append(claim.Charges, newCharge(limit, size, effect.Effect, p.Currency))
	return nil
}
