package console

import (
	"net/http"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// command runs mcpctl on the server's store and trail.
func (s *shop) command(args ...string) kit.Exit {
	s.t.Helper()
	return s.home.Run(s.t, append(args, s.home.Flags...)...)
}

func TestARowSaysThatTheServerSettledIt(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{wrap: loseRefundOf(4)})
	s.agent("helpdesk", "support").Call(t, "refund_order", refund(4, 2400)).Refused(t)
	row := s.get("audit?tool=refund_order").Get("0.id")
	b := s.visit("activity/" + string(row))
	b.see("main", "Checked by This server")
	b.see(".evidence", "The change is in the order's refunds.")
	b.lacks("main", "Nobody knows")
	b.look("entry-settled")
	b.open("activity", "Confirmed that this happened: Refund $24.00 of GC-000004", "Automatic")
	s.command("audit", "list").Want(t, 0, "settled by the server: the change is in the order's refunds")
}

func TestAnUnknownRefundIsCheckedAtThePaymentProvider(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	s.stallRefundsOf(6)
	s.stallRefundsOf(5)
	run := s.act("approvals/"+hold(t, agent, "refund_order", refund(6, 15000))+"/approve", `{"run":true}`).Get("run")
	kit.Contains(t, run.Get("why").Text(), "may or may not have happened", "payment provider")
	agent.Call(t, "refund_return", `{"number":"GC-000005","lines":[{"sku":"TOTE-001","quantity":1}]}`).Refused(t)

	var rows []string
	for _, row := range s.get("audit?outcome=unknown").Items() {
		rows = append(rows, string(row.Get("id")))
		kit.Contains(t, string(s.get("activity/"+string(row.Get("id"))).Get("advice")), "payment provider")
	}
	if len(rows) != 2 {
		t.Fatalf("the unknown rows are %v, and should be a call and an effect of a plan", rows)
	}
	s.command("audit", "list").Want(t, 0, "for a refund the payment provider")
	s.command("audit", "resolve", rows[0], rows[1], "ok").Want(t, 0, "Row "+rows[0]+" is settled", "Row "+rows[1]+" is settled")
	s.command("audit", "list").Want(t, 0, "settled by cli:")
}

func TestAnApprovalShowsItsNotices(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	const notice = "has TOTE-001 at a higher price than this"
	id := hold(t, s.agent("pricing", "manager"), "update_variant", `{"sku":"TOTE-001","price_minor":2000}`)
	s.command("approvals", "show", id).Want(t, 0, "Notice     The price list", notice)
	b := s.visit("approvals/" + id)
	b.see("main", notice)
	b.press("Approve")
	b.see("dialog", notice)
	b.look("approval-notice")
}

func TestAnApprovalSaysThatItRepeatsAChange(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	s.agent("helpdesk", "support").Call(t, "refund_order", refund(6, 6000)).OK(t)
	id := hold(t, s.agent("other", "support"), "refund_order", refund(6, 6000))
	s.command("approvals", "show", id).Want(t, 0, "the same change was made at")
	b := s.visit("approvals/" + id)
	b.see("main", "Approving this makes it a second time.")
	b.press("Approve")
	b.see("dialog", "This would make the same change a second time")
}

func TestAnUndoListsWhatWasPutBackAlready(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	row := string(s.agent("pricing", "manager").Call(t, "reprice", `{"skus":["TOTE-001","MUG-001"],"percent":5}`).OK(t).Get("row"))
	s.inStore(http.MethodPatch, "/variants/2", `{"price_minor":2400}`)
	s.command("undo", row, "--dry-run").Want(t, 0, "already    row", "1 had been put back already")
	b := s.visit("undo?row=" + row)
	b.see("main", "1 change will be undone")
	b.see(".already", "Put back already (1)", "MUG-001")
	b.press("Undo")
	b.confirm("Undo now")
	b.see("main", "1 change was undone")
	b.see(".already", "MUG-001")
	kit.Equal(t, "prices", s.price(1)+" "+s.price(2), "4000 2400")
}
