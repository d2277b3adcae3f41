package dispatcher

import (
	"context"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// maxShownRecords bounds each of the records that an approval keeps.
const maxShownRecords = 256 << 10

var errCancelled = policy.Refusef(policy.Cancelled, "the call was cancelled before it was sent; nothing was changed")

// decide has policy judge the plan. For a write, the ledger supplies the facts
// and reserves what the decision takes up, in one transaction with its row.
func (d *Dispatcher) decide(ctx context.Context, c call, p planned, turn *turn) (ledger.Reservation, error) {
	claim := policy.Assess(p.Plan)
	if p.Effect == nil {
		return ledger.Reservation{Decision: policy.Decide(claim, policy.Facts{})}, nil
	}
	if err := d.giveWay(ctx, c, p.Locks, turn); err != nil {
		return ledger.Reservation{}, err
	}
	if ctx.Err() != nil {
		return ledger.Reservation{}, errCancelled
	}
	attempt := c.attempt(p.Plan, claim)
	attempt.Mark, attempt.Arrived = p.mark, turn.arrived
	return d.reserve(ctx, c, attempt)
}

func (c call) attempt(p *plan.Plan, claim policy.Claim) ledger.Attempt {
	attempt := ledger.Attempt{
		Row: c.newRow(keptForWrite), Plan: p, Claim: claim, KeyName: c.keyName(), ByPerson: c.byPerson, Reviewed: c.review != nil,
		Details: func() ledger.Details { return c.detailsOf(p) }, Private: c.hasSensitive(),
	}
	attempt.Row.Summary = c.withoutSecret(p.Summary(shownSummary))
	if p.Effect != nil {
		attempt.Row.Record = p.Effect.Record
	}
	return attempt
}

func (c call) keyName() string {
	if c.caller.Key == nil {
		return ""
	}
	return c.caller.Key.Name
}

func (d *Dispatcher) reserve(ctx context.Context, c call, attempt ledger.Attempt) (ledger.Reservation, error) {
	judge := d.ledger.Reserve
	if c.dryRun {
		judge = d.ledger.Preview
	}
	_, span := tracing.Start(ctx, "trail decide")
	reservation, err := judge(context.WithoutCancel(ctx), attempt)
	tracing.End(span, err)
	if err != nil {
		return ledger.Reservation{}, d.trailDown(c, err)
	}
	c.review.Note(attempt, reservation)
	return reservation, nil
}

// detailsOf returns what a person decides by.
func (c call) detailsOf(p *plan.Plan) ledger.Details {
	details := ledger.Details{Rights: c.tool.Rights, Sensitive: c.hasSensitive()}
	details.Summary = c.withoutSecret(p.Summary(func(e *plan.Effect) string { return e.Summary }))
	undoable, stays := p.Undoable()
	details.Undoable, details.Stays = &undoable, stays
	for _, e := range p.Effects {
		details.RecordRights = append(details.RecordRights, e.ReadRights()...)
		if e.Undo != nil {
			details.Rights = slices.Concat(details.Rights, e.Service.Rights)
		}
		details.Rights, details.RecordRights = distinct(details.Rights), distinct(details.RecordRights)
	}
	if p.Effect == nil {
		details.Changes = len(p.Effects)
		return details
	}
	details.Customer = p.Effect.Customer
	if request, err := c.tool.Request.Describe(p.Input); err == nil && !c.hasSensitive() {
		details.Request = c.cleanJSON(request)
	}
	if lookups := c.cleanJSON(p.Lookups()); len(c.tool.Lookups) > 0 && len(lookups) <= maxShownRecords {
		details.Lookups = lookups
	}
	if before := c.cleanJSON(p.Effect.Before); p.Effect.Before != nil && len(before) <= maxShownRecords {
		details.Before = before
	}
	return details
}

func distinct(names []string) []string {
	return slices.Compact(append([]string{}, slices.Sorted(slices.Values(names))...))
}

func (d *Dispatcher) trailDown(c call, err error) *policy.Refusal {
	d.log.Error("a write was refused because the trail cannot be used", "tool", c.tool.Name, "caller", c.caller.ID, "error", err)
	if c.key != "" {
		// An earlier call with this key may have run.
		return policy.Refusef(policy.TrailUnavailable, "the audit trail cannot be reached, so this call did not run; try again later with the same %s", registry.ArgKey)
	}
	return policy.Refusef(policy.TrailUnavailable, "the audit trail cannot be written, so the call did not run and nothing was changed; try again later")
}
