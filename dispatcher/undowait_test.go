package dispatcher_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
)

const (
	priceFields = `description: d
service: variants.update
rights: [catalog.write]
mutating: true
arguments: {type: object, required: [id], properties: {id: {type: integer}, price_minor: {type: integer}}}
`
	priceTool    = "name: price\n" + priceFields
	priceProfile = "{kind: profile, name: bound, tools: [price]}"
)

func (b *bench) undoable(row audit.Row) bool {
	b.t.Helper()
	person := auth.Caller{Caller: owner, Secret: b.shop.Token()}
	report, err := b.d.Undo(auth.With(b.t.Context(), person), dispatcher.UndoRequest{Row: row.ID, DryRun: true})
	must(b.t, err)
	return len(report.Permanent) == 0
}

// burst sends writes to one record at once. The store takes a second for each.
func (b *bench) burst(writes int) (took time.Duration, rows []audit.Row) {
	b.onWrite = func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(time.Second)
		b.shop.ServeHTTP(w, r)
	}
	start := time.Now()
	var calls sync.WaitGroup
	for i := range writes {
		calls.Go(func() { b.expect("price", fmt.Sprintf(`{"id":1,"price_minor":%d}`, 100+i), succeeded, "") })
	}
	calls.Wait()
	page, err := b.trail.List(b.t.Context(), audit.Filter{Limit: writes})
	must(b.t, err)
	return time.Since(start), page.Rows
}

func TestAWriteWaitsOnlyBrieflyForItsBeforeImage(t *testing.T) {
	for _, c := range []struct {
		profile                 string
		writes, fewest, longest int
	}{
		{"", 2, 2, 3},
		// In turn, these would take longer than a write may wait.
		{"", 30, 2, 5},
		{"bound", 8, 8, 20},
	} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{Profile: c.profile}, nil, priceTool, priceProfile)
			took, rows := b.burst(c.writes)
			b.expectWrites(int64(c.writes))
			kept := 0
			for _, row := range rows {
				if b.undoable(row) {
					kept++
				}
			}
			// No more writes can have had the record to themselves than there were seconds.
			if kept < c.fewest || kept > int(took.Seconds()) || took > time.Duration(c.longest)*time.Second {
				t.Errorf("%+v: %d writes have a before-image, after %s", c, kept, took)
			}
		})
	}
}

func TestAWriteThatForgoesItsUndoStillWaitsForAJudgedOne(t *testing.T) {
	const judged = "name: judged\n" + priceFields + "lookups: {v: {service: variants.get, input: {id: args.id}}}\nguards: [{require: v.active, message: Off.}]"
	synctest.Test(t, func(t *testing.T) {
		b := newBench(t, dispatcher.Config{}, nil, priceTool, judged)
		release := b.holdFirstWrite()
		var calls sync.WaitGroup
		calls.Go(func() { b.expect("judged", `{"id":1,"price_minor":100}`, succeeded, "") })
		synctest.Wait()
		calls.Go(func() { b.expect("price", `{"id":1,"price_minor":200}`, succeeded, "") })
		time.Sleep(10 * time.Second)
		b.expectWrites(1)
		release()
		calls.Wait()
		b.expectWrites(2)
	})
}
