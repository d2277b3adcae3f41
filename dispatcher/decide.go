package dispatcher

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

var errCancelled = policy.Refusef(policy.Cancelled, "the call was cancelled")

// A decision is the ledger's answer, and the question.
type decision struct {
	ledger.Reservation
	attempt ledger.Attempt
}

// decide has policy judge the plan. For a write, the ledger supplies the facts
// and reserves what the decision takes up, in one transaction with its row.
// A dry run and a review reserve nothing.
func (j *job) decide(ctx context.Context, w *waiter) (made decision, err error) {
	if !j.c.tool.Mutating {
		made.Decision = policy.Decide(policy.Assess(j.plan), policy.Facts{})
		return made, nil
	}
	if ctx.Err() != nil {
		return made, errCancelled
	}
	if made.attempt, err = j.attempt(w.arrived); err != nil {
		return made, err
	}
	if err := j.checkUnfinished(ctx, &made.attempt); err != nil {
		return made, err
	}
	// A plan locks each record only for its effect. Taking turns spares the later of two a conflict.
	if locks := made.attempt.Claim.Locks; j.c.tool.Composite && !j.c.dryRun && len(locks) > 0 {
		if err := w.queue(ctx, locks[0]); err != nil {
			return made, err
		}
	}
	judge := j.d.ledger.Reserve
	if j.c.dryRun {
		judge = j.d.ledger.Preview
	}
	_, span := tracing.Start(ctx, "trail decide")
	made.Reservation, err = judge(context.WithoutCancel(ctx), made.attempt)
	tracing.End(span, err)
	if err != nil {
		return made, j.d.trailDown(j.c, err)
	}
	if made.Verdict == policy.Held || j.c.reviewed {
		j.noteRepeat(context.WithoutCancel(ctx), &made)
	}
	return made, nil
}

// noteRepeat has a person told that what they are asked for has been done lately. The call waits either way.
func (j *job) noteRepeat(ctx context.Context, made *decision) {
	var err error
	made.Repeats, err = j.d.ledger.Recent(ctx, j.plan)
	if made.Repeats != nil && !j.c.dryRun && made.Approval.ID == made.Row.ID {
		err = j.d.ledger.NoteRepeat(ctx, made.Approval, made.Repeats)
	}
	if err != nil {
		j.d.log.Warn("a held call was not compared with recent changes", "tool", j.c.tool.Name, "error", err)
	}
}

func (j *job) attempt(arrived ledger.Mark) (a ledger.Attempt, err error) {
	c, p := j.c, j.plan
	a = ledger.Attempt{
		Caller: c.forLedger(), Row: c.newRow(keptForWrite), Plan: p, Resumes: j.stored, Mark: j.mark, Arrived: arrived,
		Details: func() ledger.Details { return c.detailsOf(p) }, Private: c.hasSensitive(), Reviewed: c.reviewed,
	}
	c.describe(&a.Row, p)
	if only := p.Only(); only != nil {
		c.notePermanence(&a.Row, only)
	}
	if j.undo != nil {
		a.Row.Undoes = j.undo.selection.Row
	}
	if j.stored != nil {
		a.Claim = policy.AssessRest(p)
		return a, nil
	}
	if a.Claim = policy.Assess(p); c.tool.Composite && !c.dryRun && a.Claim.Refusal == nil {
		if a.Content, err = p.Encode(); err != nil {
			return a, policy.Refusef(policy.InvalidRequest, "the plan cannot be stored: %v", err)
		}
	}
	return a, nil
}

func (c call) forLedger() ledger.Caller {
	caller := ledger.Caller{ID: c.caller.ID, IsPerson: c.byPerson}
	if c.caller.Key != nil {
		caller.KeyName, caller.KeyProfile = c.caller.Key.Name, c.caller.Key.Profile
	}
	return caller
}

