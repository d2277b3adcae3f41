package dispatcher

import (
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// A dryRun is the answer to a call that is only checked.
type dryRun struct {
	Budgets []budgetUse `json:"budgets,omitempty"`
	// Changes counts those of a plan, and Effects has the summaries of the first few.
	Changes int        `json:"changes,omitempty"`
	DryRun  bool       `json:"dry_run"`
	Effects []string   `json:"effects,omitempty"`
	Limits  []limitUse `json:"limits,omitempty"`
	Notice  string     `json:"notice"`
	// Notices are the services' own.
	Notices  []string       `json:"notices,omitempty"`
	Reasons  []string       `json:"reasons,omitempty"`
	Request  any            `json:"request,omitempty"`
	Stays    string         `json:"stays,omitempty"`
	Summary  string         `json:"summary,omitempty"`
	Undoable *bool          `json:"undoable,omitempty"`
	Would    policy.Verdict `json:"would"`
}

// A limitUse is a charge without the prices behind it, which a mask may hide.
type limitUse struct {
	Limit   string       `json:"limit"`
	Measure measure.Name `json:"measure"`
	Record  string       `json:"record,omitempty"`
	Label   string       `json:"label,omitempty"`
	figures
}

type budgetUse struct {
	Name string `json:"name"`
	By   string `json:"by,omitempty"`
	figures
}

type figures struct {
	Amount int64 `json:"amount"`
	Used   int64 `json:"used"`
	Max    int64 `json:"max"`
}

// mostListed bounds each list in an answer about a plan.
const mostListed = 20

func preview(c call, p *plan.Plan, decision policy.Decision) outcome {
	summaryOf := p.AgentsSummary
	undoable, stays := p.Undoable()
	answer := dryRun{Would: decision.Verdict, Summary: p.Summary(summaryOf).String(), Undoable: &undoable, Stays: stays, Notices: append(leftOutNotice(p), p.Notices()...)}
	only := p.Only()
	for _, charge := range decision.Charges {
		shown := figures{charge.Amount, charge.Used, charge.Max}
		if name := charge.Measure.Budget(); name != "" {
			answer.Budgets = append(answer.Budgets, budgetUse{name, charge.Record, shown})
		} else if len(answer.Limits) < mostListed && (only != nil || charge.Record == "" || charge.Over()) {
			answer.Limits = append(answer.Limits, limitUse{charge.Subject, charge.Measure, charge.Record, charge.Label, shown})
		}
	}
	if only == nil {
		answer.Changes = len(p.Effects)
		for _, e := range p.Effects[:min(len(p.Effects), mostListed)] {
			answer.Effects = append(answer.Effects, summaryOf(e).String())
		}
	} else if _, err := c.tool.Request.Describe(only.Request); err != nil {
		return failure(policy.Refusef(policy.InvalidRequest, "%s", c.forAgent(err.Error())))
	} else if shown := p.ShownRequest(only); shown != nil {
		answer.Request, _ = c.tool.Request.Describe(shown) // the true one has passed
	}
	switch decision.Verdict {
	case policy.Refuse:
		answer.Reasons = []string{c.causeForAgent(decision.Refusal) + decision.Refusal.Ending()}
	case policy.Held:
		answer.Reasons = decision.Reasons()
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
