package policy

import (
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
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
	// CarriesOn says that this is the rest of a stored plan, whose records are checked one by one.
	CarriesOn bool
}

// Assess evaluates the tool's policy and the caller's profile on a plan.
func Assess(p *plan.Plan) Claim {
	claim := Claim{Locks: p.Locks}
	if claim.Refusal = checkGuards(p); claim.Refusal != nil || !p.Tool.Mutating {
		return claim
	}
	if claim.Refusal = checkRecordsExist(p); claim.Refusal != nil {
		return claim
	}
	for _, e := range p.Effects {
		if claim.Refusal = checkService(p, e); claim.Refusal != nil {
			return claim
		}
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
	claim.Reasons = append(claim.Reasons, p.Approved...)
	claim.Approvable = claim.Approvable || len(p.Approved) > 0
	if p.Profile != nil && claim.Refusal == nil {
		claim.Refusal = claim.addProfile(p)
	}
	if claim.Approvable {
		claim.Records = recordsOf(p)
		claim.RecordUnread = p.Effect != nil && p.Effect.Readable() && !p.ReadRecord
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
			return &Refusal{Reason: Guard, Message: guardMessage(guard, p)}
		}
	}
	return nil
}

// maxNaming leaves room for a thousand SKUs.
const maxNaming = 32 << 10

func guardMessage(guard registry.Guard, p *plan.Plan) string {
	if guard.Naming == nil {
		return guard.Message
	}
	// The message stands by itself if this fails.
	named, present, _ := guard.Naming.Run(p.ShownScope())
	if !present {
		return guard.Message
	}
	return strings.TrimRight(guard.Message, ".:") + ": " + jsonvalue.Clip(string(jsonvalue.MustEncode(named)), maxNaming)
}

// checkService applies the service's own refusals, which bind every tool and every caller.
func checkService(p *plan.Plan, e *plan.Effect) *Refusal {
	message, err := p.Refusal(e)
	switch {
	case err != nil && e.Unreadable != nil:
		return Refusef(LookupFailed, "%s is safe only once its records have been read, and they could not be: %v", e.Service.Name, err)
	case err != nil:
		return unchecked("the safety of "+e.Service.Name, err)
	case message != "" && len(p.Effects) > 1 && e.Record != "":
		return Refusef(Unsafe, "%s (%s)", strings.TrimSuffix(message, "."), e.Record)
	case message != "":
		return &Refusal{Reason: Unsafe, Message: message}
	}
	return nil
}

// checkRecordsExist comes first, since nobody can approve a change to a record that they were not shown.
func checkRecordsExist(p *plan.Plan) *Refusal {
	var missing []string
	for _, e := range p.Effects {
		if err := e.Missing(); err != nil {
			missing = append(missing, err.Error())
		}
	}
	if missing == nil {
		return nil
	}
	return Refusef(LookupFailed, "%s", Briefly(missing, 20))
}

// Briefly joins the first few texts, and counts the rest.
func Briefly(texts []string, most int) string {
	if len(texts) <= most {
		return strings.Join(texts, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(texts[:most], "; "), len(texts)-most)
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
