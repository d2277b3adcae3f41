package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// take makes one effect of a plan, if it is still what was judged. The zero
// result says that it was not reached.
func (j *job) take(ctx context.Context, lane *ledger.Lane, planned *plan.Effect, steps map[string]any) result {
	ctx, span := tracing.Start(ctx, "plan turn")
	defer span.End()
	taken, err := j.takeInTurn(ctx, lane, planned, steps)
	if err != nil {
		j.halt(err)
	}
	return taken
}

// takeInTurn waits until the record is free. An error stops the whole plan.
func (j *job) takeInTurn(ctx context.Context, lane *ledger.Lane, planned *plan.Effect, steps map[string]any) (result, error) {
	waitingSince := time.Now()
	for pause := time.Millisecond; ; pause = longer(pause) {
		mark, err := j.d.mark(ctx, j.c, new(turn))
		if err != nil {
			return result{}, err
		}
		e, err := j.plan.Refresh(ctx, j.store, planned, steps)
		if err != nil {
			return result{}, j.c.planningRefusal(ctx, err)
		}
		if e == nil {
			return result{state: needless}, nil
		}
		e, verdict := j.check(ctx, planned, e)
		if e == nil {
			return verdict, nil
		}
		t := j.turnOf(planned, e, mark)
		r, err := lane.Start(context.WithoutCancel(ctx), t)
		switch {
		case err != nil:
			return result{}, j.d.trailDown(j.c, err)
		case r.Verdict == policy.Run:
			sent := j.send(ctx, lane, e, t, r.Row)
			sent.why = cmp.Or(sent.why, verdict.why)
			return sent, nil
		case r.Verdict == policy.Hold:
			return result{}, policy.Refusef(policy.OverLimit, "a later step needs a person: %s", strings.Join(r.Reasons, "; "))
		case r.Verdict == policy.Refuse && r.Refusal.Reason == policy.NotUndoable:
			return result{state: needless}, nil
		case r.Verdict == policy.Refuse:
			return result{}, r.Refusal
		}
		if err := j.awaitRecord(ctx, e, waitingSince, pause); err != nil {
			return result{}, err
		}
	}
}

// awaitRecord asks the ledger until the record looks free, which costs the store nothing.
func (j *job) awaitRecord(ctx context.Context, e *plan.Effect, since time.Time, pause time.Duration) error {
	waiting := j.c
	waiting.started = since
	for ; time.Now().Before(j.c.pace.giveUp); pause = longer(pause) {
		if err := waiting.sleep(ctx, pause); err != nil {
			return err
		}
		others, err := j.d.ledger.OpenWrites(context.WithoutCancel(ctx), e.Locks, j.parent.ID)
		if err != nil {
			return j.d.trailDown(j.c, err)
		}
		if decision, _ := policy.CheckLocks(e.Locks, others); decision.Verdict != policy.Wait {
			return nil
		}
	}
	return errPlanTime
}

// check returns the effect to send, or nil and the reason for sending none.
func (j *job) check(ctx context.Context, planned, fresh *plan.Effect) (*plan.Effect, result) {
	if planned.Undo != nil {
		e, r := j.checkUndo(ctx, fresh, nil)
		j.mu.Lock()
		defer j.mu.Unlock()
		r.why = cmp.Or(r.why, j.results[planned.Seq].why)
		if r.state == needless && r.why != "" {
			r.state = leftAlone
		}
		return e, r
	}
	changed := j.compare(planned, fresh).Changed(j.plan)
	if changed == nil {
		return fresh, result{}
	}
	r := result{state: leftAlone, why: changedSince(changed)}
	row := j.rowOf(planned)
	row.Outcome, row.Reason, row.Detail = audit.Error, string(policy.ChangedSince), r.why
	if err := j.d.trail.Record(ctx, &row); err != nil {
		j.halt(j.d.trailDown(j.c, err))
	}
	return nil, r
}

func (j *job) compare(planned, fresh *plan.Effect) policy.Turn {
	j.mu.Lock()
	defer j.mu.Unlock()
	own := j.own[fresh.RecordKey]
	// The plan's change to a parcel is also one to its order.
	if own == nil && fresh.Declared != nil && slices.ContainsFunc(fresh.Locks.Keys, func(key string) bool {
		return j.touched[key] != "" && j.touched[key] != fresh.Declared.Record
	}) {
		own = map[string]any{}
	}
	return policy.Turn{Planned: planned, Fresh: fresh, Approved: j.parent.ApprovedBy != "", Own: own}
}

func changedSince(fields []string) string {
	var words []string
	for _, field := range fields {
		words = append(words, strings.ReplaceAll(strings.TrimSuffix(field, "_minor"), "_", " "))
	}
	if len(words) > 1 {
		return "its " + sentence.List(words) + " have been changed since"
	}
	return "its " + sentence.List(words) + " has been changed since"
}

