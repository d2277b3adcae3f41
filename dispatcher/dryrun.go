package dispatcher

import (
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

// A dryRun is the answer to a call that is only checked.
type dryRun struct {
	Budgets []policy.Spend  `json:"budgets,omitempty"`
	DryRun  bool            `json:"dry_run"`
	Limits  []policy.Charge `json:"limits,omitempty"`
	Notice  string          `json:"notice"`
	Reasons []string        `json:"reasons,omitempty"`
	Request any             `json:"request,omitempty"`
	Summary string          `json:"summary,omitempty"`
	Would   policy.Verdict  `json:"would"`
}

func preview(c call, p *plan.Plan, decision policy.Decision) outcome {
	if _, err := c.tool.Request.Describe(p.Input); err != nil {
		return failure(policy.Refusef(policy.InvalidRequest, "%s", c.forAgent(err.Error())))
	}
	answer := dryRun{Would: decision.Verdict, Budgets: decision.Spends, Limits: decision.Charges, Summary: p.Effect.BlindSummary}
	if shown := p.ShownInput(); shown != nil {
		answer.Request, _ = c.tool.Request.Describe(shown) // the true one has passed
	}
	// The record may have been read with the bootstrap credential.
	mayRead := !slices.ContainsFunc(p.Effect.ReadRights(), func(right string) bool { return !c.caller.Has(right) })
	if mayRead {
		answer.Summary = p.Effect.ShownSummary
	}
	switch decision.Verdict {
	case policy.Refuse:
		answer.Reasons = []string{c.refusalForAgent(decision.Refusal)}
	case policy.Hold:
		answer.Reasons = decision.Reasons
	default:
	}
	return answer.outcome()
}

func (answer dryRun) outcome() outcome {
	answer.DryRun = true
	answer.Notice = "Nothing was changed. The store's own rules were not checked."
	text := jsonvalue.MustEncode(answer)
	if len(text) > maxResult {
		answer.Request = fmt.Sprintf("too large to show (%d KB)", len(text)/1000)
		text = jsonvalue.MustEncode(answer)
	}
	return outcome{result: text, state: trail.DryRun, reason: "would_" + string(answer.Would)}
}
