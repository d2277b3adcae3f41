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
	priceTool = "name: price\n" + priceFields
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

func TestWritesToOneRecordTakeTurnsAndEachKeepsItsBeforeImage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const writes = 8
		b := newBench(t, dispatcher.Config{}, nil, priceTool)
		took, rows := b.burst(writes)
		b.expectWrites(writes)
		if took < writes*time.Second {
			t.Errorf("%d writes of a second each took %s", writes, took)
		}
		for _, row := range rows {
			if !b.undoable(row) {
				t.Errorf("row %d has no before-image", row.ID)
			}
		}
	})
}
