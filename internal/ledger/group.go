package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
)

// A request is a decision or an outcome that waits for the committer.
type request interface {
	// need says which facts it depends on.
	need(g *group)
	// apply runs in memory, after the requests before it. It may run again, in another group.
	apply(g *group)
}

// A group is the requests that share a transaction. One trip to the database
// fetches the facts of them all, and one writes what they come to.
type group struct {
	tx  *db.Tx
	now time.Time

	callers   callerFacts
	answers   answerFacts
	writes    writeFacts
	usage     usageFacts
	approvals approvalFacts
	changes   changeFacts
	adjusted  adjustmentFacts

	// newRows bounds how many rows the requests add.
	newRows int
	rows    *audit.Writer
	// afterRows queue the statements that refer to new rows.
	afterRows []func()
	notices   []notice.Notice
}

// load fetches what the requests need.
func load(tx *db.Tx, writing bool, requests ...request) (*group, error) {
	g := &group{tx: tx, now: time.Now()}
	for _, r := range requests {
		r.need(g)
	}
	g.callers.fetch(tx)
	g.answers.fetch(tx, g.now)
	g.writes.fetch(tx, g.now)
	g.usage.fetch(tx, g.now)
	g.approvals.fetch(tx, g.now)
	g.changes.fetch(tx)
	g.adjusted.fetch(tx, g.now)
	if writing {
		g.rows = audit.NewWriter(tx, g.newRows)
	}
	err := tx.Wait()
	// The lock may have taken a while.
	g.now = time.Now()
	return g, err
}

func commit(tx *db.Tx, requests ...request) error {
	g, err := load(tx, true, requests...)
	if err != nil {
		return err
	}
	for _, r := range requests {
		r.apply(g)
	}
	g.rows.Flush()
	g.usage.flush(tx)
	g.changes.flush(tx)
	for _, queue := range g.afterRows {
		queue()
	}
	notice.Add(tx, g.notices...)
	return g.usage.compact(tx, g.now)
}

// A member is a request as the database's committer knows it.
type member struct{ request }

func (member) WriteAll(tx *db.Tx, members []db.Member) error {
	requests := make([]request, len(members))
	for i, m := range members {
		requests[i], _ = m.(request) // only the ledger has members
	}
	return commit(tx, requests...)
}

func (l *Ledger) submit(ctx context.Context, r request) error {
	return l.db.WriteTogether(ctx, member{r})
}

// A set collects the values that one query is to look for.
type set[T cmp.Ordered] map[T]bool

// add ignores the zero value, which stands for none.
func (s *set[T]) add(values ...T) {
	var none T
	for _, v := range values {
		if v == none {
			continue
		}
		if *s == nil {
			*s = set[T]{}
		}
		(*s)[v] = true
	}
}

func (s set[T]) list() []T { return slices.AppendSeq([]T{}, maps.Keys(s)) }
