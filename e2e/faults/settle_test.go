//go:build unix

package faults

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A successor is the server that is there when an outage ends.
type successor string

const (
	sameServer successor = "the same server"
	restarted  successor = "a restarted server"
	replica    successor = "another replica"
)

const (
	// A round has two plans and two undos of planned changes each, and two sorts of single writes to variants.
	planned, singles, newDiscounts = 12, 8, 3
	// A run of longRun kills or more waits for real deadlines once.
	longRun = 200
)

var mishaps = []mishap{
	noMishap, noMishap, noMishap, noMishap,
	{false, unavailable}, {true, unavailable},
	{false, reset}, {true, reset},
	{true, page(http.StatusGatewayTimeout)}, {true, badReplies["half the length"]},
}

func TestRowsInDoubtSettleAfterOutages(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, r *rig) {
		t.Helper()
		successors := []successor{sameServer, restarted, replica}
		rounds := max(len(successors), min(*kills, 1000)/20)
		rec, random := newRecorder(t, r), rand.New(rand.NewPCG(*seed, 0))
		server := r.serve(t)
		inherited := map[successor]int64{}
		for round := 0; round < rounds && !t.Failed(); round++ {
			calls := r.prepareCalls(t, server, round)
			who, next := successors[round%len(successors)], server
			if who == replica {
				next = r.serve(t)
			}
			rec.failDuring(random, func() { r.callAll(t, server, calls...) })
			if who != sameServer {
				wantKilled(t, server.Kill(t))
			}
			if server = next; who == restarted {
				server = r.serve(t)
			}
			inherited[who] += r.unjudged(t)

			r.injectInReads(nil)
			rec.suffer(func() mishap { return noMishap })
			if *kills >= longRun && round == rounds-1 {
				time.Sleep(audit.PendingFor)
				r.awaitSettling(t)
			} else {
				r.afterDeadlines(t, r.awaitSettling)
			}
			for i, a := range r.callAll(t, server, calls...) {
				if a.claim != done && !strings.Contains(a.text, "has been undone already") {
					t.Errorf("after %s has settled, %v gets %.1000s", who, calls[i], a.text)
				}
			}
		}
		r.client.CloseIdleConnections()
		server.Stop(t).Want(t, 0)

		e := rec.compare(t)
		t.Logf("%d outages, -seed=%d; %d changes; rows %v; in doubt when the store came back, for: %v", rounds, *seed, e.changes, e.rows, inherited)
		if sum := e.wantAllSettled(t); sum.made == 0 || sum.notMade == 0 || slices.ContainsFunc(successors, func(who successor) bool { return inherited[who] == 0 }) {
			t.Error("too few rows were in doubt to show anything")
		}
		// An undo's changes count beside those that it takes back. No change was made twice, so none is missing.
		kit.Equal(t, "changes", e.changes, rounds*(6*planned+2*singles+newDiscounts+len(cardOrders)))
	})
}

// prepareCalls returns single writes, plans and undos, of which no two change the same record.
func (r *rig) prepareCalls(t *testing.T, server *kit.Server, round int) (calls []toolCall) {
	t.Helper()
	for _, tool := range []string{"add_stocks", "set_prices"} {
		newPlan := func() toolCall { return keyedCall(tool, `"ids":`+string(kit.Encode(t, r.newVariants(t, planned)))) }
		row := server.Call(t, tool, newPlan().arguments).OK(t).Get("row")
		calls = append(calls, newPlan(), toolCall{"undo", `{"row":` + row + `}`})
	}
	for _, id := range r.newVariants(t, singles) {
		calls = append(calls, keyedCall("add_stock", fmt.Sprintf(`"id":%d,"adjust":3`, id)))
	}
	for range singles {
		// Changes to the prices of one product take turns.
		id := r.newVariants(t, 1)[0]
		calls = append(calls, keyedCall("set_price", fmt.Sprintf(`"id":%d,"price_minor":110`, id)))
	}
	for _, id := range cardOrders {
		calls = append(calls, keyedCall("refund", fmt.Sprintf(`"id":%d,"amount_minor":%d`, id, 1+round)))
	}
	for i := range newDiscounts {
		calls = append(calls, keyedCall("add_discount", fmt.Sprintf(`"title":"Offer %d of round %d"`, i, round)))
	}
	return calls
}

// failDuring has the store lose requests and replies at first. Then it answers 503 to everything, and stays so.
func (rec *recorder) failDuring(random *rand.Rand, work func()) {
	var isDown atomic.Bool
	rec.injectInReads(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		if isDown.Load() {
			unavailable(w, req)
		} else {
			store.ServeHTTP(w, req)
		}
	})
	left, own := 25+random.IntN(30), rand.New(rand.NewPCG(random.Uint64(), 0))
	rec.suffer(func() mishap {
		if left--; left >= 0 {
			return mishaps[own.IntN(len(mishaps))]
		}
		// The write that meets the start of the outage has been made.
		return mishap{!isDown.Swap(true), unavailable}
	})
	work()
	isDown.Store(true)
}
