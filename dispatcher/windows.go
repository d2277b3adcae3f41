package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tracing"
)

// The effects of a plan go in windows. A window's records are read again, its pending
// rows are written in one transaction, its requests are sent, and its outcomes are stored
// in another. So a crash leaves at most one window in doubt.
const (
	// A window starts as wide as the requests that run at once, and grows while the store is quick.
	narrowWindow = plan.Concurrency
	widestWindow = 32
	quickWindow  = 250 * time.Millisecond
	// An effect that has not left this long after its pending row is checked again.
	staleAfter = 2 * time.Second
	// planTime is how long a call goes on starting effects. Clients give up at 60 s.
	planTime = 45 * time.Second
)

// A windows is one call's run through the effects of a plan.
type windows struct {
	*job
	run *ledger.Run
	// reserved is what the ledger holds back for each effect that has not begun, by Seq.
	reserved   map[int]ledger.Share
	width      int
	isLastStep bool
	// storing waits for the last window's outcomes.
	storing sync.WaitGroup
	// replies has, for each call with a late effect in the present step, what it sees as steps.
	replies map[*plan.Plan]map[string]any
}

// A recordQueue is the effects on one record, which go one after another.
type recordQueue struct {
	effects []*plan.Effect
	// blockedSince is when the first was first found locked.
	blockedSince time.Time
}

// A slot is the first effect of a queue, in a window.
type slot struct {
	*recordQueue
	// step is nil if nothing is to be sent. note is then the result, and else says what is left out.
	step *ledger.Step
	note result
	// again says that the effect has yet to be made, in a later window.
	again, blocked bool
	ending         *ledger.Ending
}

// applyInWindows makes the steps in order. Within one, effects on different records run side by side.
func (j *job) applyInWindows(ctx context.Context, made decision) {
	w := &windows{
		job: j, run: ledger.NewRun(j.c.forLedger(), made.Reservation),
		reserved: ledger.SharesOf(made.attempt.Claim.Uses), width: narrowWindow,
	}
	defer w.storing.Wait()
	if j.stored != nil || j.afterDoubt {
		// What stopped the last call may not be over.
		w.width = 1
	}
	j.approved = made.Row.ApprovedBy != ""
	for effects := j.plan.Effects; len(effects) > 0; {
		end := slices.IndexFunc(effects, func(e *plan.Effect) bool { return e.Step != effects[0].Step })
		if end < 0 {
			end = len(effects)
		}
		w.isLastStep = end == len(effects)
		w.applyStep(ctx, effects[:end])
		effects = effects[end:]
	}
}

func (w *windows) applyStep(ctx context.Context, effects []*plan.Effect) {
	if w.isStopped(ctx) || !w.rowStillPasses(ctx, effects[0]) {
		return
	}
	var queues []*recordQueue
	for _, queue := range plan.Queues(w.due(effects)) {
		queues = append(queues, &recordQueue{effects: queue})
	}
	for len(queues) > 0 && w.mayGoOn(ctx) {
		slots := make([]*slot, min(w.width, len(queues)))
		for i := range slots {
			slots[i] = &slot{recordQueue: queues[i]}
		}
		w.applyWindow(ctx, slots)
		queues = queues[len(slots):]
		for _, s := range slots {
			if !s.again {
				w.note(s.effects[0], s.note)
				if w.isLastStep && len(s.effects) == 1 && len(w.replies) == 0 {
					// No later effect will ask what the plan has done to this record.
					delete(w.own, s.effects[0].RecordKey)
				}
				s.effects, s.blockedSince = s.effects[1:], time.Time{}
			}
			if len(s.effects) > 0 {
				queues = append(queues, s.recordQueue)
			}
		}
		if !slices.ContainsFunc(slots, func(s *slot) bool { return !s.blocked }) {
			w.halt(w.awaitRecord(ctx, slots[0]))
		}
	}
}

// due leaves out the effects that must wait for an earlier one. A late one would read a list
// with gaps in it, and a row of a batch stops where the call that it stands for would have.
func (w *windows) due(effects []*plan.Effect) (due []*plan.Effect) {
	w.replies = map[*plan.Plan]map[string]any{}
	progress := w.repliesBefore()
	for _, e := range effects {
		isDue := true
		if e.IsLate() || (w.plan.Batch != nil && w.c.target.Composite) {
			w.replies[e.Call()], isDue = progress(e)
		}
		if isDue {
			due = append(due, e)
		}
	}
	return due
}

