package dispatcher

import (
	"cmp"
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A planned call is a plan, and the moment before it read anything.
type planned struct {
	*plan.Plan
	mark ledger.Mark
}

// plan reads the store and changes nothing.
func (d *Dispatcher) plan(ctx context.Context, c call, readRecord bool, turn *turn) (p planned, err error) {
	asked := c.asked(readRecord)
	if asked.Exclusive() || asked.ReadsForUndo() {
		if p.mark, err = d.mark(ctx, c, turn); err != nil {
			return p, err
		}
	}
	p.Plan, err = plan.Make(ctx, storeReader{d, c}, asked)
	return p, c.planningRefusal(ctx, err)
}

func (c call) asked(readRecord bool) plan.Call {
	return plan.Call{Tool: c.tool, Profile: c.caller.profile, Args: c.args, Sent: c.sent, Caller: c.callerValue(), ReadRecord: readRecord || c.tool.ChecksRecord(), ForgoUndo: c.forgoesUndo}
}

// planningRefusal turns an error of planning, which may be nil, into one of ours.
func (c call) planningRefusal(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if c.tool.Mutating && ctx.Err() != nil {
		return errCancelled
	}
	if tooLarge, ok := errors.AsType[plan.TooLargeError](err); ok {
		return policy.Refusef(policy.TooLarge, "%v", tooLarge)
	}
	reason := policy.InvalidRequest
	if _, lookup := errors.AsType[plan.LookupError](err); lookup {
		reason = policy.LookupFailed
	}
	if ofStore, ok := errors.AsType[*service.Error](err); ok {
		return &policy.Refusal{Reason: reason, Message: err.Error(), StoreCode: ofStore.Code}
	}
	if c.mask != nil && len(c.tool.Lookups) > 0 {
		return &policy.Refusal{Reason: reason, Message: "the tool could not build its request", Quoting: err}
	}
	return policy.Refusef(reason, "%v", err)
}

// mark returns the present moment on the trail. A call's first is when it arrived.
func (d *Dispatcher) mark(ctx context.Context, c call, turn *turn) (ledger.Mark, error) {
	mark, err := d.ledger.Mark(context.WithoutCancel(ctx))
	if err != nil {
		return 0, d.trailDown(c, err)
	}
	turn.arrived = cmp.Or(turn.arrived, &mark)
	return mark, nil
}

// unplanned ends a call that has no plan. An earlier call may be the cause, by
// having changed the record, and then its answer is this one's too.
func (d *Dispatcher) unplanned(ctx context.Context, c call, err error) outcome {
	if c.key != "" || !c.tool.Repeatable() {
		if end, answered := d.replayIfAnswered(ctx, c); answered {
			return end
		}
	}
	return failure(err)
}

// describe adds what the plan would do to the outcome of its call.
func (p planned) describe(end outcome) outcome {
	if len(p.Effects) > 0 {
		end.summary = p.Summary(shownSummary)
	}
	if p.Effect != nil {
		end.record = p.Effect.Record
	}
	return end
}

func shownSummary(e *plan.Effect) string { return e.ShownSummary }

// A storeReader is the store as one call's plan sees it.
type storeReader struct {
	d *Dispatcher
	c call
}

func (r storeReader) Read(ctx context.Context, s *registry.Contract, input map[string]any) (service.Reply, error) {
	return r.c.pace.do(ctx, func() (service.Reply, error) { return r.d.invoke(ctx, r.c, s, input) })
}

func (r storeReader) Currency(ctx context.Context) money.Currency {
	return r.d.currency(ctx, r.c.served.tools)
}
