package dispatcher

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

// review judges a held call again for the person who is deciding on it. It is a
// dry run that leaves no row, and takes nothing from the agent's rate.
func (d *Dispatcher) review(ctx context.Context, c call, review *ledger.Review) {
	c.dryRun, c.review = true, review
	// A Go service may make calls of its own, which are not under review.
	end := d.run(ledger.WithReview(ctx, nil), c)
	if refusal := review.Decision().Refusal; refusal != nil {
		end.err = refusal
	}
	review.Refusal = c.publicError(end.err)
}
