package audit

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
)

// A Row is one call. Later releases may add fields.
type Row struct {
	ID       int64
	CalledAt time.Time
	// Caller is such as "key:support" or "user:3".
	Caller, Tool string
	// Arguments are as they were sent, without the sensitive ones.
	Arguments json.RawMessage
	// Summary says in a sentence what a write does.
	Summary string
	// Outcome is pending, ok, error, unknown, held, dry_run or replayed. Reason
	// is a code for why, and Detail the message.
	Outcome, Reason, Detail string
}

// A Filter selects rows. The zero value selects every write.
type Filter struct {
	// Reads selects the calls that only read, too.
	Reads                 bool
	Caller, Tool, Outcome string
	// From is inclusive and To exclusive.
	From, To time.Time
}

var errStopped = errors.New("the reader stopped")

// Rows yields the rows that match, oldest first, holding a few hundred at a
// time. An error is the last thing that it yields.
func (t *Trail) Rows(ctx context.Context, f Filter) iter.Seq2[Row, error] {
	filter := trail.Filter{Caller: f.Caller, Tool: f.Tool, Outcome: trail.Outcome(f.Outcome), From: f.From, To: f.To}
	if f.Reads {
		filter.Kind = trail.KindAll
	}
	return func(yield func(Row, error) bool) {
		err := (*trail.Trail)(t).Each(ctx, filter, func(r trail.Row) error {
			row := Row{
				ID: r.ID, CalledAt: r.CalledAt, Caller: r.Caller, Tool: r.Tool, Arguments: r.Arguments,
				Summary: r.Summary, Outcome: string(r.Outcome), Reason: r.Reason, Detail: r.Detail,
			}
			if !yield(row, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Row{}, err)
		}
	}
}
