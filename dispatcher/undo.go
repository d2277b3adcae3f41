package dispatcher

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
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
	// Preview is that of a dry run's report. Later changes are then left out, and
	// the undo is refused unless it would take back just what that report listed.
	Preview string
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
	upTo, refusal := lastRowOf(request.Preview)
	if refusal != nil {
		return nil, exported(refusal)
	}
	if err := d.checkCallerIsKnown(ctx, request.Caller); err != nil {
		return nil, err
	}
	selection := ledger.Selection{Row: request.Row, Caller: request.Caller, Since: request.Since, UpTo: upTo}
	u := newUndoing(selection)
	if request.Preview != "" && !request.DryRun {
		var err error
		if u.previewed, err = d.checkPreview(ctx, person, request, selection); err != nil {
			return nil, err
		}
	}
	return d.runUndo(ctx, person, request, u)
}

func (d *Dispatcher) runUndo(ctx context.Context, person auth.Caller, request UndoRequest, u *undoing) (*UndoReport, error) {
	for u.more = true; u.more && u.report.Stopped == ""; {
		c := d.personsCall(person, request)
		c.undo, u.more = u, false
		end := d.run(ctx, c)
		if _, err := d.finish(ctx, c, end); err != nil && end.row == nil {
			if len(u.report.Undone) == 0 {
				return nil, err
			}
			u.report.Stopped = err.Error()
		}
	}
	if request.DryRun {
		u.report.Preview = u.preview()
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

// checkCallerIsKnown keeps a misspelt caller from passing for one who has changed nothing. id may be "".
func (d *Dispatcher) checkCallerIsKnown(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	known, err := d.trail.Callers(ctx)
	keys, keysErr := d.keyring.Keys(ctx)
	if err = cmp.Or(err, keysErr); err != nil {
		d.log.Error("the trail cannot be read", "error", err)
		return exported(policy.Refusef(policy.TrailUnavailable, "the audit trail cannot be read"))
	}
	for _, key := range keys {
		known = append(known, key.CallerID())
	}
	if slices.Contains(known, id) {
		return nil
	}
	hint := suggest.Hint(id, distinct(known))
	for _, caller := range known {
		if _, name, _ := strings.Cut(caller, ":"); strings.EqualFold(name, id) {
			hint = fmt.Sprintf("; did you mean %q?", caller)
		}
	}
	return exported(policy.Refusef(policy.InvalidArguments, "no caller %s has made a change or holds a key%s", jsonvalue.Show(id), hint))
}

// personsUndo is what the trail calls the act. No tool has a dot in its name.
var personsUndo = registry.UndoAct("audit.undo")

func (d *Dispatcher) personsCall(person auth.Caller, request UndoRequest) call {
	// A profile without a name has no limit, and counts against none.
	caller := boundCaller{Caller: person, profile: new(registry.Profile)}
	c := call{served: d.served.Load(), tool: personsUndo, caller: caller, started: time.Now(), byPerson: true, dryRun: request.DryRun}
	c.pace = &pace{giveUp: c.started.Add(planTime)}
	c.sent = map[string]any{"row": int(request.Row)}
	if request.Row == 0 {
		c.sent = map[string]any{"caller": request.Caller, "since": request.Since.UTC().Format(time.RFC3339)}
	}
	return c
}
