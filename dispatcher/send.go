package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// send is the only code that sends a write. The effect's pending row is durable by now.
func (j *job) send(ctx context.Context, e *plan.Effect, row *audit.Row) (reply service.Reply, err error) {
	if e.Undo != nil && e.Declared != nil {
		j.c.recall(e.Request, e.Declared.BeforeType)
	}
	declared := cmp.Or(e.Declared, new(registry.Effect))
	request, requestErr := e.Outgoing(plan.Marker(row.ID, row.CalledAt))
	then, thenErr := e.Companion(declared.Then)
	if err := cmp.Or(requestErr, thenErr); err != nil {
		return reply, &policy.Refusal{Reason: policy.InvalidRequest, Message: "the service could not build its request", Quoting: err}
	}
	if err := j.askFirst(ctx, e, declared.First, row); err != nil {
		return reply, err
	}
	if reply, err = j.transmit(ctx, e.Service, request, row); err != nil {
		return reply, withDoubtAsDeclared(ctx, e, err)
	}
	if then != nil {
		follower := declared.Then.Request.Service
		last, err := j.transmit(context.WithoutCancel(ctx), follower, then, row)
		if err != nil {
			return reply, fmt.Errorf("%w: %s went through, and the %s that completes it did not (%s)", service.ErrOutcomeUnknown, e.Service.Name, follower.Name, err.Error())
		}
		if follower.DataType.Name != "" && follower.DataType.Name == e.Service.DataType.Name {
			reply = last
		}
	}
	reply.Data = e.Complete(reply.Data)
	return reply, nil
}

// askFirst returns an error if the write is not to be sent. first may be nil.
func (j *job) askFirst(ctx context.Context, e *plan.Effect, first *registry.Companion, row *audit.Row) error {
	input, err := e.Companion(first)
	if input == nil && err == nil {
		return nil
	}
	var reply service.Reply
	if err == nil {
		reply, err = j.transmit(ctx, first.Request.Service, input, row)
	}
	if _, isOurs := errors.AsType[*policy.Refusal](err); isOurs {
		return err
	}
	var message string
	if err == nil {
		answer, _ := jsonvalue.Decode(reply.Data) // the client has validated it
		message, err = e.RefusalOnAnswer(answer)
	}
	if err != nil {
		if doubt, answered := errors.AsType[*store.Doubt](err); answered {
			err = doubt.Answer
		}
		message = fmt.Sprintf("%s was left as it is, because %s must answer first and did not (%s). Try again later, or ask a person.",
			e.Name, first.Request.Service.Name, j.c.forAgent(err.Error()))
	}
	if message != "" {
		return &policy.Refusal{Reason: policy.NotConfirmed, Message: message}
	}
	return nil
}

// lastWord is how long before its row's deadline a request must have ended.
const lastWord = 10 * time.Second

// transmit sends a request again only after a 429, which proves that nothing was changed.
func (j *job) transmit(ctx context.Context, s *registry.Contract, input map[string]any, row *audit.Row) (reply service.Reply, err error) {
	// A client that hangs up must not cut a write in half.
	sending, cancel := context.WithDeadline(context.WithoutCancel(ctx), row.Deadline.Add(-lastWord))
	defer cancel()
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
			if refusal, err := j.d.ledger.MayGoOn(sending, j.c.forLedger()); err != nil {
				return reply, j.d.trailDown(j.c, err)
			} else if refusal != nil {
				return reply, refusal
			}
		}
		if reply, err = j.d.invoke(sending, j.c, s, input); !j.c.pace.slowsDown(err) {
			break
		}
	}
	return reply, err
}

func failureOf(ctx context.Context, err error) plan.Failure {
	f := plan.Failure{WithAPIKey: store.IsAPIKey(auth.StoreToken(ctx))}
	if doubt, answered := errors.AsType[*store.Doubt](err); answered {
		f.Answer = doubt.Answer
	} else if refusal, refused := errors.AsType[*service.Error](err); refused && refusal.Status != 0 {
		f.Answer = refusal
	}
	return f
}

// withDoubtAsDeclared lets an effect say which of the store's errors prove that nothing was changed.
func withDoubtAsDeclared(ctx context.Context, e *plan.Effect, err error) error {
	f := failureOf(ctx, err)
	switch doubt, declared := e.LeavesDoubt(f); {
	case !declared:
		return err
	case doubt:
		return &store.Doubt{Answer: f.Answer}
	}
	return f.Answer
}

// unanswered is the outcome of a read that failed.
func unanswered(err error) outcome {
	if reason := silence(err); reason != "" {
		return failure(&serviceError{code: reason, text: err.Error()})
	}
	if _, isOurs := errors.AsType[*policy.Refusal](err); isOurs {
		return failure(err)
	}
	return failure(newServiceError(err))
}

const noAnswer = "no_answer"

// silence returns the trail's reason for an error that is no definite refusal, or "".
func silence(err error) string {
	switch {
	case errors.Is(err, errPanic):
		return "panic"
	case errors.Is(err, service.ErrOutcomeUnknown), errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return noAnswer
	}
	return ""
}

// failedWrite is the outcome of a write that was refused, or may have been made.
func failedWrite(ctx context.Context, e *plan.Effect, row *audit.Row, err error) outcome {
	reason := silence(err)
	if reason == "" {
		return unanswered(err)
	}
	advice := e.Advice(failureOf(ctx, err))
	if !errors.Is(err, service.ErrOutcomeUnknown) {
		err = fmt.Errorf("%w: %w", service.ErrOutcomeUnknown, err)
	}
	next := "Read the record to check before you repeat it."
	if row.Clues != "" {
		next = fmt.Sprintf("This server will ask the store, and settle it by %s if that shows the answer. "+
			"Repeating exactly this call is safe: it runs only if the change was not made.", row.Deadline.UTC().Format(time.RFC3339))
	}
	sentences := append([]string{err.Error() + ". The change may or may not have been made, and it was not retried.", next}, advice...)
	message := fmt.Sprintf("%s This call is row %d of the trail.", strings.Join(sentences, " "), row.ID)
	return outcome{err: &UnknownOutcomeError{Row: row.ID, Message: message}, state: audit.Unknown, reason: reason}
}

var errPanic = errors.New("the service panicked; the server's log has the details")

// invoke calls a service, and turns its panic into an error.
func (d *Dispatcher) invoke(ctx context.Context, c call, s *registry.Contract, input map[string]any) (reply service.Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.Timeout, store.Timeout))
	defer cancel()
	ctx, span := tracing.StartService(ctx, s.Name, s.Mutating)
	defer func() { tracing.End(span, err) }()
	defer func() {
		if r := recover(); r != nil {
			d.log.Error("a service panicked", "tool", c.tool.Name, "panic", c.private(fmt.Sprint(r)), "stack", string(debug.Stack()))
			err = errPanic
		}
	}()
	if s.OnStore() {
		ctx = store.WithCopy(ctx, selfSource{d, c}.pick)
	} else {
		ctx = self.With(ctx, selfSource{d, c})
	}
	if c.mask != nil {
		return c.callMasked(ctx, s, input)
	}
	return s.Call(ctx, input)
}
