//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func (r *rig) edit(t *testing.T, path string, fields kit.JSON) {
	t.Helper()
	r.store.Admin.Do(t, http.MethodPatch, "/api/admin/"+path, fields, "Content-Type: application/json").Want(t, http.StatusOK)
}

func TestARefundThatIsPendingOrFailedIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	onBothDatabases(t, func(t *testing.T, r *rig) {
		t.Helper()
		rec := newRecorder(t, r)
		server := r.serve(t)
		// The payment's reference tells the simulated gateway how to end. The store's own 500 is lost for some.
		cases := []struct {
			reference, listedAs string
			reply               http.HandlerFunc
		}{
			{"timeout_1", "failed", nil},
			{"timeout_2", "failed", page(http.StatusGatewayTimeout)},
			{"stall_1", "pending", nil},
			{"stall_2", "pending", page(http.StatusGatewayTimeout)},
			{"ch_1", "succeeded", page(http.StatusGatewayTimeout)},
		}
		var calls []toolCall
		for i, c := range cases {
			order := fmt.Sprint("orders/", cardOrders[i])
			r.edit(t, order, kit.Encode(t, map[string]string{"payment_reference": c.reference}))
			rec.suffer(func() mishap { return mishap{true, c.reply} })
			calls = append(calls, keyedCall("refund", fmt.Sprintf(`"id":%d,"amount_minor":100`, cardOrders[i])))
			wantClaim(t, c.reference, r.callAll(t, server, calls[i])[0], inDoubt)
			statuses := r.store.Admin.Data(t, "/api/admin/"+order).Get("refunds").Column("status")
			kit.Equal(t, c.reference+": the refund's status", statuses[len(statuses)-1], c.listedAs)
		}
		repeat := func(when string) {
			for i, a := range r.callAll(t, server, calls...) {
				want := inDoubt
				if cases[i].listedAs == "succeeded" {
					want = done
				}
				wantClaim(t, cases[i].reference+", repeated "+when, a, want)
			}
		}
		repeat("before the deadline")
		r.afterDeadlines(t, func(t *testing.T) {
			t.Helper()
			r.awaitSettling(t)
			wantKilled(t, server.Kill(t))
			server = r.serve(t)
			repeat("after the deadline and a restart")
		})
		kit.Equal(t, "refunds at the store", r.store.Writes(), len(cases))

		e := rec.compare(t)
		sum := e.tally()
		sum.log(t)
		kit.Equal(t, "refunds that the server settled as made", sum.made, 1)
		kit.Equal(t, "refunds that are left", sum.left["what is in the order's refunds does not prove whether the change was made"], len(cases)-1)
		left := e.of(changeMarker(fmt.Sprint(cardOrders[0]), `{"amount_minor":100}`)).doubts[0]
		r.home.Run(t, slices.Concat([]string{"audit", "resolve", fmt.Sprint(left.ID), audit.OK}, r.home.Flags)...).Want(t, 0)
		wantClaim(t, "a repeat once a person has settled it", r.callAll(t, server, calls[0])[0], done)
	})
}

func TestARecordThatSomebodyElseChangedIsLeftToAPerson(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	rec := newRecorder(t, r)
	server := r.serve(t)
	for _, lands := range []bool{true, false} {
		variant := r.newVariants(t, 1)[0]
		rec.suffer(func() mishap {
			return mishap{lands, func(w http.ResponseWriter, req *http.Request) {
				r.edit(t, fmt.Sprint("variants/", variant), `{"price_minor":150}`)
				unavailable(w, req)
			}}
		})
		call := keyedCall("set_price", fmt.Sprintf(`"id":%d,"price_minor":110`, variant))
		wantClaim(t, "a price that a person replaces", r.callAll(t, server, call)[0], inDoubt)
	}
	r.afterDeadlines(t, r.awaitSettling)
	sum := rec.compare(t).tally()
	sum.log(t)
	kit.Equal(t, "rows that are left", sum.leftInAll(), 2)
}

func TestAWriteThatLandsLateIsNotGivenUp(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	server := r.serve(t)
	late := make(chan func(), 1)
	w := r.inject(newWrite(), func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		kept := req.Clone(t.Context())
		late <- func() { store.ServeHTTP(httptest.NewRecorder(), kept) }
		page(http.StatusGatewayTimeout)(w, req)
	})
	var looks atomic.Int64
	r.injectInReads(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		if store.ServeHTTP(w, req); strings.HasSuffix(req.URL.Path, "/movements") {
			looks.Add(1)
		}
	})
	wantClaim(t, "a write that is held up", r.send(t.Context(), server, w), inDoubt)
	eventually(t, "the server to look twice in vain", func() bool { return looks.Load() >= 2 })
	kit.Await(t, "the write", late)()
	r.awaitSettling(t)
	kit.Equal(t, "rows that were settled as made", r.check(t, server).wantAllSettled(t).made, 1)
}

func TestRecordsThatCannotBeReadHoldUpNoOther(t *testing.T) {
	t.Parallel()
	const broken, readable = 2 * sideBySide, 2
	r := newRig(t)
	server := r.serve(t)
	r.injectEverywhere(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		store.ServeHTTP(httptest.NewRecorder(), req)
		unavailable(w, req)
	})
	var isDown atomic.Bool
	isDown.Store(true)
	r.injectInReads(func(w http.ResponseWriter, req *http.Request, store http.Handler) {
		var variant int
		if _, err := fmt.Sscanf(req.URL.Path, "/api/admin/variants/%d/movements", &variant); err == nil && (variant <= broken || isDown.Load()) {
			http.Error(w, `{"error":{"code":"internal","message":"no"}}`, http.StatusInternalServerError)
		} else {
			store.ServeHTTP(w, req)
		}
	})
	for variant := range int64(broken + readable) {
		w := newWrite()
		w.variant = 1 + variant
		wantClaim(t, "a write whose reply is lost", r.send(t.Context(), server, w), inDoubt)
	}
	// After a restart all rows are due at once, and those of the broken records are the oldest.
	wantKilled(t, server.Kill(t))
	isDown.Store(false)
	server = r.serve(t)
	eventually(t, "the readable records to be settled", func() bool { return r.unjudged(t) == broken })
	kit.Equal(t, "rows that were settled as made", r.check(t, server).tally().made, readable)
}
