package dispatcher

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
)

// findUndos returns the next batch of changes that can be taken back, and reports
// the others. approved says that an agent asks to undo what a person approved.
func (d *Dispatcher) findUndos(ctx context.Context, c call, u *undoing) (undos []*plan.Undo, approved bool, err error) {
	changes, named, err := d.readChanges(ctx, c, u.selection)
	if err == nil && d.settleChanges(ctx, c, u, changes) {
		changes, named, err = d.readChanges(ctx, c, u.selection)
	}
	if err != nil {
		return nil, false, err
	}
	if u.selection.Row != 0 && u.selection.Before == 0 {
		if refusal := d.checkNamedRow(c, u.selection.Row, named, changes); refusal != nil {
			return nil, false, refusal
		}
	}
	if u.more = len(changes) > plan.MaxEffects; u.more {
		changes = changes[:plan.MaxEffects]
	}
	for _, change := range changes {
		u.selection.Before = change.Row
		if u.reported[change.Row] {
			continue
		}
		undo, refusal := u.consider(c, change)
		if refusal != nil {
			return nil, false, refusal
		}
		if undo == nil {
			continue
		}
		undos = append(undos, undo)
		approved = approved || (change.ApprovedBy != "" && !c.byPerson)
	}
	return undos, approved, nil
}

// readChanges returns at most one more than a plan takes. It asks for more only once there is room for them.
func (d *Dispatcher) readChanges(ctx context.Context, c call, selection ledger.Selection) (changes []ledger.Change, named *audit.Row, err error) {
	for _, most := range []int{inflight.SmallPlan, inflight.MiddlingPlan, plan.ManyEffects, plan.MaxEffects} {
		if err := inflight.MakeRoom(ctx, most); err != nil {
			return nil, nil, err
		}
		if changes, named, err = d.ledger.Changes(context.WithoutCancel(ctx), selection, most+1); err != nil {
			return nil, nil, d.trailDown(c, err)
		}
		if len(changes) <= most {
			break
		}
	}
	return changes, named, nil
}

// settleChanges asks the store about those changes, and undos of them, that are in doubt. It reports whether any is settled now.
func (d *Dispatcher) settleChanges(ctx context.Context, c call, u *undoing, changes []ledger.Change) bool {
	var made, undos []int64
	for _, change := range changes {
		switch {
		case change.Outcome != audit.OK:
			made = append(made, change.Row)
		case change.UndoneBy != 0 && change.UndoOutcome != audit.OK:
			undos = append(undos, change.UndoneBy)
		}
	}
	u.afterDoubt = undos != nil
	anyMade := d.settleRows(ctx, false, made...)
	return d.settleRows(ctx, !c.dryRun, undos...) || anyMade
}

// findLaterChanges returns, by record, what came after the oldest change that the effects take back.
func (d *Dispatcher) findLaterChanges(ctx context.Context, effects []*plan.Effect, idle map[int64]bool) (map[string][]plan.Standing, error) {
	oldest, records := int64(math.MaxInt64), map[string]bool{}
	known := map[int64]*plan.Reversal{}
	for _, e := range effects {
		known[e.Undo.Row] = new(e.Undo.Reversal)
		oldest, records[e.Record] = min(oldest, e.Undo.Row), true
		for record := range e.Undo.Mirrored {
			records[record] = true
		}
		records[plan.AnyMarked] = records[plan.AnyMarked] || e.JudgesByMarkers()
	}
	later, err := d.ledger.ChangesAfter(context.WithoutCancel(ctx), oldest, records, known)
	for i, change := range later[plan.AnyMarked] {
		later[plan.AnyMarked][i].Undone = change.Undone || idle[change.Row]
	}
	return later, err
}

