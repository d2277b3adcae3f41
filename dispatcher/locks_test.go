package dispatcher_test

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
)

const upTo50 = `guards: [{require: 'order.refunded.amount_minor + (args.amount_minor ?? 0) <= 50', message: Too much.}]`

func TestARecordStaysLockedWhileAWriteIsInDoubt(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(upTo50))
	b.onWrite = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) }
	b.expect("refund", `{"id":6,"amount_minor":50}`, unknown, "")
	b.onWrite = nil
	b.expect("refund", `{"id":6,"amount_minor":49}`, refused, "may still land")
	b.expect("refund", `{"id":3,"amount_minor":49}`, succeeded, "49")
	b.edit(http.MethodPost, "/orders/6/refund", `{"amount_minor":50}`)
	b.alter("UPDATE mcp_audit SET deadline = ? WHERE id = 1", time.Now())
	b.expect("refund", `{"id":6,"amount_minor":49}`, refused, "Too much.")
}

// holdFirstWrite keeps the store's next write waiting until the returned function is called.
func (b *bench) holdFirstWrite() (release func()) {
	gate := make(chan struct{})
	var taken atomic.Bool
	b.onWrite = func(w http.ResponseWriter, r *http.Request) {
		if !taken.Swap(true) {
			<-gate
		}
		b.shop.ServeHTTP(w, r)
	}
	return func() { close(gate) }
}

func TestOneLockARecordForAllTools(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          ending
	}{{"blind", "refund", refused}, {"refund", "blind", succeeded}} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, nil, refund(upTo50), renamed("blind", blindRefund("")))
			release := b.holdFirstWrite()
			var calls sync.WaitGroup
			calls.Go(func() { b.expect(c.first, `{"id":6,"amount_minor":50}`, succeeded, "50") })
			synctest.Wait()
			calls.Go(func() { b.expect(c.second, `{"id":6,"amount_minor":49}`, c.want, "") })
			time.Sleep(5 * time.Second)
			b.expectWrites(1)
			release()
			calls.Wait()
		})
	}
}

func TestAWaitingWriteEndsWithoutBeingSent(t *testing.T) {
	for reason, patience := range map[string]time.Duration{"cancelled": time.Second, "busy": time.Hour} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, nil, refund(upTo50))
			release := b.holdFirstWrite()
			var first sync.WaitGroup
			first.Go(func() { b.expect("refund", `{"id":6,"amount_minor":1}`, succeeded, "1") })
			synctest.Wait()
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			b.callWith(ctx, "refund", `{"id":6,"amount_minor":2}`)
			b.expectRow(audit.Error, reason)
			release()
			first.Wait()
			b.expectWrites(1)
		})
	}
}
