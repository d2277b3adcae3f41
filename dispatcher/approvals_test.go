package dispatcher_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestWhatAnApprovalIsBoundTo(t *testing.T) {
	const policy = "approval: {when: args.id == 6}\nbudgets: [{name: hard, amount: 'args.amount_minor ?? 0', max: 100}]"
	b := newBench(t, dispatcher.Config{}, nil, refund(policy))
	b.expect("refund", `{"id":6,"amount_minor":60,"idempotency_key":"k"}`, held, "held for approval 1")
	b.expectRow(audit.Held, "approval")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":61}`, held, "held for approval")

	b.expect("refund", `{"id":6,"amount_minor":60,"idempotency_key":"k"}`, succeeded, "60")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":61}`, refused, "over budget")
}

func TestAnApprovalIsForTheRequestThatWasShown(t *testing.T) {
	rest := strings.Replace(refund("approval: {when: args.amount_minor == nil}\n"), "lookups:", `input:
  id: args.id
  amount_minor: args.amount_minor ?? (order.total.amount_minor - order.refunded.amount_minor)
lookups:`, 1)
	b := newBench(t, dispatcher.Config{}, nil, rest)
	b.expect("refund", `{"id":6}`, held, "held for approval 1")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":1}`, succeeded, "1")
	b.expect("refund", `{"id":6}`, held, "held for approval 4")
}

func TestAnApprovalExpires(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund("approval: {when: true, expires: 1ns}"))
	b.expect("refund", `{"id":6}`, held, "held for approval 1")
	_, err := b.admin.Answer(t.Context(), auth.Caller{Caller: owner}, admin.Answer{ID: 1, Approve: true})
	if err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("approving gave %v", err)
	}
	b.expect("refund", `{"id":6}`, held, "held for approval 2")
}

const heldOver5 = `approval: {when: '(args.amount_minor ?? 0) > 500', message: Large.}
`

func TestAnApprovalWaivesOnlyWhatItShowed(t *testing.T) {
	// Without a lookup, and with a store that changes nothing, only the budget moves.
	b := newBench(t, dispatcher.Config{}, nil, blindRefund(`approval: {when: args.amount_minor == 800}
budgets: [{name: order, amount: 'args.amount_minor ?? 0', by: args.id, max: 1000, over: approve}]`))
	b.onWrite = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"data":{"refunded":{"amount_minor":1}}}`)
	}
	b.expect("refund", `{"id":6,"amount_minor":800}`, held, "")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":700}`, succeeded, "")
	b.expect("refund", `{"id":6,"amount_minor":800}`, held, "of which $3.00 is left")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":300}`, succeeded, "")
	b.expect("refund", `{"id":6,"amount_minor":800}`, held, "of which $0.00 is left")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":800}`, succeeded, "")
	b.expectWrites(3)
}

const setPrice = `{name: price, description: d, service: variants.update, rights: [catalog.write], mutating: true, approval: {when: true},
  arguments: {type: object, required: [id], properties: {id: {type: integer}, price_minor: {type: integer}}}}`

func TestAnApprovalEndsWhenItsRecordChanges(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, setPrice)
	b.edit(http.MethodPatch, "/variants/1", `{"price_minor":4000}`)
	b.expect("price", `{"id":1,"price_minor":3000}`, held, "")
	if summary := b.approveAll()[0].Summary; !strings.HasSuffix(summary, "from $40.00 to $30.00") {
		t.Errorf("the approval says %q", summary)
	}
	b.edit(http.MethodPatch, "/variants/1", `{"price_minor":40000}`)
	b.expect("price", `{"id":1,"price_minor":3000}`, held, "earlier approval has ended")
	b.approveAll()
	// Stock moves with every sale, and nobody decided by it.
	b.edit(http.MethodPost, "/variants/1/inventory", `{"adjust":1}`)
	b.expect("price", `{"id":1,"price_minor":3000}`, succeeded, "")
}