func (d *Dispatcher) checkNamedRow(c call, id int64, row *audit.Row, changes []ledger.Change) *policy.Refusal {
	refuse := func(format string, args ...any) *policy.Refusal {
		return policy.Refusef(policy.NotUndoable, "row %d %s", id, fmt.Sprintf(format, args...))
	}
	switch {
	case !c.byPerson && (row == nil || row.Caller != c.caller.ID):
		return refuse("is not one of your own changes")
	case row == nil:
		return refuse("is not on the trail")
	case row.Undoes != 0 || row.Subject == audit.UndoSubject:
		return refuse("is an undo, which cannot itself be undone; make the change again instead")
	case len(changes) == 0:
		return refuse("changed nothing in the store: it is a %s with the outcome %s", row.Kind, row.Outcome)
	case !slices.ContainsFunc(changes, func(change ledger.Change) bool { return change.UndoOutcome != audit.OK }):
		return refuse("has been undone already")
	case c.byPerson:
		return nil
	}
	// The changes of a batch are those of the tool that it named.
	tool := c.caller.find(c.served.tools, changes[0].Tool)
	if tool == nil {
		return refuse("was made with the tool %s, which is not served here; ask a person to undo it", changes[0].Tool)
	}
	return d.permit(tool, c.caller)
}

// consider returns the change's Undo, or puts it in the report and returns nil.
func (u *undoing) consider(c call, change ledger.Change) (*plan.Undo, *policy.Refusal) {
	item := UndoItem{Row: change.Row, Summary: cmp.Or(change.Summary, change.Tool), Parts: change.Values.Summary}
	if c.mask != nil && change.Mask != c.mask.Hash() {
		item.Summary, item.Parts = change.Tool, nil
	}
	undo := undoOf(c, change)
	switch {
	case change.UndoOutcome == audit.OK:
	case change.UndoneBy != 0:
		u.add(&u.report.Conflicts, item, &plan.Obstacle{Kind: plan.UndoInDoubt, Row: change.UndoneBy})
	case change.Outcome != audit.OK:
		u.add(&u.report.Conflicts, item, &plan.Obstacle{Kind: plan.InDoubt})
	case undo == nil:
		u.add(&u.report.Permanent, item, whyPermanent(c, change))
	case undo.Input == nil:
		u.idle[change.Row] = true
		u.add(&u.report.Undone, item, nil)
	default:
		declared, _ := undo.Made.CompiledEffect()
		item.Note = declared.Stays
		u.items[change.Row] = item
		return undo, checkRights(c, declared.Inverse.Request.Service.Rights)
	}
	return nil, nil
}

// undoOf returns nil if the change has no before-image, or its service no inverse any more.
func undoOf(c call, change ledger.Change) *plan.Undo {
	if change.Reversal == nil {
		return nil
	}
	made, err := c.served.tools.Service(change.Reversal.Service)
	// A program's own service may have replaced the one that made the change.
	if err != nil || made.Embedded != change.Reversal.Embedded {
		return nil
	}
	if declared, _ := made.CompiledEffect(); declared == nil || declared.Inverse == nil {
		return nil
	}
	at := change.CalledAt
	if change.Reversal.Marker == "" {
		// Only the time tells what the store has of this change from what came after it.
		at = at.Add(change.Took + time.Millisecond)
	}
	return &plan.Undo{Row: change.Row, Reversal: *change.Reversal, At: at, Made: made, Batch: fmt.Sprint(cmp.Or(change.ParentID, change.Row), "/", change.Step)}
}

func checkRights(c call, rights []string) *policy.Refusal {
	for _, right := range rights {
		if !c.caller.Has(right) {
			return policy.Refusef(policy.MissingRight, "%s lacks the right %s, which this undo needs", c.caller.ID, right)
		}
	}
	return nil
}

func whyPermanent(c call, change ledger.Change) *plan.Obstacle {
	if change.Values.Permanent != "" {
		return plan.Permanence{Kind: change.Values.Permanent, Stays: change.Values.Stays}.Obstacle()
	}
	// The rows of earlier releases do not say.
	if tool := c.served.tools.Enabled(change.Tool); tool != nil && change.Step < len(tool.Sends()) {
		switch effect := tool.Sends()[change.Step].Service.Effect; {
		case effect == nil:
			return &plan.Obstacle{Kind: plan.UnknownEffect}
		case effect.Inverse == nil:
			return &plan.Obstacle{Kind: plan.NoInverse, Text: effect.Stays}
		}
	}
	switch {
	case change.Reversal != nil:
		return &plan.Obstacle{Kind: plan.NoInverse, Text: "This server no longer has the service that made it."}
	case change.ResolvedBy != "":
		return &plan.Obstacle{Kind: plan.LostReply}
	}
	return &plan.Obstacle{Kind: plan.Expired}
}
