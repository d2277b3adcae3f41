package console

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const longName = "the-night-shift-assistant-of-the-second-warehouse-by-the-harbour"

// A day is a shop in which three agents have been at work.
type day struct {
	*shop
	helpdesk, pricing kit.Client
	// These are ids of approvals, and of rows.
	heldRefund, heldPlan, heldPrice string
	priceRow, planRow, unknownRow   string
}

func newDay(t *testing.T) day {
	t.Helper()
	d := day{shop: newShop(t, shopConfig{flags: []string{"--panel-url", "https://shop.example.com"}})}
	d.helpdesk, d.pricing = d.agent("helpdesk", "support"), d.agent("pricing", "manager")
	d.agent(longName, "analyst")
	d.helpdesk.Call(t, "refund_order", refund(3, 4000)).OK(t)
	d.helpdesk.Call(t, "refund_order", refund(5, 8000)).OK(t)
	d.helpdesk.Call(t, "refund_order", refund(10, 90000)).Refused(t, "over the limit")
	d.stallRefundsOf(4)
	d.helpdesk.Call(t, "refund_order", refund(4, 2400)).Refused(t)
	d.unknownRow = d.newestRow()
	d.pricing.Call(t, "update_variant", `{"sku":"MUG-001","price_minor":2600}`).OK(t)
	d.priceRow = d.newestRow()
	d.planRow = string(d.pricing.Call(t, "reprice", `{"skus":["MARK-001","TRAY-001"],"percent":5}`).OK(t).Get("row"))
	d.heldRefund = hold(t, d.helpdesk, "refund_order", `{"order_id":6,"amount_minor":15000,"reason":"Three of the five bags arrived torn"}`)
	d.heldPlan = hold(t, d.pricing, "reprice", `{"vendor":"Harbor Goods","percent":-35}`)
	d.heldPrice = hold(t, d.pricing, "update_variant", `{"sku":"TOTE-001","price_minor":1900}`)
	return d
}

func TestTheScreensOfApprovals(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	d := newDay(t)
	policy := d.server.Do(t, http.MethodGet, pagePath, "").Header.Get("Content-Security-Policy")
	kit.Contains(t, policy, "default-src 'none'", "frame-ancestors 'none'")
	kit.Equal(t, "the policy allows something unsafe", strings.Contains(policy, "unsafe"), false)

	b.do(chromedp.Navigate(d.server.URL + pagePath))
	b.look("sign-in")
	b.signIn("owner")
	b.see("main", "3 waiting", "Refund $150.00 of GC-000006", "$150.00 would pass the limit of $100.00 on refunds for each order (GC-000006).")
	b.look("approvals")

	b.press("Change the price of TOTE-001")
	b.see("main", "Canvas Tote Bag", "$40.00 → $19.00", "It can be undone", "No customer is sent a message")
	kit.Equal(t, "the panel's link", evaluate[string](b, "%s.href", control("Open in the store")), "https://shop.example.com/dash/products/1")
	b.look("approval-price")
	b.typeInto("Note", "Not below cost")
	b.press("Deny")
	b.confirm("Deny")
	b.see("main", "Denied by owner@example.com", "Not below cost")
	d.pricing.Call(t, "update_variant", `{"sku":"TOTE-001","price_minor":1900}`).Refused(t, "denied", "Not below cost")

	b.open("approvals/"+d.heldPlan, "Change many prices: 47 changes", "All these prices together", "Before", "After")
	b.look("approval-plan")
	b.press("Next")
	b.until("the plan's second page", `document.querySelectorAll(".effects tbody").length === 22`)

	d.inStore(http.MethodPost, "/orders/6/refund", `{"amount_minor":2000}`)
	b.open("approvals/"+d.heldRefund, "As it is now", "It cannot be undone", "The customer will be told", "Three of the five bags arrived torn")
	b.see(".since", "Refunded $0.00 → $20.00")
	b.look("approval-refund")
	b.press("Approve")
	b.see("dialog", "Refund $150.00 of GC-000006", "$0.00 → $20.00")
	b.look("approval-confirm")
	b.confirm("Approve and run")
	b.see("main", "Approved by owner@example.com. It has been carried out.")
	kit.Equal(t, "refunded", d.refunded(6), "17000")
	b.look("approval-done")

	b.press("Approvals")
	b.press("Earlier")
	b.see("main", "Denied", "Approved and used")
	b.look("approvals-earlier")
}

