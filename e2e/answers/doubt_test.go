package answers

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnOutageLeavesNoRowForAPerson(t *testing.T) {
	t.Parallel()
	for name, lands := range map[string]bool{"writes are lost": false, "answers are lost": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var writes atomic.Int64
			var isOver atomic.Bool
			outage := func(store http.Handler) http.Handler {
				return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
					if r.Method != http.MethodGet {
						writes.Add(1)
					}
					if writes.Load() <= 10 || isOver.Load() {
						store.ServeHTTP(w, r)
						return
					}
					if lands {
						store.ServeHTTP(httptest.NewRecorder(), r)
					}
					http.Error(w, "upstream is down", http.StatusServiceUnavailable)
				})
			}
			s := newShop(t, kit.StoreConfig{Wrap: outage})
			s.ownRange(t, 40)
			a := s.agent(t, "manager")
			key := quoted(t, keyToCarryOn, a.try(t, "reprice", ownRise))
			isOver.Store(true)

			repeat := with(ownRise, fmt.Sprintf(`"idempotency_key":%q`, key))
			reply := a.try(t, "reprice", repeat)
			for tries := 0; reply.Get("result.isError") == "true" && tries < 40; tries++ {
				time.Sleep(500 * time.Millisecond)
				reply = a.try(t, "reprice", repeat)
			}
			reply.OK(t)
			s.wantOwnPrices(t, 1100)
			s.owner.Trail(t, "outcome=unknown").Want(t, `[]`)
		})
	}
}

func TestOnlyThePaymentProviderKnowsOfARefundThatTimedOut(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "manager")
	for order, ending := range map[int]string{5: "timeout", 6: "stall"} {
		s.patch(t, fmt.Sprint("/orders/", order), jsonf(`{"payment_reference":"%s_1"}`, ending))
		a.try(t, "refund_order", jsonf(`{"order_id":%d,"amount_minor":1000}`, order)).Refused(t, "payment provider")
		// A further call makes the server try to settle the first.
		a.try(t, "refund_order", jsonf(`{"order_id":%d,"amount_minor":1000,"idempotency_key":%q}`, order, ending)).Refused(t)
		kit.Equal(t, "refunds listed", len(s.read(t, "/orders/%d", order).Get("refunds").Items()), 1)
	}
	rows := s.owner.Trail(t, "outcome=unknown").Column("id")
	kit.Equal(t, "rows in doubt", len(rows), 2)
	s.run(t, "audit resolve", append(rows, "ok")...).Want(t, 0)
	s.owner.Trail(t, "outcome=unknown").Want(t, `[]`)
}

func TestARefundWithAKeyOfTheStoreNamesTheLikelyCause(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	key, err := s.Shop.NewKey("store.operate", "orders.read", "orders.refund")
	kit.Check(t, err)
	a := agent{ClientSession: s.connect(t, key)}
	a.try(t, "refund_order", `{"order_id":6,"amount_minor":1000}`).Refused(t, "API keys")
	s.read(t, "/orders/6").Want(t, `{"refunds":[]}`)
}

func TestARefusalThatProvesNothingIsAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	refusing := kit.OnWrites(func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/reply") {
			fail(w, http.StatusUnprocessableEntity, "provider_unreachable")
			return
		}
		fail(w, http.StatusUnprocessableEntity, "validation_failed")
	})
	withCourier := rewriting(`"configured":false`, `"configured":true`)
	s := newShop(t, kit.StoreConfig{Wrap: func(store http.Handler) http.Handler { return refusing(withCourier(store)) }})
	a := s.agent(t, "manager")
	for _, c := range []struct {
		tool               string
		arguments, outcome kit.JSON
	}{
		{"answer_contact_message", `{"id":1,"reply":"It is on its way."}`, "unknown"},
		{"create_fulfillment", `{"order_id":3,"provider":"courier"}`, "unknown"},
		{"create_fulfillment", `{"order_id":2}`, "error"},
	} {
		a.try(t, c.tool, c.arguments).Refused(t)
		s.owner.Trail(t, "limit=1").Want(t, jsonf(`[{"tool":%q,"outcome":%q}]`, c.tool, c.outcome))
	}
}

func TestAReminderIsOnlySaidToBeHandedOver(t *testing.T) {
	t.Parallel()
	var readsTheList atomic.Bool
	watching := func(store http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/abandonments") {
				readsTheList.Store(true)
			}
			store.ServeHTTP(w, r)
		})
	}
	s := newShop(t, kit.StoreConfig{Wrap: watching})
	s.agent(t, "manager").call(t, "follow_up_carts", `{"remind":[1,3]}`).Want(t, `{"handed_to_mail_provider":2,"reminded":null}`)
	s.read(t, "/x/cart-recovery/abandonments/3").Want(t, `{"status":"contacted"}`)
	kit.Equal(t, "it reads the list, which may be too long", readsTheList.Load(), false)
}