// rowStillPasses asks a batch's tool about a row again before its first effect, since
// earlier rows may have changed what its guards read. Such rows go one at a time.
func (w *windows) rowStillPasses(ctx context.Context, first *plan.Effect) bool {
	row := first.Call()
	if w.plan.Batch == nil || !row.Tool.JudgesLookups() || first.Seq != row.Effects[0].Seq || (len(w.made) == 0 && w.stored == nil) {
		return true
	}
	w.storing.Wait()
	fresh, err := row.LookUpAgain(ctx, w.store)
	var refusal *policy.Refusal
	switch {
	case err == nil:
		refusal = policy.RecheckRow(row, fresh)
	case isOfOneRow(err):
		refusal = w.c.refusalOf(err)
	default:
		w.halt(w.c.planningRefusal(ctx, err))
		return false
	}
	if refusal == nil {
		return true
	}
	why := &plan.Obstacle{Kind: plan.RowRefused, Text: w.c.causeForAgent(refusal)}
	for _, e := range row.Effects {
		w.note(e, result{state: leftAlone, why: why})
	}
	w.halt(w.recordLeftAlone(ctx, first, why))
	return false
}

func (w *windows) applyWindow(ctx context.Context, slots []*slot) {
	ctx, span := tracing.Start(ctx, "plan window")
	defer span.End()
	mark, err := w.d.ledger.Mark(ctx)
	if err != nil {
		w.halt(w.d.trailDown(w.c, err))
		return
	}
	sideBySide(slots, func(s *slot) { w.halt(w.prepare(ctx, s)) })
	w.storing.Wait()
	begun := w.begin(ctx, mark, slots)
	began := time.Now()
	sideBySide(begun, func(s *slot) {
		// Those that leave together do not depend on which of them fails first.
		waited := slices.Index(begun, s) >= plan.Concurrency
		if ctx.Err() != nil || time.Since(began) > staleAfter || (waited && w.isStopped(ctx)) {
			s.again, s.ending = true, &ledger.Ending{Row: s.step.Row, Unsent: true}
		} else {
			w.sendStep(ctx, s)
		}
	})
	if time.Since(began) < quickWindow {
		w.width = min(max(2*w.width, narrowWindow), widestWindow)
	} else {
		w.width = narrowWindow
	}
	var endings []ledger.Ending
	for _, s := range begun {
		endings = append(endings, *s.ending)
	}
	// The next window's records are read meanwhile.
	w.storing.Go(func() { w.d.ledger.Complete(ctx, endings...) })
}

func sideBySide(slots []*slot, do func(*slot)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(plan.Concurrency, len(slots)) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(slots)); i = next.Add(1) {
				do(slots[i-1])
			}
		})
	}
	workers.Wait()
}

// prepare plans an effect again, on its record as it is now. An error stops the whole plan.
func (w *windows) prepare(ctx context.Context, s *slot) error {
	planned := s.effects[0]
	if w.isStopped(ctx) || w.isTroubled(planned) {
		return nil
	}
	e, err := plan.Refresh(ctx, w.store, planned, w.replies[planned.Call()])
	if err != nil {
		return w.c.planningRefusal(ctx, err)
	}
	switch {
	case e == nil:
		s.note.state = needless
	case e.Undo != nil:
		e, s.note = w.recheckUndo(e)
	default:
		if changed := w.changedByOthers(planned, e); changed != nil {
			s.note = result{state: leftAlone, why: &plan.Obstacle{Kind: plan.ChangedSince, Fields: changed}}
			return w.recordLeftAlone(ctx, planned, s.note.why)
		}
	}
	if e != nil {
		s.step = &ledger.Step{Row: w.rowOf(e), Effect: e, Claim: policy.AssessEffect(w.plan, e), Reserved: w.reserved[e.Seq]}
		s.step.Row.Clues = e.Clues()
		w.c.notePermanence(&s.step.Row, e)
	}
	return nil
}

func (w *windows) recordLeftAlone(ctx context.Context, e *plan.Effect, why *plan.Obstacle) error {
	row := w.rowOf(e)
	row.Outcome, row.Reason, row.Detail = audit.Error, string(policy.ChangedSince), why.String()
	if err := w.d.ledger.Record(ctx, &row); err != nil {
		return w.d.trailDown(w.c, err)
	}
	return nil
}