func TestTheScreensOfActivity(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	b := d.visit("overview")
	b.see("main", "3 waiting for your approval", "1 to check in the store", "Refunds $144.00", "$356.00 left", "Changes by agents 4")
	b.look("overview")
	b.press("Changes by agents")
	b.see("figcaption", "4 in all")
	kit.Equal(t, "rows under a chart of 4", b.count(".rows > li"), 4)

	b.open("activity", "Change many prices: 2 changes", "Added the agent helpdesk", "owner@example.com", "over a limit")
	b.see("figcaption", fmt.Sprint(b.count(".rows > li"), " in all"))
	b.look("activity")
	b.typeInto("Order number or SKU", "tray-001\r")
	b.until("the change and the held plan", `document.querySelectorAll(".rows > li").length === 2`)
	b.see(".rows", "Change many prices: 47 changes", "Change the price of TRAY-001 from $56.00 to $58.80")
	b.typeInto("Who", "helpdesk")
	b.see("main", "Nothing matches")
	b.press("Show all activity")

	b.press("Refund $24.00 of GC-000004")
	b.see("main", "Nobody knows whether this happened", "check at the payment provider")
	b.look("entry-unknown")
	b.press("It happened")
	b.confirm("Confirm")
	b.see("main", "Checked by owner@example.com")
	d.get("activity/"+d.unknownRow).Want(t, `{"outcome":"ok"}`)

	b.open("activity/"+d.planRow, "Each change", "MARK-001", "TRAY-001")
	b.look("entry-plan")
	b.open("activity/"+d.priceRow, "Before and after", "$24.00 → $26.00")
	b.look("entry")

	d.inStore(http.MethodPatch, "/variants/3", `{"price_minor":1500}`)
	d.pricing.Call(t, "refund_order", refund(10, 500)).OK(t)
	b.press("Undo all they did")
	b.see("main", "2 changes will be undone")
	b.see(".conflicts", "MARK-001", "changed since")
	b.see(".permanent", "Refund $5.00 of GC-000010")
	b.look("undo")
	kit.Equal(t, "the price after a preview", d.price(2), "2600")
	b.press("Undo")
	b.confirm("Undo now")
	b.see("main", "2 changes were undone")
	kit.Equal(t, "prices", d.price(2)+" "+d.price(3)+" "+d.price(4), "2400 1500 5600")
	b.open("activity", "Undo: 2 changes", "Partly undone", "Confirmed that this happened")
	d.pricing.Call(t, "update_variant", `{"sku":"MUG-001","price_minor":2500}`).OK(t)
	d.act("undo", jsonf(`{"row":%s}`, d.newestRow()))
	d.get("activity").Get("entries.0").Want(t, `{"headline":"Change the price of MUG-001 from $25.00 to $24.00, to undo an earlier change"}`)
}

func TestTheScreensOfAgentsAndLimits(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	b := d.visit("agents")
	b.see("main", "helpdesk", "Answers customers", "Last active today", "$356.00 left", longName, "Has done nothing yet", "share that limit")
	b.look("agents")

	b.press("Add an agent")
	b.typeInto("Name", "returns desk")
	b.typeInto("Analyst", kb.ArrowUp)
	b.press("What Support can")
	b.look("new-agent")
	b.press("Make its key")
	b.see("main", "The key for returns-desk")
	b.look("new-key")
	pasted := kit.JSON(b.text("pre")).Get("mcpServers.gocommerce")
	desk := kit.Client{URL: pasted.Get("url").Text()}
	write := func() kit.Response {
		return desk.Do(t, http.MethodPost, "", kit.ToolCall(1, "refund_order", refund(10, 100)), asJSON, "Authorization: "+pasted.Get("headers.Authorization").Text())
	}
	kit.Reply{JSON: write().Body}.OK(t)

	b.press("I have copied it")
	b.see("main", "Support.", "$355.00 left", "Added by owner@example.com")
	b.look("agent")
	b.press("Pause it")
	b.see(".badge", "Paused")
	write().Want(t, http.StatusOK, "paused your writes")
	b.press("Resume it")
	b.confirm("Resume")
	kit.Reply{JSON: write().Body}.OK(t)
	b.press("End its access")
	b.confirm("End its access")
	b.see(".badge", "Access ended")
	write().Want(t, http.StatusUnauthorized, "revoked")

	b.press("Limits")
	b.see("main", "Refunds a day up to $500.00", "$354.00 left")
	b.look("limits")
	b.press("See what each has used")
	b.see("main", "GC-000005", "$80.00 used", "$20.00 left")
	b.look("counters")
	b.open("limits/tools")
	b.press("Refund an order")
	b.see("details[open]", "With the profile Support", "Refunds for each order up to $100.00, more with approval.")
	b.look("tools")

	b.open("agents/key:" + longName)
	b.press("Pause all")
	b.see("header", "All agents are paused")
	b.look("paused")
	d.helpdesk.Call(t, "refund_order", refund(3, 100)).Refused(t, "paused")
	b.press("Resume")
	b.confirm("Resume all")
	d.helpdesk.Call(t, "refund_order", refund(3, 100)).OK(t)
}
