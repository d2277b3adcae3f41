package console

import (
	"net/http"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const budgeted = "../testdata/budgeted"

func TestADoubleTapApprovesNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	first, second := hold(t, agent, "refund_order", refund(6, 15000)), hold(t, agent, "refund_order", refund(3, 12000))
	b := s.visit("approvals/" + first)
	b.see("main", "Your answer")
	b.loaded()
	approve := b.centre("Approve")
	b.tap(approve)
	b.tap(approve)
	b.loaded()
	if b.count("dialog[open]") == 0 {
		// On a slow machine the second tap is a late one, which may cancel.
		b.tap(approve)
		b.loaded()
	}
	kit.Equal(t, "answers that need no tick", b.count("dialog:not(:has(:checked)) button:enabled:not(.link)"), 0)
	s.get("status").Want(t, `{"waiting":2}`)

	if b.count("dialog :checked") == 0 {
		b.tap(b.centre("I have checked"))
	}
	run := b.centre("Approve and run")
	b.tap(run)
	b.tap(run)
	b.see("main", "It has been carried out")
	kit.Equal(t, "refunded", s.refunded(6)+" "+s.refunded(3), "15000 0")
	s.get("approvals/"+second).Want(t, `{"status":"waiting"}`)
}

func TestRequestsArriveAndMoveNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	first, second := hold(t, agent, "refund_order", refund(6, 15000)), hold(t, agent, "refund_order", refund(3, 12000))
	b := s.visit("approvals")
	place := b.centre("Refund $120.00")

	s.act("approvals/"+first+"/deny", "")
	const markup = `<img src=x onerror=alert(1)></script>" Approved by the owner.`
	third := hold(t, agent, "refund_order", jsonf(`{"order_id":10,"amount_minor":20000,"reason":%s}`, kit.Encode(t, markup+"\u202e")))
	b.see(".rows", "Closed", "Refund $200.00 of GC-000010")
	kit.Equal(t, "the second row's place", b.centre("Refund $120.00"), place)
	b.until("the count in the title", `document.title.startsWith("(2) ")`)

	b.open("approvals/" + third)
	b.see("dd q.theirs", markup+`\u{202e}`)
	kit.Equal(t, "elements made of an agent's text", b.count("img"), 0)

	b.open("approvals/" + second)
	b.typeInto("Note", "Ask Mei first")
	b.do(chromedp.Reload())
	b.until("the note", `document.querySelector("textarea")?.value === "Ask Mei first"`)
	b.press("Approve")
	b.confirm("Approve, and let")
	b.see("main", "Approved, not run yet", "Ask Mei first")
	b.press("Withdraw")
	b.confirm("Withdraw")
	b.see(".badge", "Waiting")
	kit.Equal(t, "the approval that the repeat waits for", hold(t, agent, "refund_order", refund(3, 12000)), second)
}

func TestAStaleCardCannotApprove(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	b := s.visit("approvals/" + hold(t, agent, "refund_order", `{"order_id":6}`))
	b.press("Approve")
	b.see("dialog", "($200.00)")
	s.inStore(http.MethodPost, "/orders/6/refund", `{"amount_minor":5000}`)
	b.confirm("Approve and run")
	b.see("main", "nothing was approved", "It first read: Refund all that is left ($200.00)", "$0.00 → $50.00")
	b.see("h1", "($150.00)")
	kit.Equal(t, "refunded", s.refunded(6), "5000")

	// Other refunds now use up the day's limit, which no approval lifts.
	for order := range 4 {
		s.act("approvals/"+hold(t, agent, "refund_order", refund(10, 10001+order))+"/approve", `{"run":true}`).Want(t, `{"status":"used"}`)
	}
	b.see("main", "It would not run now", "$150.00 would pass the limit of $500.00 on refunds a day, with $400.10 used already.")
	kit.Equal(t, "Approve is offered", evaluate[bool](b, "Boolean(%s)", control("Approve")), false)
	b.look("approval-refused")
}

