package dispatcher

import (
	"cmp"
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// An UndoRequest names one Row of the trail, or one Caller's changes Since a time.
// The row of a plan's call stands for all of that plan's changes.
// Write it with field names: later releases may add fields.
type UndoRequest struct {
	Row    int64
	Caller string
	Since  time.Time
	// DryRun reports what would happen, and changes nothing.
	DryRun bool
}

// An UndoReport says what became of each change, newest first. Later releases may add fields.
type UndoReport struct {
	Undone []UndoItem `json:"undone"`
	// Conflicts were left as they are, in whole or in part, mostly because
	// somebody has changed the record since.
	Conflicts []UndoItem `json:"conflicts"`
	// Permanent changes have no inverse, or no before-image any more.
	Permanent []UndoItem `json:"permanent"`
	// Stopped says why the undo ended early. Repeating it goes on from there.
	Stopped string `json:"stopped,omitempty"`
}

// An UndoItem is one change. Note says why it was not undone, or what stays although it was.
type UndoItem struct {
	Row     int64  `json:"row"`
	Summary string `json:"summary"`
	Note    string `json:"note,omitempty"`
}

// Complete reports whether every change has been taken back.
func (r *UndoReport) Complete() bool {
	return len(r.Conflicts)+len(r.Permanent) == 0 && r.Stopped == ""
}

// Undo takes changes back for the person that ctx carries, who must hold the
// rights that it needs. No limit or pause stops it. It restores only the fields
// that a change set, and only where they still hold what it left.
func (d *Dispatcher) Undo(ctx context.Context, request UndoRequest) (*UndoReport, error) {
	if !d.enter() {
		return nil, exported(errShuttingDown)
	}
	defer d.running.Done()
	person := auth.From(ctx)
	person.Caller, person.Profile = auth.Limit(person.Caller, d.cfg.Rights), ""
	if refusal := d.checkUndoer(person, request); refusal != nil {
		return nil, exported(refusal)
	}
	u := newUndoing(ledger.Selection{Row: request.Row, Caller: request.Caller, Since: request.Since})
	// Each batch is a call of its own on the trail.
	for u.more = true; u.more && u.report.Stopped == ""; {
		c := d.personsCall(person, request)
		end := d.undoBatch(ctx, c, u)
		if _, err := d.finish(ctx, c, end); err != nil && end.row == nil {
			if len(u.report.Undone) == 0 {
				return nil, err
			}
			u.report.Stopped = err.Error()
		}
	}
	return u.report, nil
}

func (d *Dispatcher) checkUndoer(person auth.Caller, request UndoRequest) *policy.Refusal {
	switch {
	case person.Unverified != nil:
		return policy.Refusef(policy.UnverifiedCaller, "%v", person.Unverified)
	case person.Kind != service.KindUser && person.Kind != service.KindCLI:
		return policy.Refusef(policy.MissingRight, "an undo takes a person, signed in to the store or at the command line, and not a token or an agent key")
	case d.cfg.ReadOnly || person.ReadOnly:
		return policy.Refusef(policy.ReadOnly, "an undo writes, and this server or this caller is read-only")
	case request.Row < 0 || (request.Row == 0) == (request.Caller == "") || (request.Caller == "") != request.Since.IsZero():
		return policy.Refusef(policy.InvalidArguments, "name either a row, or a caller and a time since when")
	}
	return nil
}

// personsUndo is what the trail calls the act. No tool has a dot in its name.
var personsUndo = registry.UndoAct("audit.undo")

func (d *Dispatcher) personsCall(person auth.Caller, request UndoRequest) call {
	c := call{served: d.served.Load(), tool: personsUndo, caller: boundCaller{Caller: person}, started: time.Now(), byPerson: true, dryRun: request.DryRun}
	c.pace = &pace{giveUp: c.started.Add(planTime)}
	c.sent = map[string]any{"row": int(request.Row)}
	if request.Row == 0 {
		c.sent = map[string]any{"caller": request.Caller, "since": request.Since.UTC().Format(time.RFC3339)}
	}
	return c
}

// undoForAgent runs a tool on the undo service. It is judged like any plan.
func (d *Dispatcher) undoForAgent(ctx context.Context, c call) outcome {
	p, err := plan.MakeRequest(ctx, storeReader{d, c}, c.asked(true))
	if err != nil {
		return failure(c.planningRefusal(ctx, err))
	}
	row, _ := p.Input["row"].(int)
	if row < 1 {
		return failure(policy.Refusef(policy.InvalidArguments, "row must be that of a change on the trail"))
	}
	// An approver may have run this very call, after which its row is undone already.
	if end, answered := d.replayIfAnswered(ctx, c); answered {
		return end
	}
	u := newUndoing(ledger.Selection{Row: int64(row)})
	u.request = p
	end := d.undoBatch(ctx, c, u)
	if end.err != nil || c.dryRun || end.state == audit.Replayed {
		return end
	}
	shaped := c.shapeResult(p, service.Reply{Data: jsonvalue.MustEncode(u.forAgent())})
	end.result, end.detail = shaped.result, cmp.Or(shaped.detail, end.detail)
	return end
}
