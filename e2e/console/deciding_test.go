package console

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// inReach wants a control on the screen and uncovered, without any scrolling.
func (b tab) inReach(name string) {
	b.t.Helper()
	b.loaded()
	b.until(name+" to be in reach", `((e) => {
		scrollTo(0, 0);
		const box = e?.getBoundingClientRect();
		return box && e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(%s)`, control(name))
}

func TestEachRequestNamesItsOrderAndLeadsToTheNext(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	s.inStore(http.MethodPost, "/orders/6/refund", `{"amount_minor":2000}`)
	const goodsBack = `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":3}]}`
	first := hold(t, agent, "refund_return", goodsBack)
	hold(t, agent, "cancel_order", `{"order_id":3}`)
	order := s.store.Admin.Data(t, "/api/admin/orders/10")
	const moved = `{"number":"GC-000010","note":"Asked by phone","address":{"line1":"1 Quay St","city":"Salem","postal_code":"01970","country":"US"}}`
	hold(t, agent, "update_order", moved)

	b := s.visit("approvals/" + first)
	b.see(".byline", "mei.brooks")
	b.see(".record", "GC-000006", "Refunded $20.00", "Canvas Tote Bag")
	b.see("main", "The agent reads it only if you deny")
	b.look("approval-return")
	b.inReach("Approve")
	b.inReach("Deny")
	note := strings.Repeat("返品は確認後にお願いします。", 28) + "以上"
	b.reach("Note")
	evaluate[bool](b, `document.execCommand("insertText", false, %q)`, note)
	b.press("Deny")
	b.confirm("Deny")
	agent.Call(t, "refund_return", goodsBack).Refused(t, note)
	b.see("main", "Denied by", "Next request (2 waiting)")
	b.inReach("Next request")
	b.look("approval-next")

	b.press("Next request")
	b.see("main", "Cancel GC-000003", "Cancelling does not refund GC-000003: the shop keeps the $")
	b.look("approval-cancel")
	b.press("Skip to the next")
	b.see("main", "1 Quay St")
	b.see(".byline", order.Get("email").Text())
	b.see(".record", "GC-000010", "Refunded $0.00")
	b.look("approval-address")
}

func TestAHeldPriceShowsWhatItIsNow(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("pricing", "manager")
	agent.Call(t, "update_variant", `{"sku":"TOTE-001","price_minor":3400}`).OK(t)
	const prices = `{"prices":[{"sku":"MUG-001","price_minor":2500},{"sku":"TOTE-001","price_minor":2400}]}`
	b := s.visit("approvals/" + hold(t, agent, "reprice", prices))
	b.see(".points li", "Why it was held", "Going from $34.00 to $24.00", "since the earlier price of $40.00", "(TOTE-001)")
	b.see(".effects tbody", "TOTE-001", "Caused the hold")
	b.look("approval-baseline")
}

func TestTheStoresRefusalStays(t *testing.T) {
	t.Parallel()
	var relents atomic.Bool
	const said = "the gateway declined the refund"
	s := newShop(t, shopConfig{flags: dbFlags(pgtest.NewDatabase(t)), wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if relents.Load() || !strings.HasSuffix(r.URL.Path, "/refund") {
			store.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusConflict)
		_, _ = w.Write([]byte(`{"error":{"code":"conflict","message":"` + said + `"}}`))
	})})
	agent := s.agent("helpdesk", "support")
	whole := hold(t, agent, "refund_order", refund(3, 12000))
	inPart := hold(t, agent, "refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":3}]}`)
	s.act("approvals/"+whole+"/approve", "")
	agent.Call(t, "refund_order", refund(3, 12000)).Refused(t, said)
	s.act("approvals/"+inPart+"/approve", `{"run":true}`)

	b := s.visit("approvals?show=earlier")
	b.see("main", "Approved, but it failed", "Approved, partly done")
	b.lacks("main", "Approved and used", "not run yet")
	b.open("approvals/"+inPart, "stopped part-way", said)
	b.open("approvals/"+whole, "did not go through", said)
	b.lacks("main", "It runs when the agent")
	b.look("approval-failed")

	relents.Store(true)
	b.press("Run it now")
	b.confirm("Approve and run")
	b.see("main", "It has been carried out")
	b.lacks("main", said)
}
