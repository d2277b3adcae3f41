package dispatcher

import (
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A job is a call with its plan, and what has become of each effect.
type job struct {
	d     *Dispatcher
	c     call
	store storeReader
	plan  *plan.Plan
	// mark was taken before the plan read anything.
	mark ledger.Mark
	// stored is the plan that is being carried on, and undo the one that is being made. Both may be nil.
	stored *ledger.StoredPlan
	undo   *undoing
	// afterDoubt says that an earlier try of the same work has left a write in doubt.
	afterDoubt bool

	progress
}

// plan reads the store and changes nothing. All planners return the same kind of plan.
func (d *Dispatcher) plan(ctx context.Context, c call, w *waiter) (j *job, err error) {
	j = &job{d: d, c: c, store: storeReader{d, c}, progress: newProgress()}
	if c.tool.Mutating {
		if j.mark, err = w.mark(ctx); err != nil {
			return nil, err
		}
	}
	var precedent ledger.Precedent
	if c.tool.Mutating && c.tool.Composite {
		if j.stored, err = w.awaitStoredPlan(ctx); err != nil {
			return nil, err
		}
	}
	if c.tool.Mutating && c.tool.Composite && j.stored == nil {
		call := audit.Row{Caller: c.caller.ID, CallHash: c.hash}
		if precedent, err = d.ledger.PrecedentOf(context.WithoutCancel(ctx), call); err != nil {
			return nil, d.trailDown(c, err)
		}
	}
	switch {
	case c.tool.Undoes():
		err = j.planUndo(ctx)
	case j.stored != nil:
		err = j.planRest(ctx)
	case c.tool.Batches():
		err = j.planBatch(ctx, precedent)
	default:
		asked := c.asked()
		asked.Without = precedent.Without
		j.plan, err = plan.Make(ctx, j.store, asked)
	}
	return j, c.planningRefusal(ctx, err)
}

func (c call) asked() plan.Call {
	return plan.Call{Tool: c.tool, Profile: c.caller.profile, Args: c.args, Sent: c.sent, Caller: c.callerValue(), MayRead: c.caller.HasAll}
}

// planningRefusal turns an error of planning, which may be nil, into one of ours.
func (c call) planningRefusal(ctx context.Context, err error) error {
	if _, isOurs := errors.AsType[*policy.Refusal](err); err == nil || isOurs {
		return err
	}
	if c.tool.Mutating && ctx.Err() != nil {
		return errCancelled
	}
	return c.refusalOf(err)
}

func (c call) refusalOf(err error) *policy.Refusal {
	if tooLarge, ok := errors.AsType[plan.TooLargeError](err); ok {
		return policy.Refusef(policy.TooLarge, "%v", tooLarge)
	}
	if errors.Is(err, inflight.ErrNoRoomForPlan) {
		return policy.Refusef(policy.Overloaded, "%s", inflight.ErrNoRoomForPlan.Message)
	}
	reason := policy.InvalidRequest
	if _, lookup := errors.AsType[plan.LookupError](err); lookup {
		reason = policy.LookupFailed
	}
	if ofStore, ok := errors.AsType[*service.Error](err); ok {
		return &policy.Refusal{Reason: reason, Message: err.Error(), OfStore: ofStore}
	}
	if _, isClash := errors.AsType[plan.ClashError](err); !isClash && c.mask != nil && len(c.acting().Lookups) > 0 {
		return &policy.Refusal{Reason: reason, Message: "the tool could not build its request", Quoting: err}
	}
	return policy.Refusef(reason, "%v", err)
}

// unplanned ends a call that has no plan. An earlier call may be the cause, by
// having changed the record, and then its answer is this one's too.
func (d *Dispatcher) unplanned(ctx context.Context, c call, err error) outcome {
	end := failure(err)
	if c.tool.Mutating && !c.byPerson && !end.refusedFor(policy.TrailUnavailable) {
		if replayed, answered := d.replayIfAnswered(ctx, c); answered {
			return replayed
		}
	}
	return end
}

// A storeReader is the store as one call's plan sees it.
type storeReader struct {
	d *Dispatcher
	c call
}

func (r storeReader) Read(ctx context.Context, s *registry.Contract, input map[string]any) (service.Reply, error) {
	// A tool's rights cover its lookups, so this is a record that is read only to judge a write.
	if !r.c.caller.HasAll(s.Rights) {
		ctx = auth.AsServer(ctx)
	}
	return r.c.pace.do(ctx, func() (service.Reply, error) { return r.d.invoke(ctx, r.c, s, input) })
}

func (r storeReader) Currency(ctx context.Context) money.Currency {
	return r.d.currency(ctx, r.c.served.tools)
}