// notApplied ends a call whose decision sends nothing.
func (j *job) notApplied(ctx context.Context, made decision) outcome {
	if j.undo != nil {
		j.undo.addResults(j, true)
	}
	if made.Verdict == policy.Refuse && j.stored != nil {
		made.Refusal = j.refusalOfRest(made.Refusal)
	}
	switch {
	case j.c.reviewed:
		return outcome{review: &ledger.Review{Attempt: made.attempt, Judged: made.Reservation}}
	case j.c.dryRun:
		return preview(j.c, j.plan, made.Decision)
	case made.Verdict == policy.Refuse:
		end := failure(made.Refusal)
		end.footprint = made.Row.Footprint
		return end
	}
	return j.d.held(ctx, made.Reservation)
}

func (d *Dispatcher) held(ctx context.Context, made ledger.Reservation) outcome {
	a := made.Approval
	held := &HeldError{
		ApprovalID: a.ID, Tool: a.Tool, Caller: a.Caller, Summary: made.Row.Summary,
		Reasons: made.Reasons(), ExpiresAt: a.ExpiresAt, renewed: made.Outdated,
	}
	if d.cfg.ApprovalLink != nil {
		held.Link = d.cfg.ApprovalLink(ctx, a.ID)
	}
	if a.ID == made.Row.ID && d.cfg.OnHold != nil {
		d.cfg.OnHold(held)
	}
	if made.Row.Profile == registry.DefaultProfile {
		d.defaultHint.Do(func() {
			d.log.Warn("a call was held under the profile default, which binds every caller who has no other; " +
				"choose another with --profile NAME (Config.Profile), or give the agent a key that has one")
		})
	}
	return outcome{err: held, state: audit.Held, reason: made.Row.Reason, row: &made.Row}
}

// maxShownRecords bounds each of the records that an approval keeps.
const maxShownRecords = 256 << 10

// detailsOf returns what a person decides by.
func (c call) detailsOf(p *plan.Plan) ledger.Details {
	summary := p.Summary(func(e *plan.Effect) sentence.Sentence { return e.Summary }).Clean(c.withoutSecret)
	undoable, stays := p.Undoable()
	details := ledger.Details{
		Summary: summary.String(), Parts: &summary, Rights: distinct(c.tool.Rights, c.acting().Rights),
		Sensitive: c.hasSensitive(), Undoable: &undoable, Stays: stays,
	}
	for _, e := range p.Effects {
		details.RecordRights = distinct(details.RecordRights, e.ReadRights())
		if e.Undo != nil {
			details.Rights = distinct(details.Rights, e.Service.Rights)
		}
	}
	if c.target != nil {
		details.Target = c.target.Name
	}
	if !c.hasSensitive() {
		details.Notices = p.Notices()
	}
	if main := p.Main(); main != nil {
		details.Customer = main.Customer
		if before := c.cleanJSON(main.Before()); main.HasBefore() && len(before) <= maxShownRecords {
			details.Before = before
		}
	}
	only := p.Only()
	if only == nil {
		details.Changes = len(p.Effects)
		return details
	}
	if request, err := c.tool.Request.Describe(only.Request); err == nil && !c.hasSensitive() {
		details.Request = c.cleanJSON(request)
	}
	if lookups := c.cleanJSON(p.Lookups()); len(c.tool.Lookups) > 0 && len(lookups) <= maxShownRecords {
		details.Lookups = lookups
	}
	return details
}

func distinct(lists ...[]string) []string {
	names := append([]string{}, slices.Concat(lists...)...)
	slices.Sort(names)
	return slices.Compact(names)
}

func (d *Dispatcher) trailDown(c call, err error) *policy.Refusal {
	d.log.Error("a write was refused because the trail cannot be used", "tool", c.tool.Name, "caller", c.caller.ID, "error", err)
	refusal := &policy.Refusal{Reason: policy.TrailUnavailable, Message: "the audit trail cannot be written"}
	if c.key != "" {
		// An earlier call with this key may have run.
		refusal.Advice = "Try again later with the same " + registry.ArgKey
	}
	return refusal
}
