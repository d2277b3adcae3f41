package dispatcher

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An outcome is a call's answer, and what the trail says of it.
type outcome struct {
	result json.RawMessage
	err    error

	state audit.Outcome
	// reason is a code. detail stands in for the text of err in a success.
	reason, detail string
	// plan is that of a call that was not applied, or nil.
	plan *plan.Plan
	// footprint is that of a call which a limit refused.
	footprint string
	// review is set in place of all else for a review that got as far as a decision.
	review *ledger.Review
	// row is set if the decision wrote one.
	row *audit.Row
	// delivers is the row whose answer this repeats, or 0.
	delivers int64
	// bookmark is kept with the row of a read that gave a page of a list, if there is a next one.
	bookmark *paging.Bookmark
	// ending is stored with the outcome of a write that was sent.
	ending ledger.Ending
}

// failure is the outcome of a call that changed nothing.
func failure(err error) outcome {
	end := outcome{err: err, state: audit.Error}
	if refusal, ok := errors.AsType[*policy.Refusal](err); ok {
		end.reason = string(refusal.Reason)
	} else if failed, ok := errors.AsType[*serviceError](err); ok {
		end.reason = failed.code
	}
	return end
}

// of adds what the call would have done.
func (end outcome) of(p *plan.Plan) outcome {
	end.plan = p
	return end
}

// said returns the message of the store or the rule that stopped the call, or "".
func (end outcome) said() string {
	if refusal, ok := errors.AsType[*policy.Refusal](end.err); ok && end.refusedFor(policy.Guard, policy.ProfileRule, policy.Unsafe, policy.NotConfirmed) {
		return refusal.Cause()
	}
	if refusal, ok := errors.AsType[*service.Error](end.err); ok {
		return refusal.Message
	}
	if failed, ok := errors.AsType[*serviceError](end.err); ok {
		return failed.text
	}
	return ""
}

// refusedFor reports whether we, and not the store, refused the call for one of the reasons.
func (end outcome) refusedFor(reasons ...policy.Reason) bool {
	refusal, ok := errors.AsType[*policy.Refusal](end.err)
	return ok && slices.Contains(reasons, refusal.Reason)
}

// finish puts the outcome on the trail, and returns the answer.
func (d *Dispatcher) finish(ctx context.Context, c call, end outcome) (json.RawMessage, error) {
	row := c.rowOf(end)
	level := slog.LevelInfo
	switch {
	case end.state != audit.OK && d.isCounted(ctx, c, end):
		d.deliver(ctx, c, end)
		level = slog.LevelDebug
	case !c.tool.Mutating:
		d.trail.RecordRead(ctx, row)
		level = slog.LevelDebug
	case end.state == audit.Held:
		// The row was finished together with its approval.
	case end.row != nil:
		d.complete(ctx, c, row, end)
	case !end.refusedFor(policy.TrailUnavailable):
		d.record(ctx, &row)
		d.deliver(ctx, c, end)
	}
	if end.state == audit.Unknown || end.state == audit.Partial {
		d.settler.notice(ctx)
	}
	if end.state == audit.Unknown {
		level = slog.LevelWarn
	}
	d.log.LogAttrs(ctx, level, "call", slog.String("tool", row.Tool), slog.String("caller", row.Caller),
		slog.String("outcome", row.Outcome), slog.String("reason", row.Reason), slog.Int64("row", row.ID), slog.Int64("duration_ms", row.DurationMS))
	tracing.NoteOutcome(ctx, row.Outcome, row.Reason, row.ID, end.err != nil)
	d.metrics.change(ctx, end.state)
	d.metrics.call(ctx, &row, c.started)
	return end.result, c.publicError(end.err)
}

// complete finishes the row of a write that was sent. If the client does not get
// the answer it may send the call again, so the answer is then kept for it.
func (d *Dispatcher) complete(ctx context.Context, c call, row audit.Row, end outcome) {
	_, span := tracing.Start(ctx, "trail complete")
	defer span.End()
	ending := end.ending
	ending.Row = row
	keepsAnswer := end.state == audit.OK && !c.tool.Repeatable()
	switch lasts := delivery.KeptFor(ctx); {
	case end.state == audit.OK && lasts > 0:
		ending.Undelivered, ending.Lasts = end.result, lasts
	case keepsAnswer && ctx.Err() != nil:
		ending.Undelivered, ending.Lasts = end.result, ledger.KeepAnswersFor
	}
	d.ledger.Complete(ctx, ending)
	if keepsAnswer && ending.Undelivered == nil {
		d.keepIfLost(ctx, row, end.result)
	}
}

func (d *Dispatcher) keepIfLost(ctx context.Context, row audit.Row, answer []byte) {
	keep := func() { d.ledger.KeepAnswer(ctx, row, answer) }
	if ctx.Err() != nil {
		keep()
	} else {
		delivery.OnLost(ctx, keep)
	}
}

// record writes the row of a write that was not sent.
func (d *Dispatcher) record(ctx context.Context, row *audit.Row) {
	if err := d.ledger.Record(ctx, row); err != nil {
		d.log.Error("an outcome is missing from the trail", "tool", row.Tool, "outcome", row.Outcome, "error", err)
	}
}

// deliver notes that an earlier call's answer has now been given.
func (d *Dispatcher) deliver(ctx context.Context, c call, end outcome) {
	if end.delivers == 0 || ctx.Err() != nil || delivery.KeptFor(ctx) != 0 {
		return
	}
	if err := d.ledger.Delivered(ctx, end.delivers); err != nil {
		d.log.Error("the delivery of an answer is missing from the trail", "tool", c.tool.Name, "row", end.delivers, "error", err)
	}
	d.keepIfLost(ctx, audit.Row{ID: end.delivers}, end.result)
}

// publicError returns err as one of the types that Call promises, without the credential.
func (c call) publicError(err error) error {
	if refusal, ok := errors.AsType[*policy.Refusal](err); ok {
		message := c.causeForAgent(refusal) + refusal.Ending()
		return &RefusedError{Reason: string(refusal.Reason), Message: message, OfBatch: refusal.OfBatch, ofStore: c.cleanRefusal(refusal.OfStore)}
	}
	if unknown, ok := errors.AsType[*UnknownOutcomeError](err); ok {
		return &UnknownOutcomeError{Row: unknown.Row, Message: c.forAgent(unknown.Message)}
	}
	if failed, ok := errors.AsType[*serviceError](err); ok {
		cleaned := &serviceError{code: failed.code, text: c.forAgent(failed.text), refusal: c.cleanRefusal(failed.refusal)}
		if failed.code == store.CodeUnreachable {
			cleaned.text += "; nothing was changed, so try again later"
		}
		return cleaned
	}
	return err
}

// cleanRefusal is nil if refusal is.
func (c call) cleanRefusal(refusal *service.Error) *service.Error {
	if refusal == nil {
		return nil
	}
	cleaned := *refusal
	cleaned.Message = c.forAgent(refusal.Message)
	return &cleaned
}
