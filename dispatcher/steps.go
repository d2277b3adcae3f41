package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// planTime is how long a call goes on starting effects. Clients give up at 60 s.
const planTime = 45 * time.Second

// runPlan plans, decides and executes a call that can have several effects.
func (d *Dispatcher) runPlan(ctx context.Context, c call) outcome {
	if c.tool.Undoes() {
		return d.undoForAgent(ctx, c)
	}
	arrived, err := d.mark(ctx, c, new(turn))
	if err != nil {
		return failure(err)
	}
	lookFor := c.newRow(0)
	for {
		stored, err := d.awaitStoredPlan(ctx, c, &lookFor)
		if err != nil {
			return failure(err)
		}
		j, err := d.planJob(ctx, c, stored)
		if err != nil {
			return d.unplanned(ctx, c, err)
		}
		decision, err := j.decide(ctx, arrived)
		if err != nil {
			return planned{Plan: j.plan}.describe(failure(err))
		}
		switch decision.Verdict {
		case policy.Wait:
			// Another call got to the plan first.
		case policy.Replay:
			if end, answered := d.replay(ctx, c, decision.Earlier); answered {
				return end
			}
		default:
			return planned{Plan: j.plan}.describe(j.execute(ctx, decision))
		}
	}
}

// awaitStoredPlan returns the plan that the call carries on, or nil, once no other
// call is running it. Having seen one, it looks for that one by its key.
func (d *Dispatcher) awaitStoredPlan(ctx context.Context, c call, lookFor *audit.Row) (*ledger.StoredPlan, error) {
	for pause := 5 * time.Millisecond; ; pause = longer(pause) {
		stored, err := d.ledger.FindPlan(context.WithoutCancel(ctx), *lookFor)
		switch {
		case err != nil:
			return nil, d.trailDown(c, err)
		case stored == nil:
			return nil, nil
		}
		if refusal := c.checkStoredPlan(stored); refusal != nil {
			return nil, refusal
		}
		if lookFor.IdempotencyKey = stored.Key; !stored.Running {
			return stored, nil
		}
		if err := c.sleep(ctx, pause); errors.Is(err, errBusy) {
			return nil, policy.Refusef(policy.Busy, "the plan of row %d is still running; repeat this call in a minute, with the %s %q", stored.ID, registry.ArgKey, stored.Key)
		} else if err != nil {
			return nil, err
		}
	}
}

func (c call) checkStoredPlan(stored *ledger.StoredPlan) *policy.Refusal {
	const advice = "Some of its changes may have been made, so read the records before you ask for any further change"
	switch {
	case !ledger.SameCall(audit.Row{CallHash: stored.CallHash}, c.hash):
		return policy.Refusef(policy.KeyConflict, "this %s belongs to the plan of row %d, which had other arguments. %s", registry.ArgKey, stored.ID, advice)
	case len(stored.Content) == 0:
		return policy.Refusef(policy.StalePlan, "the plan of row %d is more than 24 hours old, and cannot be carried on. %s", stored.ID, advice)
	case !stored.IsOf(c.tool):
		return policy.Refusef(policy.StalePlan, "the tool has been edited since the plan of row %d was made, so it cannot be carried on. %s; a new %s starts afresh",
			stored.ID, advice, registry.ArgKey)
	}
	return nil
}

// planJob makes a new plan, or what is left of a stored one.
func (d *Dispatcher) planJob(ctx context.Context, c call, stored *ledger.StoredPlan) (*job, error) {
	j := d.newJob(c)
	var err error
	if j.stored = stored; stored == nil {
		j.plan, err = plan.Make(ctx, j.store, c.asked(true))
		return j, c.planningRefusal(ctx, err)
	}
	for _, sent := range stored.Sent {
		if sent.Outcome == audit.OK {
			// A write that a person settled has no reply.
			j.made[sent.Seq], _ = jsonvalue.Decode(sent.Reply)
		} else {
			j.results[sent.Seq] = result{state: inDoubt, row: sent.Row}
		}
	}
	if j.plan, err = plan.Resume(ctx, j.store, c.asked(true), stored.Content); err != nil {
		return nil, c.planningRefusal(ctx, err)
	}
	for _, lookup := range c.tool.Lookups {
		c.recall(j.plan.Scope[lookup.Name], lookup.Type())
	}
	j.setAsideSent()
	if len(j.plan.Effects) > 0 && !j.hasGapBefore(j.plan.Effects[0].Seq) {
		err = j.plan.Resolve(ctx, j.store, j.made)
	}
	return j, c.planningRefusal(ctx, cmp.Or(err, j.rereadOwn(ctx)))
}

// rereadOwn has the rest of a stored plan judged on its records as the plan has left them.
func (j *job) rereadOwn(ctx context.Context) error {
	for i, planned := range j.plan.Effects {
		if planned.IsLate() || j.own[planned.RecordKey] == nil {
			continue
		}
		fresh, err := j.plan.Refresh(ctx, j.store, planned, nil)
		if err != nil {
			return err
		}
		// Otherwise it stays as it is, to be left alone in its turn.
		if j.compare(planned, fresh).Changed(j.plan) == nil {
			j.plan.Effects[i] = fresh
		}
	}
	return nil
}

// decide judges and reserves the whole plan, or all that is left of it.
func (j *job) decide(ctx context.Context, arrived ledger.Mark) (ledger.Reservation, error) {
	if ctx.Err() != nil {
		return ledger.Reservation{}, errCancelled
	}
	attempt := j.c.attempt(j.plan, policy.Assess(j.plan))
	attempt.Arrived = &arrived
	if j.stored != nil {
		// The tool's budgets were charged for the whole plan when it began.
		attempt.Resumes, attempt.Claim.CarriesOn, attempt.Claim.Spends = j.stored, true, nil
	} else if !j.c.dryRun && attempt.Claim.Refusal == nil {
		var err error
		if attempt.Content, err = j.plan.Encode(); err != nil {
			return ledger.Reservation{}, policy.Refusef(policy.InvalidRequest, "the plan cannot be stored: %v", err)
		}
	}
	return j.d.reserve(ctx, j.c, attempt)
}

func (j *job) execute(ctx context.Context, decision ledger.Reservation) outcome {
	if decision.Verdict == policy.Refuse && j.stored != nil {
		decision.Refusal = j.refusalOfRest(decision.Refusal)
	}
	if end, ended := j.d.notRun(ctx, j.c, j.plan, decision); ended {
		return end
	}
	j.run(ctx, decision)
	end := j.outcome()
	end.row, end.ending.PlanID = &decision.Row, decision.PlanID
	return end
}
