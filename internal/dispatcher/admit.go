package dispatcher

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
)

// admit makes a write's row durable before the store hears of it, in one
// transaction with its key, its budgets and its approval.
func (c *call) admit(ctx context.Context) *ending {
	if !c.tool.Mutating {
		return nil
	}
	row, service := c.newRow(keptForWrite), c.tool.Request.Service
	row.Subject = c.subject
	if c.key != "" {
		row.CallHash = c.callHash()
	}
	if c.claim.Unrepeatable = !service.Idempotent; c.claim.Unrepeatable {
		row.RequestHash = requestHash(service.Name, c.input)
	}
	decide := c.d.cfg.Trail.Admit
	if c.dryRun {
		decide = c.d.cfg.Trail.Preview
	}
	verdict, err := decide(ctx, row, c.claim)
	if err != nil {
		return c.noTrail(err)
	}
	if c.dryRun {
		return c.previewVerdict(ctx, verdict)
	}
	switch verdict.Ruling {
	case audit.Run:
		c.row = row
		return nil
	case audit.Hold:
		c.row = row
		return c.held(verdict)
	case audit.Replay:
		return c.answerAgain(ctx, verdict.Earlier)
	default:
		return refusalFor(verdict)
	}
}

// requestHash is "effect:reason". An agent that retries often rewords its
// reason, which changes nothing of what the request does.
func requestHash(service string, input map[string]any) string {
	effect := maps.Clone(input)
	delete(effect, "reason")
	return hash(service, effect) + ":" + hash(input["reason"])
}

func refusalFor(v audit.Verdict) *ending {
	switch v.Ruling {
	case audit.Deny:
		note := ""
		if v.Approval.Note != "" {
			note = ": " + v.Approval.Note
		}
		return refuse(reasonDenied, "a person denied this call (approval %d, by %s)%s. Nothing was changed; do not try it again", v.Approval.ID, v.Approval.DecidedBy, note)
	case audit.Repeat:
		return refuse(reasonRepeat, "the same request is on the trail as row %d with the outcome %s, so it may already have taken effect. "+
			"Read the record to check. To do it again on purpose, repeat the call with a new %s, or have a person settle the row with \"mcpctl audit resolve %[1]d ok|error\"",
			v.Earlier.ID, v.Earlier.Outcome, registry.ArgKey)
	case audit.Overspend:
		return refuse(reasonBudget, "over budget: %s. Nothing was changed; tell a person rather than splitting the call", strings.Join(v.Reasons, "; "))
	default:
		return refuse(reasonBusy, "another write to the same record has not finished; nothing was changed, so try again in a minute")
	}
}

func (c *call) held(v audit.Verdict) *ending {
	a := v.Approval
	if a.ID == c.row.ID && c.d.cfg.OnHold != nil {
		c.d.cfg.OnHold(*a)
	}
	return refuse(c.row.Reason, "held for approval %d: %s. Nothing was changed. Ask a person to approve it in the console or with "+
		"\"mcpctl approvals approve %[1]d\", then repeat exactly this call before %[3]s",
		a.ID, strings.TrimSuffix(strings.Join(v.Reasons, "; "), "."), a.ExpiresAt.Format(time.RFC3339)).recordedAs(audit.Held)
}

func (c *call) previewVerdict(ctx context.Context, v audit.Verdict) *ending {
	switch v.Ruling {
	case audit.Run:
		return c.preview("run", nil, v.Spends)
	case audit.Hold:
		return c.preview("hold", v.Reasons, v.Spends)
	case audit.Replay:
		return c.answerAgain(ctx, v.Earlier)
	default:
		return c.preview("refuse", []string{refusalFor(v).Message}, v.Spends)
	}
}

// preview ends a dry run.
func (c *call) preview(would string, reasons []string, spends []audit.Spend) *ending {
	answer := map[string]any{registry.ArgDryRun: true, "would": would, registry.NoticeField: "Nothing was changed. The store's own rules were not checked."}
	if c.input != nil {
		request, err := c.tool.Request.Describe(c.input)
		if err != nil {
			return refuse(reasonRequest, "%v", err)
		}
		answer["request"] = request
	}
	if len(reasons) > 0 {
		answer["reasons"] = reasons
	}
	if len(spends) > 0 {
		answer["budgets"] = spends
	}
	text := jsonvalue.MustEncode(answer)
	if len(text) > maxResult {
		answer["request"] = fmt.Sprintf("too large to show (%d KB)", len(text)/1000)
		text = jsonvalue.MustEncode(answer)
	}
	return &ending{Answer{JSON: text}, audit.DryRun, "would_" + would}
}

func (c *call) noTrail(err error) *ending {
	c.d.cfg.Logger.Error("a write was refused because the trail cannot be used", "tool", c.tool.Name, "caller", c.peer.Caller.ID, "error", err)
	return refuse(reasonNoTrail, "the audit trail cannot be written, so the call did not run and nothing was changed; try again later")
}