func TestAnApprovedCountEndsWhenTheStockMoves(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, `{name: count, description: d, service: inventory.update, rights: [inventory.write], mutating: true,
  approval: {when: true}, arguments: {type: object, required: [id], properties: {id: {type: integer}, set: {type: integer}}}}`)
	b.expect("count", `{"id":1,"set":499}`, held, "")
	b.approveAll()
	b.edit(http.MethodPost, "/variants/1/inventory", `{"adjust":1000}`)
	b.expect("count", `{"id":1,"set":499}`, held, "earlier approval has ended")
}

func TestAnApprovedShipmentGoesOnlyToTheAddressShown(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, `{name: ship, description: d, service: orders.fulfill, rights: [orders.fulfill], mutating: true,
  approval: {when: true}, arguments: {type: object, required: [order_id], properties: {order_id: {type: integer}}}}`)
	b.expect("ship", `{"order_id":3}`, held, "")
	b.approveAll()
	b.edit(http.MethodPatch, "/orders/3", `{"address":{"line1":"1 Elsewhere","city":"Far","postal_code":"1","country":"US"}}`)
	b.expect("ship", `{"order_id":3}`, held, "earlier approval has ended")
	b.expectWrites(0)
}

func TestAnApprovalOutlastsAFailureThatChangedNothing(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(heldOver5))
	const call = `{"id":6,"amount_minor":600}`
	b.expect("refund", call, held, "")
	b.approveAll()
	for _, status := range []int{http.StatusTooManyRequests, http.StatusConflict, http.StatusForbidden} {
		b.onWrite = answering(status, "nope")
		b.expect("refund", call, failed, "nope")
	}
	b.onWrite = nil
	b.expect("refund", call, succeeded, "600")
	b.expect("refund", call, held, "")
}

func TestAnApprovalStaysDeadOnceItsFileWasEdited(t *testing.T) {
	for name, meanwhile := range map[string]string{"edited": refund(heldOver5 + "title: Edited"), "removed": renamed("other", refund(""))} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, dispatcher.Config{}, nil, refund(heldOver5))
			b.expect("refund", `{"id":6,"amount_minor":600}`, held, "approval 1")
			b.approveAll()
			b.reload(meanwhile)
			b.reload(refund(heldOver5))
			b.expect("refund", `{"id":6,"amount_minor":600}`, held, "approval 3")
		})
	}
}

func TestADenialHoldsForTheSameEffect(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(heldOver5))
	b.expect("refund", `{"id":6,"amount_minor":600,"reason":"late"}`, held, "")
	b.answerAll(false)
	b.expect("refund", `{"id":6,"amount_minor":600,"reason":"very late"}`, refused, "denied")
	b.reload(refund(heldOver5+"# a comment"), renamed("other", blindRefund("")))
	b.expect("refund", `{"id":6,"amount_minor":600,"idempotency_key":"new"}`, refused, "denied")
	b.expect("other", `{"id":6,"amount_minor":600}`, refused, "denied")
	b.expect("refund", `{"id":6,"amount_minor":601}`, held, "")
	b.expectWrites(0)
}

func TestOnlyAnApproverWhoMayReadTheOrderSeesItsCustomer(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, blindRefund(heldOver5))
	b.expect("refund", `{"id":6,"amount_minor":600}`, held, "")
	const summary = "Refund $6.00 of GC-000006"
	if got := b.lastRow().Summary; got != summary {
		t.Errorf("the row says %q", got)
	}
	a := b.approveAll()[0]
	if shown := admin.ShownTo(owner, a); shown.Summary != summary || !strings.Contains(shown.Customer, "@") || shown.Before == nil {
		t.Errorf("the owner sees %q", shown.Summary)
	}
	if shown := admin.ShownTo(service.Caller{Rights: []string{"orders.refund"}}, a); shown.Summary != summary || shown.Customer != "" || shown.Before != nil {
		t.Errorf("somebody without orders.read sees %q and %s", shown.Summary, shown.Before)
	}
}

func TestNobodyIsAskedAboutARecordThatDoesNotExist(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, blindRefund(heldOver5))
	b.expect("refund", `{"id":99999,"amount_minor":600}`, refused, "not_found")
	b.expect("refund", `{"id":99999,"amount_minor":1,"dry_run":true}`, succeeded, `"would":"refuse"`)
}
