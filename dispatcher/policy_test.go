package dispatcher_test

import (
	"context"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func TestPolicyThatCannotBeEvaluatedRefuses(t *testing.T) {
	for _, policy := range []string{
		"guards: [{require: order.metadata.flag, message: m}]",
		"guards: [{require: 'order.refunds[0].id > 0', message: m}]",
		"approval: {when: order.metadata.flag}",
		"budgets: [{name: b, amount: args.amount_minor, max: 100}]",
		"budgets: [{name: b, amount: 0 - args.id, max: 100}]",
		"budgets: [{name: b, amount: 9223372036854775807, max: 100, over: approve}]",
		"budgets: [{name: b, amount: 1, max: 100, by: order.metadata.flag}]",
	} {
		b := newBench(t, dispatcher.Config{}, nil, refund(policy))
		b.expect("refund", `{"id":6}`, refused, "so the call is refused")
		b.expectRow(audit.Error, "policy_failed")
	}
}

func TestLookupsAndGuards(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(`guards: [{require: 'caller.kind == "token" && "orders.refund" in caller.rights && order.id != 5', message: Ask Ann.}]`))
	b.expect("refund", `{"id":6,"amount_minor":7}`, succeeded, "7")
	b.expect("refund", `{"id":5}`, refused, "Ask Ann.")
	b.expectRow(audit.Error, "guard")
	b.expect("refund", `{"id":99999}`, refused, "not_found: ")
	b.caller.Caller = service.Caller{ID: "user:2", Kind: service.KindUser, Rights: []string{"orders.refund"}}
	b.expect("refund", `{"id":6}`, refused, "orders.read")
}

func TestADefiniteFailureGivesBudgetAndKeyBack(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund("budgets: [{name: b, amount: 1, max: 1}]"))
	b.expect("refund", `{"id":7,"idempotency_key":"k"}`, failed, "conflict")
	b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"k"}`, succeeded, "5")
	b.expect("refund", `{"id":"6","amount_minor":"5","idempotency_key":"k"}`, succeeded, "5")
	b.expectRow(audit.Replayed, "row_2")
	b.caller.ID = "someone else"
	b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"k"}`, refused, "over budget")
}

func TestADryRunChangesNothing(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(`guards: [{require: order.id != 5, message: Ask Ann.}]
budgets: [{name: b, amount: 'args.amount_minor ?? 0', max: 100, over: approve}, {name: hard, amount: 'args.amount_minor ?? 0', max: 500}]`))
	for arguments, want := range map[string]string{
		`{"id":6,"amount_minor":100,"dry_run":true,"idempotency_key":"k"}`: `"body":{"amount_minor":100},"input":{"amount_minor":100,"id":6},"method":"POST","path":"/api/admin/orders/6/refund","service":"orders.refund"},"stays":"Money that has gone back cannot be taken again, and the customer is told.","summary":"Refund $1.00 of GC-000006","undoable":false,"would":"run"`,
		`{"id":6,"amount_minor":101,"dry_run":"true"}`:                     `"would":"hold"`,
		`{"id":6,"amount_minor":501,"dry_run":true}`:                       `over budget`,
		`{"id":5,"dry_run":true}`:                                          `"reasons":["Ask Ann."]`,
	} {
		b.expect("refund", arguments, succeeded, want)
		if row := b.lastRow(); row.Outcome != audit.DryRun {
			t.Errorf("%s was recorded as %s", arguments, row.Outcome)
		}
	}
	b.expect("refund", `{"id":6,"amount_minor":0,"dry_run":true}`, refused, "everything")
	if approvals, _, err := b.admin.Approvals(t.Context(), admin.ApprovalFilter{}); err != nil || len(approvals) != 0 {
		t.Errorf("dry runs left %v, %v", approvals, err)
	}
	b.expect("refund", `{"id":6,"amount_minor":100,"idempotency_key":"k"}`, succeeded, "100")
	b.expectRow(audit.OK, "")
}

func TestControlsNeverReachTheService(t *testing.T) {
	calls := 0
	b := newBench(t, dispatcher.Config{IgnoreArguments: []string{"dry_run"}}, probe(func(_ context.Context, input map[string]any) (service.Reply, error) {
		if calls++; len(input) != 0 {
			t.Errorf("the service got %v", input)
		}
		return service.Reply{}, nil
	}), writeTool)
	b.expect("write", `{"dry_run":false,"idempotency_key":"k"}`, succeeded, "null")
	b.expect("write", `{"dry_run":true}`, succeeded, "would")
	for _, arguments := range []string{`{"dryRun":true}`, `{"Idempotency-Key":"k"}`, `{"dry_run":"yes"}`, `{"dry_run":1}`, `{"idempotency_key":""}`, `{"idempotency_key":"a\u0000"}`} {
		b.expect("write", arguments, refused, "invalid arguments")
	}
	if calls != 1 {
		t.Errorf("the service ran %d times, want 1", calls)
	}
}
