package policy

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// A Claim is what a plan asks for, worked out from the plan alone.
type Claim struct {
	// Refusal is set if the plan can never run, as when a guard fails.
	Refusal *Refusal
	Spends  []Spend
	// Charges are what the plan takes from the profile's limits, and Uses what it comes to in each measure.
	Charges []Charge
	Uses    []Use
	// Reasons are those for which a person is needed, whatever has been spent.
	Reasons []string
	// Approvable says that the plan could need a person.
	Approvable bool
	// Records are what that person would see.
	Records Records
	// RecordUnread says that the effect has a record, which was not asked for.
	RecordUnread bool
	Locks        plan.Locks
}

// Assess evaluates the tool's policy and the caller's profile on a plan.
func Assess(p *plan.Plan) Claim {
	claim := Claim{Locks: p.Locks}
	if claim.Refusal = checkGuards(p); claim.Refusal != nil || p.Effect == nil {
		return claim
	}
	if missing := p.Effect.Missing(); missing != nil {
		// Nobody can approve a change to a record that they were not shown.
		claim.Refusal = Refusef(LookupFailed, "%v", missing)
		return claim
	}
	for _, budget := range p.Tool.Budgets {
		spend, err := spendOn(budget, p)
		if err != nil {
			claim.Refusal = unchecked("the budget "+budget.Name, err)
			return claim
		}
		claim.Spends = append(claim.Spends, spend)
		claim.Approvable = claim.Approvable || budget.Approvable
	}
	if rule := p.Tool.Approval; rule != nil {
		claim.Approvable = true
		claim.Reasons, claim.Refusal = checkApprovalRule(rule, p)
	}
	if p.Profile != nil && claim.Refusal == nil {
		claim.Refusal = claim.addProfile(p)
	}
	if claim.Approvable {
		claim.Records = recordsOf(p)
		claim.RecordUnread = p.Effect.Readable() && !p.ReadRecord
	}
	return claim
}

func checkGuards(p *plan.Plan) *Refusal {
	for i, guard := range p.Tool.Guards {
		holds, err := guard.Require.Test(p.Scope)
		if err != nil {
			return unchecked(fmt.Sprintf("guard %d of this tool", i+1), err)
		}
		if !holds {
			return &Refusal{Reason: Guard, Message: guard.Message}
		}
	}
	return nil
}

func checkApprovalRule(rule *registry.Approval, p *plan.Plan) ([]string, *Refusal) {
	needed, err := rule.When.Test(p.Scope)
	switch {
	case err != nil:
		return nil, unchecked("the approval rule", err)
	case needed:
		return []string{rule.Message}, nil
	}
	return nil, nil
}