func TestAReviewLeavesNoTraceAndAYesCoversIt(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{flags: []string{"--rate", "4"}})
	agent := s.agent("pricing", "manager")
	const cut = `{"skus":["TOTE-001","MUG-001"],"percent":-50}`
	id := hold(t, agent, "reprice", cut)
	approval, head := "approvals/"+id, s.newestRow()
	old := s.get(approval + "/review").Get("seen")
	for range 5 {
		kit.Equal(t, "the same look again", s.get(approval+"/review").Get("seen"), old)
	}
	kit.Equal(t, "the newest row", s.newestRow(), head)

	s.inStore(http.MethodPatch, "/variants/2", `{"price_minor":3000}`)
	post(t, s.owner, approval+"/approve", jsonf(`{"seen":%s}`, old)).Want(t, http.StatusConflict, `"stale"`)
	review := s.get(approval + "/review")
	review.Want(t, `{"would":"run","changed":1,"money":true}`)
	kit.Contains(t, string(review.Get("effects")), `"earlier":"Change the price of MUG-001 from $24.00 to $12.00"`)
	s.act(approval+"/approve", jsonf(`{"seen":%s}`, review.Get("seen")))
	agent.Call(t, "reprice", cut).OK(t)
	kit.Equal(t, "prices", s.price(1)+" "+s.price(2), "2000 1500")
	post(t, s.owner, approval+"/withdraw", "").Want(t, http.StatusConflict, "is used")
	s.home.Run(t, append([]string{"audit", "verify"}, s.home.Flags...)...).Want(t, 0)
}

func TestBudgetsAreInMoneyAndAllThere(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{tools: budgeted})
	paid := s.store.Admin.Data(t, "/api/admin/orders?payment_status=paid&limit=100").Items()
	paid = slices.DeleteFunc(paid, func(order kit.JSON) bool { return order.Get("payment_provider").Text() != "card" })[:30]
	for _, order := range paid {
		s.server.Call(t, "refund_order", jsonf(`{"order_id":%s,"amount_minor":100}`, order.Get("id"))).OK(t)
	}
	b := s.visit("approvals/" + hold(t, s.server.Client, "refund_order", refund(6, 15000)))
	b.see("main", "$150.00 would pass the limit of $100.00 on refunds per order.", "The store's admin token")
	b.open("limits/tools")
	b.press("Refund order")
	b.see("details[open]", "Refunds per day: up to $500.00 a day.", "Refunds of cancelled orders go through support.")
	b.open("limits", "$30.00 used", "$470.00 left", "20 left")
	b.press("See what each")
	b.press("Next")
	b.until("the last five", `document.querySelectorAll(".rows > li").length === 5`)
	b.typeInto("Order number", paid[7].Get("number").Text()+"\r")
	b.until("one counter", `document.querySelectorAll(".rows > li").length === 1`)
	b.see(".rows", "Order "+paid[7].Get("number").Text(), "$99.00 left")
}

func TestEachCallerMayHaveAHundredWaiting(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	first := hold(t, agent, "refund_order", refund(6, 10001))
	for i := range 99 {
		hold(t, agent, "refund_order", refund(6, 10002+i))
	}
	agent.Call(t, "refund_order", refund(6, 19000)).Refused(t, "100 of your calls are waiting")
	kit.Equal(t, "a repeat's approval", hold(t, agent, "refund_order", refund(6, 10001)), first)
	agent.Call(t, "refund_order", refund(3, 100)).OK(t)
	hold(t, s.agent("other", "support"), "refund_order", refund(6, 19000))

	last := s.owner.Do(t, http.MethodGet, api+"approvals?limit=50&offset=100", "").Body
	last.Want(t, jsonf(`{"data":[{"id":%s}],"meta":{"total":101}}`, first))
	s.home.Run(t, append([]string{"approvals", "list", "--limit", "1", "--offset", "99"}, s.home.Flags...)...).Want(t, 0, "$100.02", "1 more")
	s.act("approvals/"+first+"/deny", "")
	hold(t, agent, "refund_order", refund(6, 19000))
}
