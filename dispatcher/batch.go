package dispatcher

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/self"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/inflight"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// The inputs of self.batch.
const (
	argTool   = "tool"
	argRows   = "rows"
	argSelect = "select"
)

// withTarget adds the tool that a batch names. With wrong arguments it still says what the trail must hide.
func (c call) withTarget() call {
	if !c.tool.Batches() {
		return c
	}
	name, isRead := c.args[argTool].(string)
	if !isRead {
		name, _ = c.sent[argTool].(string)
	}
	if c.args[argRows] != nil && jsonvalue.Equal(c.args[argRows], c.sent[argRows]) {
		// One copy of thousands of rows is enough.
		c.args[argRows] = c.sent[argRows]
	}
	c.target = c.caller.find(c.served.tools, name)
	return c
}

// hidesRows reports whether a batch's rows may hold sensitive arguments. A misspelt tool could be any, and so could that of a batch in a row.
func (c call) hidesRows() bool {
	isSensitive := func(t *registry.Tool) bool { return len(t.Sensitive) > 0 }
	if c.target != nil && !c.target.Batches() {
		return isSensitive(c.target)
	}
	return c.tool.Batches() && slices.ContainsFunc(c.served.tools.All(), isSensitive)
}

// admitBatch makes those checks of each row's call that are the same for all.
func (d *Dispatcher) admitBatch(ctx context.Context, c call) *policy.Refusal {
	if c.target == nil {
		name, _ := c.args[argTool].(string)
		refusal := d.unknownTool(ctx, name)
		refusal.Reason = policy.InvalidArguments
		return refusal
	}
	if refusal := d.permit(c.target, c.caller); refusal != nil {
		return refusal
	}
	rows, _ := c.args[argRows].([]any)
	sql, _ := c.args[argSelect].(string)
	switch {
	case !c.target.Mutating:
		return policy.Refusef(policy.InvalidArguments, "%s changes nothing, and a batch takes a tool that writes", c.target.Name)
	case !c.target.CanBeBatched():
		return policy.Refusef(policy.InvalidArguments, "%s cannot be batched; call it by itself", c.target.Name)
	case (len(rows) == 0) == (sql == ""):
		return policy.Refusef(policy.InvalidArguments, "give either rows or select")
	case len(rows) > plan.MaxEffects:
		return policy.Refusef(policy.TooLarge, "this batch has %d rows, and the limit is %d", len(rows), plan.MaxEffects)
	case sql != "" && !slices.ContainsFunc(d.Tools(ctx).Served(), (*registry.Tool).RunsAnySQL):
		return policy.Refusef(policy.NotInProfile, "select needs a tool that runs SQL, which %s does not have; give rows instead", c.caller.ID)
	}
	return d.checkModules(ctx, c.target, c.served)
}

// planBatch plans every row, so that one refusal can name all that are bad.
func (j *job) planBatch(ctx context.Context, precedent ledger.Precedent) error {
	rows, selected, err := j.rowsOf(ctx, precedent.Selected)
	if err != nil {
		return err
	}
	if err := inflight.MakeRoom(ctx, len(rows)); err != nil {
		return err
	}
	var calls []plan.RowCall
	var bad []policy.BadRow
	var leftOut []plan.Part
	for _, row := range rows {
		if part, isLeftOut := precedent.Without[row.Key]; isLeftOut {
			part.Number = row.Number
			leftOut = append(leftOut, part)
		} else if args, refusal := j.readRow(ctx, row); refusal != nil {
			bad = append(bad, policy.BadRow{Number: row.Number, Name: row.Label, Refusal: refusal})
		} else {
			calls = append(calls, plan.RowCall{Row: row.Row, Args: args, Sent: row.sent})
		}
	}
	if j.plan, err = plan.MakeBatch(ctx, j.store, j.c.asked(), j.c.target, calls, isOfOneRow); err != nil {
		return err
	}
	j.plan.LeftOut, j.plan.Batch.Selected = leftOut, selected
	for _, fault := range j.plan.Batch.Faults {
		bad = append(bad, policy.BadRow{Number: fault.Number, Name: fault.Label, Refusal: j.c.refusalOf(fault.Err)})
	}
	if bad == nil {
		return nil
	}
	if refusal := policy.Assess(j.plan).Refusal; refusal != nil {
		bad = append(bad, refusal.Rows...)
	}
	return policy.RefuseRows(bad, len(rows))
}

// readRow checks a row as the arguments of a call of its own.
func (j *job) readRow(ctx context.Context, row batchRow) (map[string]any, *policy.Refusal) {
	if row.fault != nil {
		return nil, row.fault
	}
	c := call{served: j.c.served, tool: j.c.target, caller: j.c.caller, mask: j.c.mask, sent: row.sent}
	own, controls, err := splitControls(c.tool, c.sent)
	if c.invalid = err; controls[registry.ArgKey] != nil || controls[registry.ArgDryRun] != nil {
		return nil, policy.Refusef(policy.InvalidArguments, "%s and %s belong to the batch, not to a row", registry.ArgDryRun, registry.ArgKey)
	}
	if err == nil {
		c.args, c.invalid = c.tool.ReadArguments(own)
	}
	return c.args, j.d.checkArguments(ctx, c)
}

// isOfOneRow tells what is wrong with a row from what would fail for them all.
func isOfOneRow(err error) bool {
	if _, tooLarge := errors.AsType[plan.TooLargeError](err); tooLarge || silence(err) != "" {
		return false
	}
	refusal, byStore := errors.AsType[*service.Error](err)
	if !byStore {
		return true
	}
	passing := []string{store.CodeUnreachable, errOutOfTime.Code, "overloaded", "still_loading", "copy_unavailable", "unauthorized"}
	return refusal.Status < statusTooManyRequests && !slices.Contains(passing, refusal.Code)
}

// batchResult is that of a batch whose every change has been made.
func (j *job) batchResult(row int64) outcome {
	const mostExamples = 3
	summary := self.BatchSummary{Row: row, Changes: len(j.made), Examples: []string{}}
	for _, e := range j.plan.Effects {
		if r := j.results[e.Seq]; r.state == made && len(summary.Examples) < mostExamples {
			summary.Examples = append(summary.Examples, r.summary)
		}
	}
	return j.c.shapeResult(j.plan, service.Reply{Data: jsonvalue.MustEncode(summary)})
}

// leftOutNotice tells the agent what its approver said no to. It has no text if that is nothing.
func leftOutNotice(p *plan.Plan) []string {
	if len(p.LeftOut) == 0 {
		return nil
	}
	var rows []sentence.Numbered
	var names []string
	for _, part := range p.LeftOut {
		rows, names = append(rows, sentence.Numbered{Number: part.Number, Name: part.Name}), append(names, part.Name)
	}
	const mostNamed = 50
	list := sentence.Briefly(names, mostNamed)
	if p.Batch != nil {
		list = "row " + sentence.Numbers(rows)
	}
	return []string{fmt.Sprintf("The person who approved this left out %d: %s. Do not try those again.", len(p.LeftOut), list)}
}
