package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An undoing is one undo. A person's may take several plans, each a call of its own.
type undoing struct {
	selection ledger.Selection
	// request is an agent's call, with its tool's lookups. It is nil for a person.
	request *plan.Plan
	report  *UndoReport
	// more says that older changes remain.
	more bool
	// afterDoubt says that an earlier undo of these changes has left a write in doubt.
	afterDoubt bool
	// effects are those of the present plan, with the ones in conflict.
	effects []*plan.Effect
	// forecast covers the effects that are only planned so far.
	forecast *plan.Forecast
	// items has the report's entry for each planned change, and reported the rows that are in it.
	items    map[int64]UndoItem
	reported map[int64]bool
	// idle has the rows that changed nothing, and so are undone with no write.
	idle map[int64]bool
	// previewed, if set, has the only rows that may be taken back.
	previewed map[int64]bool
}

func newUndoing(selection ledger.Selection) *undoing {
	return &undoing{
		selection: selection, forecast: plan.NewForecast(), items: map[int64]UndoItem{}, reported: map[int64]bool{}, idle: map[int64]bool{},
		report: &UndoReport{Undone: []UndoItem{}, Conflicts: []UndoItem{}, Permanent: []UndoItem{}},
	}
}

// planUndo plans the inverse of the newest changes that are left.
func (j *job) planUndo(ctx context.Context) (err error) {
	if j.undo = j.c.undo; j.undo == nil {
		if j.undo, err = j.agentsUndo(ctx); err != nil {
			return err
		}
	}
	u := j.undo
	undos, approved, err := j.d.findUndos(ctx, j.c, u)
	if err != nil {
		return err
	}
	if j.plan, err = plan.MakeUndo(ctx, j.store, j.c.asked(), u.request, undos); err != nil {
		return err
	}
	later, err := j.d.findLaterChanges(ctx, j.plan.Effects, u.idle)
	if err != nil {
		return j.d.trailDown(j.c, err)
	}
	j.plan.UndoesApproved, u.effects, j.afterDoubt = approved, j.plan.Effects, u.afterDoubt
	j.dropConflicts(u.forecast, later)
	if !u.more {
		// Only a further plan would need it, and it is large.
		u.forecast = plan.NewForecast()
	}
	return nil
}

func (j *job) agentsUndo(ctx context.Context) (*undoing, error) {
	request, err := plan.Make(ctx, j.store, j.c.asked())
	if err != nil {
		return nil, err
	}
	row, _ := request.Input["row"].(int)
	if row < 1 {
		return nil, policy.Refusef(policy.InvalidArguments, "row must be that of a change on the trail")
	}
	u := newUndoing(ledger.Selection{Row: int64(row)})
	u.request = request
	return u, nil
}

// dropConflicts judges each effect as if those before it had run, so that a dry
// run and an approval show only what would be sent. Each is judged again when it is due.
func (j *job) dropConflicts(forecast *plan.Forecast, later map[string][]plan.Standing) {
	var kept []*plan.Effect
	for _, e := range j.plan.Effects {
		forecast.NoteLater(e, later)
		narrow, r := j.checkUndo(e, forecast)
		if only := j.undo.previewed; narrow != nil && only != nil && !only[e.Undo.Row] {
			narrow, r = nil, result{state: leftAlone, why: &plan.Obstacle{Kind: plan.DeclaredConflict, Text: "the preview did not offer to undo it"}}
		}
		j.results[e.Seq] = r
		if narrow == nil {
			forecast.Add(e, nil)
			continue
		}
		forecast.Add(e, narrow.Request)
		kept = append(kept, narrow)
	}
	j.plan.Effects = kept
}

// checkUndo returns the effect with only the fields that still hold what the change left, or nil.
func (j *job) checkUndo(e *plan.Effect, forecast *plan.Forecast) (*plan.Effect, result) {
	if e.Readable() && !e.HasBefore() {
		return nil, result{state: leftAlone, why: &plan.Obstacle{Kind: plan.Unreadable, Text: j.c.forAgent(e.Unreadable.Error())}}
	}
	verdict := e.Undo.Judge(e, forecast)
	e.Undo.Note(verdict)
	r := result{why: verdict.Obstacle}
	if verdict.Conflicts != nil {
		r.why = &plan.Obstacle{Kind: plan.ChangedSince, Fields: verdict.Conflicts}
	}
	switch {
	case verdict.Input != nil:
		return j.plan.Narrow(e, verdict.Input), r
	case r.why != nil:
		r.state = leftAlone
	default:
		r.state = needless
	}
	return nil, r
}

// recheckUndo is checkUndo just before sending. A conflict that the plan found still stands.
func (j *job) recheckUndo(fresh *plan.Effect) (*plan.Effect, result) {
	e, r := j.checkUndo(fresh, nil)
	if r.why = cmp.Or(r.why, j.results[fresh.Seq].why); r.state == needless && r.why != nil {
		r.state = leftAlone
	}
	return e, r
}

// undoOutcome ends an undo's call, once its plan has run.
func (j *job) undoOutcome(ctx context.Context) outcome {
	u := j.undo
	u.forecast = plan.NewForecast()
	j.keepRemainders(ctx)
	u.addResults(j, false)
	end := outcome{state: audit.OK}
	if !u.report.Complete() {
		end.detail = fmt.Sprintf("changes that are left as they are: %d", len(u.report.Conflicts)+len(u.report.Permanent))
	}
	if j.stop != nil {
		end.state, end.reason, end.detail = audit.Partial, j.stopReason(), j.stopCause()
		// A person's undo goes on in the next plan, as long as it gets somewhere.
		if !j.c.byPerson || !errors.Is(j.stop, errPlanTime) || len(j.made) == 0 {
			u.report.Stopped = end.detail
		}
	}
	if u.request != nil {
		shaped := j.c.shapeResult(u.request, service.Reply{Data: jsonvalue.MustEncode(u.report.forAgent())})
		end.result, end.detail = shaped.result, cmp.Or(shaped.detail, end.detail)
	}
	return end
}

// keepRemainders lets a later undo finish a change, and keeps it from repeating what is done.
func (j *job) keepRemainders(ctx context.Context) {
	var remainders []ledger.Remainder
	for _, e := range j.undo.effects {
		r := j.results[e.Seq]
		left := e.Undo.Remainder(e, r.state == made)
		switch noted := len(left.Reversal.Overtaken) > 0; {
		case r.state == made && (noted || !left.Undone):
			remainders = append(remainders, ledger.Remainder{Standing: left, UndoRow: r.row})
		case (r.state == needless || r.state == leftAlone) && noted:
			remainders = append(remainders, ledger.Remainder{Standing: left})
		}
	}
	if remainders == nil {
		return
	}
	if err := j.d.ledger.KeepRemainders(context.WithoutCancel(ctx), remainders); err != nil {
		j.halt(j.d.trailDown(j.c, err))
	}
}
