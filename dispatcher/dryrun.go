package dispatcher

import (
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
)

// A dryRun is the answer to a call that is only checked.
type dryRun struct {
	Budgets []policy.Spend `json:"budgets,omitempty"`
	// Changes counts those of a plan, and Effects has the summaries of the first few.
	Changes  int             `json:"changes,omitempty"`
	DryRun   bool            `json:"dry_run"`
	Effects  []string        `json:"effects,omitempty"`
	Limits   []policy.Charge `json:"limits,omitempty"`
	Notice   string          `json:"notice"`
	Reasons  []string        `json:"reasons,omitempty"`
	Request  any             `json:"request,omitempty"`
	Stays    string          `json:"stays,omitempty"`
	Summary  string          `json:"summary,omitempty"`
	Undoable *bool           `json:"undoable,omitempty"`
	Would    policy.Verdict  `json:"would"`
}

// mostListed bounds each list in an answer about a plan.
const mostListed = 20

// summaryFor leaves the record out for a caller who could not read it, since it
// may have been read with the bootstrap credential.
func (c call) summaryFor(e *plan.Effect) string {
	if slices.ContainsFunc(e.ReadRights(), func(right string) bool { return !c.caller.Has(right) }) {
		return e.BlindSummary
	}
	return e.ShownSummary
}

func preview(c call, p *plan.Plan, decision policy.Decision) outcome {
	answer := dryRun{Would: decision.Verdict, Budgets: decision.Spends, Summary: p.Summary(c.summaryFor)}
	undoable, stays := p.Undoable()
	answer.Undoable, answer.Stays = &undoable, stays
	for _, charge := range decision.Charges {
		if len(answer.Limits) < mostListed && (p.Effect != nil || charge.Record == "" || charge.Over()) {
			answer.Limits = append(answer.Limits, charge)
		}
	}
	if p.Effect == nil {
		answer.Changes = len(p.Effects)
		for _, e := range p.Effects[:min(len(p.Effects), mostListed)] {
			answer.Effects = append(answer.Effects, c.summaryFor(e))
		}
	} else if _, err := c.tool.Request.Describe(p.Input); err != nil {
		return failure(policy.Refusef(policy.InvalidRequest, "%s", c.forAgent(err.Error())))
	} else if shown := p.ShownInput(); shown != nil {
		answer.Request, _ = c.tool.Request.Describe(shown) // the true one has passed
	}
	switch decision.Verdict {
	case policy.Refuse:
		answer.Reasons = []string{c.refusalForAgent(decision.Refusal)}
	case policy.Hold:
		answer.Reasons = decision.Reasons
	default:
	}
	return answer.outcome(c.maxResult)
}

func (answer dryRun) outcome(maxResult int) outcome {
	answer.DryRun = true
	answer.Notice = "Nothing was changed. The store's own rules were not checked."
	text := jsonvalue.MustEncode(answer)
	if len(text) > maxResult {
		answer.Request = fmt.Sprintf("too large to show (%d KB)", len(text)/1000)
		text = jsonvalue.MustEncode(answer)
	}
	return outcome{result: text, state: audit.DryRun, reason: "would_" + string(answer.Would)}
}
