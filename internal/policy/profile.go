package policy

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Use is what an effect or a call adds to one counter. The ledger keeps them
// all, so that a limit which is added later counts what came before.
type Use struct {
	// Scope and Measure are those of a Counter.
	Scope   string
	Measure measure.Name
	// Record is a plan.Effect's RecordKey, or a budget's bucket as it may be shown.
	Record string
	plan.Size
	// Seq is the effect's place in its plan, or 0 for a use of the whole call.
	Seq int
}

// A chargeKey is a limit's place in the profile, and the record if it has a counter for each.
type chargeKey struct {
	limit  int
	record string
}

// addEffect adds what the caller's profile asks of an effect. It adds to the
// Charges of earlier effects, so that a plan is judged as a whole.
func (claim *Claim) addEffect(p *plan.Plan, effect *plan.Effect) *Refusal {
	claim.judging = effect.Seq
	defer func() { claim.judging = 0 }()
	sizes := effect.Sizes()
	for _, name := range slices.Sorted(maps.Keys(sizes.Known)) {
		use := Use{Scope: p.Profile.Name, Measure: name, Record: effect.RecordKey, Size: sizes.Known[name], Seq: effect.Seq}
		claim.Uses = append(claim.Uses, use)
	}
	if refusal := claim.addHolds(p, effect); refusal != nil {
		return refusal
	}
	for _, rule := range p.Profile.Rules {
		if refusal := claim.addRule(rule, effect, p.Caller); refusal != nil {
			return refusal
		}
	}
	for i := range p.Profile.Limits {
		charges, refusal := claim.chargesOf(&p.Profile.Limits[i], sizes, effect, p)
		if refusal != nil {
			return refusal
		}
		for _, charge := range charges {
			claim.addCharge(chargeKey{i, charge.recordKey}, charge)
		}
	}
	return nil
}

func (claim *Claim) addCharge(key chargeKey, charge Charge) {
	if charge.IsLevel() || charge.Limit.By == measure.ByRecord {
		charge.effects = []int{claim.judging}
	}
	if at, found := claim.charged[key]; found && charge.Counter.Measure != "" {
		claim.Charges[at].Amount += charge.Amount
		claim.Charges[at].effects = append(claim.Charges[at].effects, charge.effects...)
		return
	}
	if claim.charged == nil {
		claim.charged = map[chargeKey]int{}
	}
	claim.charged[key] = len(claim.Charges)
	claim.Charges = append(claim.Charges, charge)
}

// addHolds adds those of the effect's service.
func (claim *Claim) addHolds(p *plan.Plan, effect *plan.Effect) *Refusal {
	for _, hold := range cmp.Or(effect.Declared, new(registry.Effect)).Holds {
		if slices.Contains(p.Profile.Waived, hold.Name) {
			continue
		}
		message, err := effect.Check(hold)
		if err != nil {
			return claim.cannotCheck("the hold "+hold.Name, true, effect, err)
		}
		if message != "" {
			claim.hold(Hold{Kind: ByService, Name: hold.Name, Text: message})
		}
	}
	return nil
}

func (claim *Claim) addRule(rule registry.Rule, effect *plan.Effect, caller map[string]any) *Refusal {
	what := "the rule on " + rule.Subject()
	if err := effect.Sizes().Faults[rule.Measure]; err != nil {
		return claim.cannotCheck(what, rule.Approvable, effect, err)
	}
	if _, moves := effect.Sizes().Known[rule.Measure]; !moves && rule.Service != effect.Service.Name {
		return nil
	}
	switch {
	case rule.When == nil:
		return claim.applyRule(rule)
	case effect.HasLateIDs():
		// Its records are not all known yet, so the condition is tested when it is sent.
		return nil
	case !effect.HasBefore() && rule.When.Uses("before"):
		return claim.cannotCheck(what, rule.Approvable, effect, errors.New("the effect has no record to read first"))
	}
	if applies, err := effect.Test(rule.When, caller); err != nil {
		return unchecked(what, err)
	} else if applies {
		return claim.applyRule(rule)
	}
	return nil
}

// cannotCheck refuses the call, and says so plainly if the record is what is lacking.
// If the caller may not read it, and a person could allow the worst case, it is theirs to judge.
func (claim *Claim) cannotCheck(what string, approvable bool, effect *plan.Effect, err error) *Refusal {
	switch {
	case effect.IsForbidden() && approvable:
		claim.hold(Hold{Kind: Unreadable, Text: effect.Declared.Record})
		return nil
	case effect.Unreadable != nil:
		return Refusef(LookupFailed, "%s needs the %s, which could not be read: %v", what, effect.Declared.Record, effect.Unreadable)
	}
	return unchecked(what, err)
}

// chargesOf returns none if the effect does not move the limit's measure.
func (claim *Claim) chargesOf(limit *measure.Limit, sizes plan.Sizes, effect *plan.Effect, p *plan.Plan) ([]Charge, *Refusal) {
	if err := sizes.Faults[limit.Measure]; err != nil {
		return nil, claim.cannotCheck("the limit on "+limit.Subject(), limit.Approvable, effect, err)
	}
	size, moves := sizes.Known[limit.Measure]
	if !moves {
		return nil, nil
	}
	if p.Currency == "" && limit.Amounts != nil {
		return nil, Refusef(PolicyFailed,
			"the limit on %s could not be checked, because the store did not say its currency; try again in a minute", limit.Subject())
	}
	c := newCharge(limit, p.Currency)
	c.Amount, c.Counter = size.Amount, CounterOf(p.Profile.Name, *limit)
	if c.IsLevel() || limit.By == measure.ByRecord {
		c.Record, c.recordKey, c.Counter.Record = effect.Record, effect.RecordKey, effect.RecordKey
		c.Label = effect.Name
	}
	if c.IsLevel() {
		c.Amount, c.Price = Hundredths(size.Percent), size.Price
	}
	if c.IsLevel() || (limit.By == measure.ByRecord && effect.RecordKey == "") {
		// Nothing adds up: a level stands alone, and so does a new record.
		c.Counter.Measure = ""
	}
	if c.Measure == measure.Discount {
		return c.ofDiscount(size.Offered, p.Profile.Limits), nil
	}
	if c.Price != nil {
		c.Stack = OnCodes
	}
	return []Charge{c}, nil
}
