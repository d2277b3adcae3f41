package dispatcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
)

// An undoing is one undo, which may take several batches.
type undoing struct {
	selection ledger.Selection
	// request is an agent's call, with its tool's lookups. It is nil for a person.
	request *plan.Plan
	report  *UndoReport
	// more says that older changes remain.
	more bool
	// forecast covers the effects that are only planned so far.
	forecast *plan.Forecast
	// items has the report's entry for each planned change, and reported the rows that are in it.
	items    map[int64]UndoItem
	reported map[int64]bool
}

func (u *undoing) add(list *[]UndoItem, item UndoItem) {
	*list = append(*list, item)
	u.reported[item.Row] = true
}

func newUndoing(selection ledger.Selection) *undoing {
	return &undoing{
		selection: selection, forecast: plan.NewForecast(), items: map[int64]UndoItem{}, reported: map[int64]bool{},
		report: &UndoReport{Undone: []UndoItem{}, Conflicts: []UndoItem{}, Permanent: []UndoItem{}},
	}
}

// undoBatch plans, decides and executes the inverse of the newest changes that are left.
func (d *Dispatcher) undoBatch(ctx context.Context, c call, u *undoing) outcome {
	u.more = false
	undos, approved, err := d.findUndos(ctx, c, u)
	if err != nil {
		return failure(err)
	}
	j := d.newJob(c)
	if j.plan, err = plan.MakeUndo(ctx, j.store, c.asked(true), u.request, undos); err != nil {
		return failure(c.planningRefusal(ctx, err))
	}
	later, err := d.findLaterChanges(ctx, j.plan.Effects)
	if err != nil {
		return failure(d.trailDown(c, err))
	}
	j.plan.Approved = approved
	whole := slices.Clone(j.plan.Effects)
	j.dropConflicts(ctx, u.forecast, later)

	attempt := c.attempt(j.plan, policy.Assess(j.plan))
	attempt.Row.Undoes = u.selection.Row
	decision, err := d.reserve(ctx, c, attempt)
	if err != nil {
		return failure(err)
	}
	if decision.Verdict == policy.Replay {
		if end, answered := d.replay(ctx, c, decision.Earlier); answered {
			return end
		}
		return failure(errBusy)
	}
	if end, ended := d.notRun(ctx, c, j.plan, decision); ended {
		u.addResults(j, whole, true)
		return planned{Plan: j.plan}.describe(end)
	}
	u.forecast = plan.NewForecast()
	j.run(ctx, decision)
	j.keepRemainders(ctx, whole)
	u.addResults(j, whole, false)
	return u.outcomeOf(j, &decision.Row)
}

// dropConflicts judges each effect as if those before it had run, so that a dry
// run and an approval show only what would be sent. Each is judged again in its turn.
func (j *job) dropConflicts(ctx context.Context, forecast *plan.Forecast, later map[string][]plan.Standing) {
	var kept []*plan.Effect
	for _, e := range j.plan.Effects {
		forecast.NoteLater(e, later)
		narrow, r := j.checkUndo(ctx, e, forecast)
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

// keepRemainders lets a later undo finish a change, and keeps it from repeating what is done.
func (j *job) keepRemainders(ctx context.Context, effects []*plan.Effect) {
	var remainders []ledger.Remainder
	for _, e := range effects {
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

// checkUndo returns the effect with only the fields that still hold what the change left.
func (j *job) checkUndo(ctx context.Context, e *plan.Effect, forecast *plan.Forecast) (*plan.Effect, result) {
	if e.Readable() && e.Before == nil {
		return nil, result{state: leftAlone, why: "its record cannot be read: " + j.c.forAgent(e.Unreadable.Error())}
	}
	verdict := e.Undo.Judge(e, forecast)
	e.Undo.Note(verdict)
	r := result{why: verdict.Obstacle}
	if verdict.Conflicts != nil {
		r.why = changedSince(verdict.Conflicts)
	}
	switch {
	case verdict.Input != nil:
		return j.plan.Narrow(ctx, j.store, e, verdict.Input), r
	case r.why != "":
		r.state = leftAlone
	default:
		r.state = needless
	}
	return nil, r
}

// addResults reports each effect. In a preview, one that would be sent counts as undone.
func (u *undoing) addResults(j *job, effects []*plan.Effect, preview bool) {
	for _, e := range effects {
		r, item := j.results[e.Seq], u.items[e.Undo.Row]
		wasSent := r.state == made || (preview && r.state == 0)
		switch {
		case wasSent && r.why != "":
			item.Note = "undone in part: " + r.why
			u.add(&u.report.Conflicts, item)
		case wasSent || r.state == needless:
			u.add(&u.report.Undone, item)
		case r.state == inDoubt:
			item.Note = fmt.Sprintf("its undo may or may not have been made; check the record and settle row %d", r.row)
			u.add(&u.report.Conflicts, item)
		case r.state != 0:
			item.Note = r.why
			u.add(&u.report.Conflicts, item)
		default:
			// It was not reached, so the next batch starts with it.
			u.more, u.selection.Before = true, max(u.selection.Before, item.Row+1)
		}
	}
}

func (u *undoing) outcomeOf(j *job, row *audit.Row) outcome {
	end := outcome{state: audit.OK, row: row}
	if !u.report.Complete() {
		end.detail = fmt.Sprintf("changes that are left as they are: %d", len(u.report.Conflicts)+len(u.report.Permanent))
	}
	if j.stop == nil {
		return end
	}
	end.state, end.reason = audit.Partial, cmp.Or(failure(j.stop).reason, "no_answer")
	end.detail = withoutNothingChanged(j.c.publicError(j.stop).Error())
	// A person's undo goes on in the next batch, as long as it gets somewhere.
	if !j.c.byPerson || !errors.Is(j.stop, errPlanTime) || len(j.made) == 0 {
		u.report.Stopped = end.detail
	}
	return end
}

// forAgent returns the report in few words.
func (u *undoing) forAgent() self.UndoSummary {
	describe := func(items []UndoItem) []string {
		lines := []string{}
		for _, item := range items[:min(len(items), mostListed)] {
			lines = append(lines, fmt.Sprintf("%s (row %d): %s", item.Summary, item.Row, item.Note))
		}
		if more := len(items) - len(lines); more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
		return lines
	}
	summary := self.UndoSummary{
		Complete: u.report.Complete(), Undone: len(u.report.Undone), Stopped: u.report.Stopped,
		Conflicts: describe(u.report.Conflicts), Permanent: describe(u.report.Permanent), Stays: []string{},
	}
	for _, item := range u.report.Undone {
		if item.Note != "" && !slices.Contains(summary.Stays, item.Note) {
			summary.Stays = append(summary.Stays, item.Note)
		}
	}
	return summary
}
