package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const serviceTimeout = 30 * time.Second

var errPanic = errors.New("the service panicked; the server's log has the details")

// notRun ends a call whose decision sends nothing.
func (d *Dispatcher) notRun(ctx context.Context, c call, p *plan.Plan, decision ledger.Reservation) (end outcome, ended bool) {
	switch {
	case c.dryRun:
		return preview(c, p, decision.Decision), true
	case decision.Verdict == policy.Refuse:
		return failure(decision.Refusal), true
	case decision.Verdict == policy.Hold:
		return d.held(ctx, decision), true
	}
	return outcome{}, false
}

// execute carries out the decision on a read or a single write.
func (d *Dispatcher) execute(ctx context.Context, c call, p planned, decision ledger.Reservation) outcome {
	if end, ended := d.notRun(ctx, c, p.Plan, decision); ended {
		return end
	}
	if p.Effect == nil {
		return d.send(ctx, c, p.Plan, 0)
	}
	// A client that hangs up must not cut a write in half.
	end := d.send(context.WithoutCancel(ctx), c, p.Plan, decision.Row.ID)
	end.row = &decision.Row
	return end
}

func (d *Dispatcher) held(ctx context.Context, decision ledger.Reservation) outcome {
	a := decision.Approval
	held := &HeldError{ApprovalID: a.ID, Tool: a.Tool, Caller: a.Caller, Reasons: decision.Reasons, ExpiresAt: a.ExpiresAt, renewed: decision.Outdated}
	held.Summary = decision.Row.Summary
	if d.cfg.ApprovalLink != nil {
		held.Link = d.cfg.ApprovalLink(ctx, a.ID)
	}
	if a.ID == decision.Row.ID && d.cfg.OnHold != nil {
		d.cfg.OnHold(held)
	}
	return outcome{err: held, state: audit.Held, reason: decision.Row.Reason, row: &decision.Row}
}

// send makes the plan's request. row is that of a write.
func (d *Dispatcher) send(ctx context.Context, c call, p *plan.Plan, row int64) outcome {
	reply, err := d.invoke(ctx, c, c.tool.Request.Service, p.Input)
	if err != nil {
		return unanswered(err, row)
	}
	end := c.shapeResult(p, reply)
	if p.Effect != nil {
		end.ending.Reversal = reversalOf(p.Effect, reply)
		end.addNotices(p.Tool, noticesOf(p.Effect, reply))
	}
	return end
}

// reversalOf returns the before-image of an effect that has been made, or nil.
func reversalOf(e *plan.Effect, reply service.Reply) *plan.Reversal {
	if e.Declared == nil || e.Declared.Inverse == nil {
		return nil
	}
	// Without a readable reply, it goes by the request.
	after, _ := jsonvalue.Decode(reply.Data)
	return e.Reversal(after)
}

// unanswered is the outcome of a request that failed. row is 0 for a read.
func unanswered(err error, row int64) outcome {
	reason := "no_answer"
	switch {
	case errors.Is(err, errPanic):
		reason = "panic"
	case errors.Is(err, service.ErrOutcomeUnknown), errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
	default:
		return failure(newServiceError(err))
	}
	if row == 0 {
		return failure(&serviceError{code: reason, text: err.Error()})
	}
	if !errors.Is(err, service.ErrOutcomeUnknown) {
		err = fmt.Errorf("%w: %w", service.ErrOutcomeUnknown, err)
	}
	message := fmt.Sprintf("%v. The change may or may not have been made, and it was not retried. "+
		"Read the record to check before you repeat it. This call is row %d of the trail.", err, row)
	return outcome{err: &UnknownOutcomeError{Row: row, Message: message}, state: audit.Unknown, reason: reason}
}

// invoke calls a service, and turns its panic into an error.
func (d *Dispatcher) invoke(ctx context.Context, c call, s *registry.Contract, input map[string]any) (reply service.Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, serviceTimeout)
	defer cancel()
	ctx, span := tracing.StartService(ctx, s.Name, s.Mutating)
	defer func() { tracing.End(span, err) }()
	defer func() {
		if r := recover(); r != nil {
			d.log.Error("a service panicked", "tool", c.tool.Name, "panic", c.private(fmt.Sprint(r)), "stack", string(debug.Stack()))
			err = errPanic
		}
	}()
	if !s.OnStore() {
		ctx = self.With(ctx, selfSource{d, c})
	}
	if c.mask != nil {
		return c.callMasked(ctx, s, input)
	}
	return s.Call(ctx, input)
}