// rowOf returns an effect's row. Its arguments are the request that the store gets.
func (j *job) rowOf(e *plan.Effect) audit.Row {
	row := audit.Row{
		Tool: j.parent.Tool, Caller: j.parent.Caller, Transport: j.parent.Transport, Client: j.parent.Client, Profile: j.parent.Profile, Mask: j.parent.Mask,
		ParentID: j.parent.ID, ApprovalID: j.parent.ApprovalID, ApprovedBy: j.parent.ApprovedBy,
		CalledAt: time.Now(), Summary: j.c.withoutSecret(e.ShownSummary), Record: e.Record,
		Arguments: j.c.storable(map[string]any{"service": e.Service.Name, "input": e.Request}, keptForWrite),
	}
	if e.Undo != nil {
		row.Undoes = e.Undo.Row
	}
	return row
}

func (j *job) turnOf(planned, e *plan.Effect, mark ledger.Mark) ledger.Turn {
	return ledger.Turn{
		Row: j.rowOf(e), Effect: e, Claim: policy.AssessEffect(j.plan, e), Mark: mark, PlanID: j.planID,
		KeyName: j.c.keyName(), Rejudge: j.compare(planned, e).Rejudged(), Keyless: j.c.key == "" && e.Undo == nil, ByPerson: j.c.byPerson,
	}
}

// send makes the request of an effect whose row is pending, and completes that row.
func (j *job) send(ctx context.Context, lane *ledger.Lane, e *plan.Effect, t ledger.Turn, row audit.Row) result {
	if e.Undo != nil && e.Declared != nil {
		j.c.recall(e.Request, e.Declared.BeforeType)
	}
	reply, err := j.sendPaced(ctx, e, t)
	end, r := outcome{state: audit.OK}, result{state: made, row: row.ID, summary: j.c.summaryFor(e)}
	if refusal, ours := errors.AsType[*policy.Refusal](err); ours {
		j.halt(refusal)
		end, r = failure(refusal), result{}
	} else if err != nil {
		end = unanswered(err, row.ID)
		j.noteFailure(e, end, &r)
	}
	row.Outcome, row.Reason, row.DurationMS = end.state, end.reason, time.Since(row.CalledAt).Milliseconds()
	var ending ledger.Ending
	if err != nil {
		row.Detail = j.c.withoutSecret(end.err.Error())
	} else {
		ending = j.noteReply(e, reply)
	}
	lane.Complete(ctx, row, ending)
	j.d.metrics.change(ctx, end.state)
	return r
}

// sendPaced sends again only after a 429, which proves that nothing was changed.
func (j *job) sendPaced(ctx context.Context, e *plan.Effect, t ledger.Turn) (service.Reply, error) {
	for first := true; ; first = false {
		if !j.c.pace.wait(ctx) {
			return service.Reply{}, policy.Refusef(policy.OutOfTime, "the store asks for fewer requests, and this call has no time left to wait")
		}
		if !first {
			if refusal, err := j.d.ledger.MayGoOn(context.WithoutCancel(ctx), t); err != nil {
				return service.Reply{}, j.d.trailDown(j.c, err)
			} else if refusal != nil {
				return service.Reply{}, refusal
			}
		}
		// A client that hangs up must not cut a write in half.
		reply, err := j.d.invoke(context.WithoutCancel(ctx), j.c, e.Bound, e.Input)
		if !j.c.pace.slowsDown(err) {
			return reply, err
		}
	}
}

func (j *job) noteFailure(e *plan.Effect, end outcome, r *result) {
	r.state, r.why = failed, j.c.forAgent(end.err.Error())
	if end.state == audit.Unknown {
		r.state = inDoubt
	}
	// The store's no to one record need not keep an undo from the others.
	if refusal, ok := errors.AsType[*service.Error](end.err); !ok || e.Undo == nil || !slices.Contains(aboutOneRecord, refusal.Code) {
		j.halt(end.err)
	}
}

var aboutOneRecord = []string{"conflict", "not_found", "validation_failed"}

func (j *job) noteReply(e *plan.Effect, reply service.Reply) (ending ledger.Ending) {
	// The write was made, whatever its reply holds.
	after, _ := jsonvalue.Decode(reply.Data)
	if e.Undo == nil {
		ending.Reply, ending.Reversal = append([]byte{}, reply.Data...), e.Reversal(after)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.made[e.Seq], j.notices = after, e.AddNotices(j.notices, after)
	j.noteOwn(e)
	return ending
}

func (j *job) noteOwn(e *plan.Effect) {
	if e.RecordKey == "" {
		return
	}
	for _, key := range e.Locks.Keys {
		j.touched[key] = e.Declared.Record
	}
	if j.own[e.RecordKey] == nil {
		j.own[e.RecordKey] = map[string]any{}
	}
	maps.Copy(j.own[e.RecordKey], e.Request)
	// The store may change more than was sent, as when a reply marks a message as replied.
	before, _ := e.Before.(map[string]any)
	after, _ := j.made[e.Seq].(map[string]any)
	for name, is := range after {
		_, sent := e.Request[name]
		if !sent && before != nil && jsonvalue.Equal(before["id"], after["id"]) && !jsonvalue.Equal(before[name], is) {
			j.own[e.RecordKey][name] = is
		}
	}
}
