package dispatcher_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestRewordingTheReasonDoesNotRepeatAWriteInDoubt(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
		return service.Reply{}, service.ErrOutcomeUnknown
	}), writeTool)
	b.expect("write", `{"amount":1}`, unknown, "outcome unknown")
	b.expect("write", `{"amount":1,"reason":"retry"}`, refused, "row 1 with the outcome unknown")
	b.expect("write", `{"amount":2}`, unknown, "outcome unknown")
	b.expect("write", `{"amount":1,"idempotency_key":"on-purpose"}`, unknown, "outcome unknown")
}

func TestTheServiceSaysWhichFieldsChangeNothing(t *testing.T) {
	services := probe(func(context.Context, map[string]any) (service.Reply, error) {
		return service.Reply{}, service.ErrOutcomeUnknown
	})
	services[0].Incidental = []string{"note"}
	b := newBench(t, dispatcher.Config{}, services, writeTool)
	b.expect("write", `{"reason":"a","note":"x"}`, unknown, "")
	b.expect("write", `{"reason":"a","note":"y"}`, refused, "may already have taken effect")
	b.expect("write", `{"reason":"b","note":"x"}`, unknown, "")
}

func TestARefundThatIsRunningIsNotRepeated(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, blindRefund(""), renamed("other", refund("")))
	b.onWrite = func(w http.ResponseWriter, r *http.Request) {
		b.onWrite = nil
		b.expect("refund", `{"id":6,"amount_minor":5,"reason":"again"}`, refused, "pending")
		b.expect("other", `{"id":6,"amount_minor":5}`, refused, "pending")
		b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"new"}`, refused, "Wait for that one's answer")
		b.shop.ServeHTTP(w, r)
	}
	b.expect("refund", `{"id":6,"amount_minor":5,"reason":"first"}`, succeeded, "5")
	b.expectWrites(1)
}

func TestARepeatGetsTheAnswerThatWasLost(t *testing.T) {
	const call = `{"id":6,"amount_minor":5}`
	for name, lose := range map[string]func(b *bench){
		"hung up during the write": func(b *bench) {
			ctx, hangUp := context.WithCancel(b.t.Context())
			defer hangUp()
			b.onWrite = func(w http.ResponseWriter, r *http.Request) {
				hangUp()
				b.shop.ServeHTTP(w, r)
			}
			b.callWith(ctx, "refund", call)
		},
		"the answer could not be sent": func(b *bench) {
			ctx, receipt := delivery.Track(b.t.Context())
			b.callWith(ctx, "refund", call)
			receipt.Lost()
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, nil, refund(""))
			lose(b)
			b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"new"}`, refused, "whose answer was lost")
			b.expect("refund", `{"id":6,"amount_minor":5,"reason":"retry"}`, succeeded, "5")
			b.expectRow(audit.Replayed, "row_1")
			b.expectWrites(1)
			// The agent has its answer, so it means this one.
			b.expect("refund", call, succeeded, "10")

			lose(b)
			b.alter("UPDATE mcp_audit SET undelivered_until = ?", time.Now())
			b.expect("refund", call, succeeded, "20")
		})
	}
}

func TestAnIdempotencyKeyOutlastsAReload(t *testing.T) {
	const call = `{"id":6,"amount_minor":5,"idempotency_key":"k"}`
	b := newBench(t, dispatcher.Config{}, nil, refund(""))
	b.expect("refund", call, succeeded, "5")
	for _, edit := range [][2]string{{"reason: {type: string}", "reason: {type: string, default: goodwill}"}, {"required: [id]", "required: [id, reason]"}} {
		b.reload(strings.Replace(refund(""), edit[0], edit[1], 1))
		b.expect("refund", call, succeeded, "5")
	}
	_, answer := b.call("refund", `{"id":6,"amount_minor":6,"reason":"r","idempotency_key":"k"}`)
	if !strings.Contains(answer, "that change was made") || strings.Contains(answer, "new") {
		t.Errorf("a slip in the arguments got %q", answer)
	}
	b.expectWrites(1)
}

func TestALostAnswerIsGivenWithOrWithoutItsKey(t *testing.T) {
	const keyed, keyless = `{"id":6,"amount_minor":5,"idempotency_key":"k"}`, `{"id":6,"amount_minor":5}`
	for _, repeat := range []string{keyed, keyless} {
		b := newBench(t, dispatcher.Config{}, nil, refund(""))
		ctx, receipt := delivery.Track(t.Context())
		b.callWith(ctx, "refund", keyed)
		receipt.Lost()
		b.expect("refund", repeat, succeeded, "5")
		b.expect("refund", keyless, succeeded, "10")
	}
}

func TestTwinsThatQueueTogetherRunOnce(t *testing.T) {
	for _, twins := range []string{"refund", "blind"} {
		synctest.Test(t, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, nil, refund(""), renamed("blind", blindRefund("")))
			release := b.holdFirstWrite()
			var calls sync.WaitGroup
			calls.Go(func() { b.expect("refund", `{"id":6,"amount_minor":1}`, succeeded, "") })
			synctest.Wait()
			for range 3 {
				calls.Go(func() { b.call(twins, `{"id":6,"amount_minor":5}`) })
			}
			synctest.Wait()
			release()
			calls.Wait()
			b.expectWrites(2)
		})
	}
}

func TestACallInDoubtIsKnownAlthoughItsRequestHasChanged(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, strings.Replace(refund(`input:
  id: args.id
  amount_minor: args.amount_minor ?? round((order.total.amount_minor - order.refunded.amount_minor) / 2)`), ", reason: {type: string}", "", 1))
	b.onWrite = func(w http.ResponseWriter, r *http.Request) {
		b.shop.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	}
	b.expect("refund", `{"id":6}`, unknown, "")
	b.alter("UPDATE mcp_audit SET deadline = ?", time.Now())
	b.expect("refund", `{"id":6}`, succeeded, "was made, so do not repeat it")
	b.expectWrites(1)
}
