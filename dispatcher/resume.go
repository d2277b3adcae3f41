package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

const checkFirst = "Some of its changes may have been made, so read the records before you ask for any further change"

// awaitStoredPlan returns the plan that the call carries on, or nil, once no other
// call is running it. Having seen one, it looks for that one by its key.
func (w *waiter) awaitStoredPlan(ctx context.Context) (*ledger.StoredPlan, error) {
	c := w.c
	for pause := 5 * time.Millisecond; ; pause = longer(pause) {
		call := audit.Row{Caller: c.caller.ID, IdempotencyKey: cmp.Or(w.planKey, c.key), CallHash: c.hash}
		stored, err := w.d.ledger.FindPlan(context.WithoutCancel(ctx), call)
		switch {
		case err != nil:
			return nil, w.d.trailDown(c, err)
		case stored == nil:
			return nil, nil
		}
		if refusal := c.checkStoredPlan(stored); refusal != nil {
			return nil, refusal
		}
		if w.planKey = stored.Key; !stored.Running {
			if w.settleOnce(ctx, true, stored.InDoubt()...) {
				continue
			}
			return stored, nil
		}
		if err := sleep(ctx, c.started, pause); errors.Is(err, errBusy) {
			busy := policy.Refusef(policy.Busy, "the plan of row %d is still running", stored.ID)
			busy.Advice = fmt.Sprintf("Repeat this call in a minute, with the %s %q", registry.ArgKey, stored.Key)
			return nil, busy
		} else if err != nil {
			return nil, err
		}
	}
}

func (c call) checkStoredPlan(stored *ledger.StoredPlan) *policy.Refusal {
	switch {
	case !ledger.SameCall(audit.Row{CallHash: stored.CallHash}, c.hash):
		return policy.Refusef(policy.KeyConflict, "this %s belongs to the plan of row %d, which had other arguments. %s", registry.ArgKey, stored.ID, checkFirst)
	case len(stored.Content) == 0:
		return policy.Refusef(policy.StalePlan, "the plan of row %d has been undone or is more than 24 hours old, so it cannot be carried on. %s", stored.ID, checkFirst)
	case !stored.IsOf(c.tool) && !c.tool.IsAsReleased():
		return toolWasEdited(stored)
	}
	return nil
}

// checkUnfinished refuses a new plan that would make a stopped plan's changes a second time,
// as a percentage would on prices that have moved already.
func (j *job) checkUnfinished(ctx context.Context, a *ledger.Attempt) error {
	if !j.c.tool.Composite || j.stored != nil || j.undo != nil || a.Claim.Refusal != nil {
		return nil //nolint:nilerr // the decision reports that refusal
	}
	stopped, err := j.d.ledger.Unfinished(context.WithoutCancel(ctx), j.plan)
	if err != nil {
		return j.d.trailDown(j.c, err)
	} else if stopped == nil {
		return nil
	}
	refusal := policy.Refusef(policy.UnfinishedPlan, "the plan of row %d is unfinished, and has changed %s already", stopped.ID, stopped.Effect.Name)
	refusal.Advice = "Have that plan carried on or undone first, or leave its records out"
	if stopped.Caller == j.c.caller.ID {
		refusal.Advice = fmt.Sprintf("To finish that plan, repeat its call with the same arguments and the %s %q. Or undo it first, or leave its records out", registry.ArgKey, stopped.Key)
	}
	a.Claim.Refusal = refusal
	return nil
}

func toolWasEdited(stored *ledger.StoredPlan) *policy.Refusal {
	return policy.Refusef(policy.StalePlan, "the tool has been edited since the plan of row %d was made, so it cannot be carried on. %s; undo it to start afresh",
		stored.ID, checkFirst)
}

// planRest plans what is left of a stored plan.
func (j *job) planRest(ctx context.Context) (err error) {
	for _, sent := range j.stored.Sent {
		if sent.Outcome == audit.OK {
			// A write that a person settled has no reply.
			j.made[sent.Seq] = sent.Reply
		} else {
			j.results[sent.Seq] = result{state: inDoubt, row: sent.Row, settles: sent.Settles}
		}
	}
	asked := j.c.asked()
	if !j.stored.IsOf(asked.Tool) {
		// An upgrade has changed the built-in tool. The requests are stored, so its lookups are not needed.
		asked.Tool = asked.Tool.OnlySteps()
	}
	if j.plan, err = plan.Resume(ctx, j.store, asked, j.c.target, j.stored.Content); errors.Is(err, plan.ErrOtherSteps) {
		return toolWasEdited(j.stored)
	} else if err != nil {
		return err
	}
	// It can be tens of megabytes, and the plan has all that it needs of it.
	j.stored.Content = nil
	for _, call := range j.plan.Calls() {
		for _, lookup := range call.Tool.Lookups {
			j.c.recall(call.Scope[lookup.Name], lookup.Type())
		}
	}
	j.setAsideSent()
	return cmp.Or(j.plan.Resolve(ctx, j.store, j.repliesBefore()), j.rereadOwn(ctx))
}

// setAsideSent takes out of a stored plan the effects that were, or may have been, made. Nothing sends them again.
func (j *job) setAsideSent() {
	j.plan.Effects = slices.DeleteFunc(j.plan.Effects, func(e *plan.Effect) bool {
		reply, wasMade := j.made[e.Seq]
		r, isInDoubt := j.results[e.Seq]
		if wasMade {
			after, _ := jsonvalue.Decode(reply)
			j.noteOwn(e, after)
		}
		j.note(e, r)
		return wasMade || isInDoubt
	})
}

// rereadOwn has the rest of a stored plan judged on its records as the plan has left them.
func (j *job) rereadOwn(ctx context.Context) error {
	for i, planned := range j.plan.Effects {
		if planned.IsLate() || j.own[planned.RecordKey] == nil {
			continue
		}
		fresh, err := plan.Refresh(ctx, j.store, planned, nil)
		if err != nil {
			return err
		}
		// Otherwise it stays as it is, to be left alone when it is due.
		if j.changedByOthers(planned, fresh) == nil {
			j.plan.Effects[i] = fresh
		}
	}
	return nil
}
