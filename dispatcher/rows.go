package dispatcher

import (
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

func (c call) newRow(keep int) audit.Row {
	row := audit.Row{
		Tool: c.tool.Name, Arguments: c.storedArguments(keep), CalledAt: c.started,
		Caller: c.caller.ID, Transport: c.caller.Transport, Client: c.withoutSecret(c.caller.Client),
		IdempotencyKey: c.key, Profile: c.caller.Profile,
	}
	if c.tool.Mutating {
		row.Mask = c.mask.Hash()
	}
	// A hash of a short secret can be guessed, so it is stored only where it is needed.
	if c.key != "" || !c.hasSensitive() {
		row.CallHash = c.hash
	}
	return row
}

// describe puts on a call's row what its plan does, and to which records.
func (c call) describe(row *audit.Row, p *plan.Plan) {
	row.Describe(p.Summary(func(e *plan.Effect) sentence.Sentence { return e.ShownSummary }).Clean(c.withoutSecret))
	if only := p.Only(); only != nil {
		c.nameRecords(row, only, nil)
		return
	}
	named := map[string]bool{}
	for _, e := range p.Effects {
		for _, subject := range e.Subjects(nil) {
			if !named[subject.Name] {
				named[subject.Name] = true
				row.Records = append(row.Records, c.recordOf(subject))
			}
		}
	}
}

// notePermanence lets a later undo say why it cannot take a write back, whichever tools it has loaded.
func (c call) notePermanence(row *audit.Row, e *plan.Effect) {
	if p := e.Permanence(c.hasSensitive()); p != nil && e.Undo == nil {
		row.Values.Permanent, row.Values.Stays = p.Kind, p.Stays
	}
}

// nameRecords puts on a row the records of its one effect. after is the service's reply, or nil.
func (c call) nameRecords(row *audit.Row, e *plan.Effect, after any) {
	row.Record, row.Customer, row.Records = e.Record, e.Customer, nil
	for _, subject := range e.Subjects(after) {
		row.Records = append(row.Records, c.recordOf(subject))
	}
}

func (c call) recordOf(subject plan.Subject) audit.Record {
	return audit.Record{Name: c.withoutSecret(subject.Name), Label: c.withoutSecret(subject.Label)}
}

// rowOf returns a call's row with its outcome.
func (c call) rowOf(end outcome) (row audit.Row) {
	switch {
	case end.row != nil:
		row = *end.row
	case !c.tool.Mutating:
		row = c.newRow(keptForRead)
		if end.bookmark != nil {
			row.Clues = string(jsonvalue.MustEncode(end.bookmark))
		}
	default:
		row = c.newRow(keptForRefusal)
		row.Footprint = end.footprint
		if end.plan != nil && len(end.plan.Effects) > 0 {
			c.describe(&row, end.plan)
		}
	}
	row.Outcome, row.Reason, row.Detail = end.state, end.reason, end.detail
	row.DurationMS = time.Since(c.started).Milliseconds()
	if end.err != nil {
		row.Detail, row.Values.Said = c.withoutSecret(end.err.Error()), c.withoutSecret(end.said())
	}
	// These messages are fixed texts, which quote no argument.
	isPlainGuard := end.refusedFor(policy.Guard) && !slices.ContainsFunc(c.tool.Guards, func(g registry.Guard) bool { return g.Naming != nil })
	if !isPlainGuard && !end.refusedFor(policy.MissingRight, policy.ReadOnly, policy.NotInProfile, policy.Paused, policy.ProfileRule) {
		row.Detail, row.Values.Said = c.private(row.Detail), c.private(row.Values.Said)
	}
	if c.key != "" && end.state == audit.OK {
		row.Answer = string(end.result)
	}
	return row
}
