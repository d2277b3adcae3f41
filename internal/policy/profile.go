package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Use is an effect's size in one measure. The ledger keeps them all, so that
// a limit which is added later counts what came before.
type Use struct {
	Measure measure.Name
	// Record is a plan.Effect's RecordKey.
	Record string
	plan.Size
	// Seq is the effect's place in a plan of several, and else 0.
	Seq int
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
		switch {
		case err != nil && e.HasLateIDs():
			// It is judged again in its turn, when its record is known.
		case err != nil:
			m.faults[name] = err
		case !size.IsZero():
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
	if p.Profile.HoldsUnknown(p.Tool) {
		claim.Reasons = append(claim.Reasons, fmt.Sprintf("the effect of %s is not known, so no limit can judge it", p.Tool.Name))
	}
	charged := map[chargeKey]int{}
	for _, e := range p.Effects {
		if refusal := claim.addEffect(p, e, charged); refusal != nil {
			return refusal
		}
	}
	// Sums come first, so that a list which is cut short still has them.
	slices.SortStableFunc(claim.Charges, func(a, b Charge) int { return min(1, len(a.RecordKey)) - min(1, len(b.RecordKey)) })
	return nil
}

// A chargeKey is a limit's place in the profile, and the record if it has a counter for each.
type chargeKey struct {
	limit  int
	record string
}

// addEffect adds to the Charges that charged finds, so that a plan is judged as a whole.
func (claim *Claim) addEffect(p *plan.Plan, e *plan.Effect, charged map[chargeKey]int) *Refusal {
	if e.Declared != nil && !e.Known() {
		return Refusef(InvalidRequest, "the request is not one that %s accepts, so no limit can judge it; check the names and types of its fields", e.Service.Name)
	}
	effect := measureEffect(e)
	for _, name := range slices.Sorted(maps.Keys(effect.sizes)) {
		claim.Uses = append(claim.Uses, Use{Measure: name, Record: e.RecordKey, Size: effect.sizes[name], Seq: e.Seq})
	}
	for _, rule := range p.Profile.Rules {
		if refusal := claim.addRule(rule, effect, p.Caller); refusal != nil {
			return refusal
		}
	}
	for i, limit := range p.Profile.Limits {
		charge, refusal := chargeOf(limit, effect, p.Currency)
		if refusal != nil {
			return refusal
		}
		if charge == nil {
			continue
		}
		if charge.Measure == measure.Discount {
			claim.Charges = append(claim.Charges, charge.forEachPrice(effect.sizes[measure.Discount].Offered, p.Profile.Limits)...)
			continue
		}
		key := chargeKey{i, charge.RecordKey}
		standsAlone := charge.IsLevel() || (limit.By == measure.ByRecord && charge.RecordKey == "")
		if at, found := charged[key]; found && !standsAlone {
			claim.Charges[at].Amount += charge.Amount
		} else {
			charged[key] = len(claim.Charges)
			claim.Charges = append(claim.Charges, *charge)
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
	if applies && rule.When != nil && effect.HasLateIDs() {
		// Its records are not all known yet, so the condition is tested in its turn.
		return nil
	}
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

// chargeOf returns nil if the effect does not move the limit's measure.
func chargeOf(limit measure.Limit, effect measured, currency money.Currency) (*Charge, *Refusal) {
	if err := effect.faults[limit.Measure]; err != nil {
		return nil, effect.cannotCheck("the limit on "+limit.Subject(), err)
	}
	size, moves := effect.sizes[limit.Measure]
	if !moves {
		return nil, nil
	}
	if currency == "" && limit.Measure.Unit() == measure.Money {
		return nil, Refusef(PolicyFailed, "the limit on %s could not be checked, because the store did not say its currency; try again in a minute", limit.Subject())
	}
	return new(newCharge(limit, size, effect.Effect, currency)), nil
}
