package dispatcher

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
)

// apply carries out a plan that may run.
func (j *job) apply(ctx context.Context, made decision) outcome {
	if !j.c.tool.Mutating {
		return j.read(ctx)
	}
	// A pointer into the decision would keep every charge of a large plan for as long as it runs.
	row, planID := new(made.Row), made.PlanID
	var end outcome
	if only := j.plan.Only(); only != nil {
		// The decision has begun this effect, under the call's own row.
		end = j.applyOnly(ctx, only, row)
	} else {
		j.applyInWindows(ctx, made)
		end = j.outcome(ctx, planID)
	}
	end.row, end.ending.PlanID = row, planID
	return end
}

func (j *job) applyOnly(ctx context.Context, e *plan.Effect, row *audit.Row) outcome {
	reply, err := j.send(ctx, e, row)
	if err != nil {
		return failedWrite(ctx, e, row, err)
	}
	end := j.c.shapeResult(j.plan, reply)
	// The write was made, whatever its reply holds.
	after, _ := jsonvalue.Decode(reply.Data)
	end.ending.Reversal = e.Reversal(after, plan.Marker(row.ID, row.CalledAt))
	j.notices.AddMade(e, after)
	end.addNotices(j.c.tool, j.notices.List())
	j.c.nameRecords(row, e, after)
	return end
}