// rowOf returns an effect's row. Its arguments are the request that the store gets.
func (w *windows) rowOf(e *plan.Effect) audit.Row {
	parent := w.run.Row
	row := audit.Row{
		Tool: w.c.acting().Name, Caller: parent.Caller, Transport: parent.Transport, Client: parent.Client,
		Profile: parent.Profile, Mask: parent.Mask,
		ParentID: parent.ID, ApprovalID: parent.ApprovalID, ApprovedBy: parent.ApprovedBy, CalledAt: time.Now(),
		Arguments: w.c.storable(map[string]any{"service": e.Service.Name, "input": e.Request}, keptForWrite),
	}
	row.Describe(sentence.Summary{Changes: 1, First: []sentence.Sentence{e.ShownSummary}}.Clean(w.c.withoutSecret))
	w.c.nameRecords(&row, e, nil)
	if e.Undo != nil {
		row.Undoes = e.Undo.Row
	}
	return row
}

// begin has the ledger decide on each step, and returns the slots that have a pending row.
func (w *windows) begin(ctx context.Context, mark ledger.Mark, slots []*slot) (begun []*slot) {
	ready := slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return s.step == nil })
	if len(ready) == 0 || w.isStopped(ctx) {
		return nil
	}
	steps := make([]ledger.Step, len(ready))
	for i, s := range ready {
		steps[i] = *s.step
	}
	verdicts, err := w.d.ledger.Start(context.WithoutCancel(ctx), w.run, mark, steps)
	if err != nil {
		w.halt(w.d.trailDown(w.c, err))
		return nil
	}
	for i, s := range ready {
		switch v := verdicts[i]; {
		case v.Verdict == policy.Run:
			s.step.Row, begun = v.Row, append(begun, s)
			delete(w.reserved, s.step.Effect.Seq)
		case v.Verdict == policy.Wait && !s.blockedSince.IsZero() && time.Since(s.blockedSince) > lockWait:
			s.note = result{state: failed, why: &plan.Obstacle{Kind: plan.Blocked}}
		case v.Verdict == policy.Wait:
			s.again, s.blocked, s.blockedSince = true, true, cmp.Or(s.blockedSince, time.Now())
		case v.Verdict == policy.Held:
			w.halt(policy.Refusef(policy.OverLimit, "a later step needs a person: %s", strings.Join(v.Reasons(), "; ")))
		case v.Refusal.Reason == policy.Busy && v.Refusal.Write.Settles && w.d.settleRows(ctx, false, v.Refusal.Write.Row):
			s.again = true
		case v.Refusal.Reason == policy.Busy:
			s.note = result{state: failed, why: &plan.Obstacle{Kind: plan.Blocked, Row: v.Refusal.Write.Row}}
		case v.Refusal.Reason == policy.NotUndoable:
			// Another undo has got there first.
			s.note = result{state: needless}
		default:
			w.halt(v.Refusal)
		}
	}
	return begun
}

// sendStep sends an effect whose row is pending.
func (w *windows) sendStep(ctx context.Context, s *slot) {
	e, row := s.step.Effect, s.step.Row
	reply, err := w.send(ctx, e, &row)
	end, ending := outcome{state: audit.OK}, ledger.Ending{}
	if err == nil {
		// The write was made, whatever its reply holds.
		after, _ := jsonvalue.Decode(reply.Data)
		text := append([]byte{}, reply.Data...)
		if e.Undo == nil {
			ending.Reply, ending.Reversal = text, e.Reversal(after, plan.Marker(row.ID, row.CalledAt))
		}
		w.noteMade(ctx, e, text, after)
		w.c.nameRecords(&row, e, after)
		s.note.state, s.note.row, s.note.summary = made, row.ID, w.plan.AgentsSummary(e).String()
	} else {
		end = failedWrite(ctx, e, &row, err)
		s.note = w.noteFailure(e, end, &row)
		row.Detail, row.Values.Said = w.c.withoutSecret(end.err.Error()), w.c.withoutSecret(end.said())
	}
	row.Outcome, row.Reason, row.DurationMS = end.state, end.reason, time.Since(row.CalledAt).Milliseconds()
	ending.Row, s.ending = row, &ending
	w.d.metrics.change(ctx, end.state)
}

// awaitRecord asks the ledger until a blocked effect's record looks free, which costs the store nothing.
func (w *windows) awaitRecord(ctx context.Context, s *slot) error {
	for pause := time.Millisecond; time.Now().Before(w.c.pace.giveUp); pause = longer(pause) {
		if err := sleep(ctx, s.blockedSince, pause); errors.Is(err, errBusy) {
			// The next window gives up on this record alone.
			return nil
		} else if err != nil {
			return err
		}
		if locked, err := w.d.ledger.IsLocked(context.WithoutCancel(ctx), s.step.Claim.Locks, w.run.Row.ID); err != nil {
			return w.d.trailDown(w.c, err)
		} else if !locked {
			return nil
		}
	}
	return errPlanTime
}
