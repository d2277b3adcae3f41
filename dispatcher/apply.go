package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// apply carries out a plan that may run.
func (j *job) apply(ctx context.Context, made decision) outcome {
	if !j.c.tool.Mutating {
		reply, err := j.d.invoke(ctx, j.c, j.c.tool.Request.Service, j.plan.Input)
		if err != nil {
			return unanswered(err, 0)
		}
		return j.c.shapeResult(j.plan, reply)
	}
	var end outcome
	if only := j.plan.Only(); only != nil {
		// The decision has begun this effect, under the call's own row.
		end = j.applyOnly(ctx, only, &made.Row)
	} else {
		j.applyInWindows(ctx, made)
		end = j.outcome(ctx, made.PlanID)
	}
	end.row, end.ending.PlanID = &made.Row, made.PlanID
	return end
}

func (j *job) applyOnly(ctx context.Context, e *plan.Effect, row *audit.Row) outcome {
	reply, err := j.send(ctx, e)
	if err != nil {
		return unanswered(err, row.ID)
	}
	end := j.c.shapeResult(j.plan, reply)
	// The write was made, whatever its reply holds.
	after, _ := jsonvalue.Decode(reply.Data)
	end.ending.Reversal = e.Reversal(after)
	end.addNotices(j.c.tool, e.AddNotices(nil, after))
	j.c.nameRecords(row, e, after)
	return end
}

// send is the only code that sends a write. The effect's pending row is durable by now.
// It sends again only after a 429, which proves that nothing was changed.
func (j *job) send(ctx context.Context, e *plan.Effect) (reply service.Reply, err error) {
	if e.Undo != nil && e.Declared != nil {
		j.c.recall(e.Request, e.Declared.BeforeType)
	}
	for try := range mostTries {
		waited, mayStart := j.c.pace.wait(ctx)
		switch {
		case !mayStart && ctx.Err() != nil:
			return reply, errCancelled
		case !mayStart && try > 0 && j.plan.Only() != nil:
			return reply, err
		case !mayStart:
			return reply, policy.Refusef(policy.OutOfTime, "the store asks for fewer requests, and this call has no time left to wait")
		}
		if try > 0 || waited > staleAfter {
			if refusal, err := j.d.ledger.MayGoOn(context.WithoutCancel(ctx), j.c.forLedger()); err != nil {
				return reply, j.d.trailDown(j.c, err)
			} else if refusal != nil {
				return reply, refusal
			}
		}
		// A client that hangs up must not cut a write in half.
		if reply, err = j.d.invoke(context.WithoutCancel(ctx), j.c, e.Service, e.Request); !j.c.pace.slowsDown(err) {
			break
		}
	}
	return reply, err
}

// unanswered is the outcome of a request that failed. row is 0 for a read.
func unanswered(err error, row int64) outcome {
	reason := noAnswer
	switch _, isOurs := errors.AsType[*policy.Refusal](err); {
	case isOurs:
		return failure(err)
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

const noAnswer = "no_answer"

const serviceTimeout = 30 * time.Second

var errPanic = errors.New("the service panicked; the server's log has the details")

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
