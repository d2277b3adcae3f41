package release

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// An approval is bound to its tool's file, so these also notice an edit of a built-in one.
func TestUpgradeKeepsApprovals(t *testing.T) {
	onEachCopy(t, func(t *testing.T, u *upgraded) {
		for _, c := range []struct{ call, status, figure string }{
			{waitingCall, "waiting", "300.00"},
			{approvedCall, "approved", "150.00"},
			{deniedCall, "denied", "200.00"},
			{overBudget, "approved", "25.00"},
			{approvedPlan, "approved", "70.00"},
			{deniedPlan, "denied", "6.00"},
		} {
			kit.Equal(t, "the approval of "+c.call, u.approvalStatus(t, c.call), c.status)
			kit.Contains(t, u.do(t, "approvals", "show", u.Approvals[c.call]), c.figure)
		}
		wantDenialsToHold(t, u)
		wantApprovedCallsToRun(t, u)
		wantWaitingCallToWait(t, u)
	})
}

func (u *upgraded) approvalStatus(t *testing.T, call string) string {
	t.Helper()
	for _, approval := range kit.JSON(u.do(t, "approvals", "list", "--all", "--json")).Get("approvals").Items() {
		if approval.Get("id").Text() == u.Approvals[call] {
			return approval.Get("status").Text()
		}
	}
	return "missing"
}

func wantDenialsToHold(t *testing.T, u *upgraded) {
	t.Helper()
	for _, c := range []struct{ key, tool, arguments string }{
		{"support", "refund_order", deniedCall},
		{"merchandiser", "reprice", deniedPlan},
		// One effect of the denied plan, asked for in other words.
		{"merchandiser", "reprice", `{"prices":[{"sku":"MARK-001","price_minor":600}]}`},
	} {
		u.holder(c.key).Call(t, c.tool, kit.JSON(c.arguments)).Refused(t, denialNote)
		u.newestRow(t).Want(t, `{"outcome":"error"}`)
	}
	kit.Equal(t, "writes of denied calls", u.store.Writes(), 0)
}

func wantApprovedCallsToRun(t *testing.T, u *upgraded) {
	t.Helper()
	// 12.34 of this order were refunded before.
	u.holder("support").Call(t, "refund_order", approvedCall).OK(t).Want(t, `{"refunded":{"amount_minor":16234}}`)
	u.holder("clerk").Call(t, "goodwill", overBudget).OK(t).Want(t, `{"refunded":{"amount_minor":2500}}`)
	// The tool now plans its effects in another order, so this is not quite what was approved.
	u.holder("merchandiser").Call(t, "reprice", approvedPlan).Refused(t, "held for approval")
	u.do(t, "approvals", "approve", u.newestRow(t).Get("approval_id").Text())
	u.holder("merchandiser").Call(t, "reprice", approvedPlan).OK(t).Want(t, `{"changed":2}`)
	prices := vendorPrices(t, u.store, "Harbor Goods")
	kit.Equal(t, "the plan's prices", [2]int{prices["2"], prices["4"]}, [2]int{3000, 7000})
	for _, call := range []string{approvedCall, overBudget} {
		kit.Equal(t, "the approval of "+call, u.approvalStatus(t, call), "used")
	}
	kit.Equal(t, "writes of approved calls", u.store.Writes(), 4)
}

func wantWaitingCallToWait(t *testing.T, u *upgraded) {
	t.Helper()
	support, id := u.holder("support"), u.Approvals[waitingCall]
	support.Call(t, "refund_order", waitingCall).Refused(t)
	u.newestRow(t).Want(t, kit.JSON(`{"outcome":"held","approval_id":`+id+`}`))
	u.do(t, "approvals", "approve", id)
	support.Call(t, "refund_order", waitingCall).OK(t).Want(t, `{"refunded":{"amount_minor":30000}}`)
}
