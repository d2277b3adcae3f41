package dispatcher_test

import (
	"context"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	succeeded = dispatcher.Succeeded
	failed    = dispatcher.Failed
)

func refund(policy string) string {
	return `name: refund
description: d
service: orders.refund
rights: [orders.refund]
mutating: true
arguments: {type: object, required: [id], properties: {id: {type: integer}, amount_minor: {type: integer}}}
lookups: {order: {service: orders.get, input: {id: args.id}}}
result: data.refunded.amount_minor
` + policy
}

func (b *bench) approveAll() {
	b.t.Helper()
	waiting, err := b.trail.Approvals(b.t.Context(), true)
	must(b.t, err)
	for _, a := range waiting {
		_, err := b.trail.Decide(b.t.Context(), audit.Decision{ID: a.ID, Approve: true, By: service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}})
		must(b.t, err)
	}
}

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
		b.expect("refund", `{"id":6}`, failed, "so the call is refused")
		b.expectRow(audit.Error, "policy_failed")
	}
}

func TestLookupsAndGuards(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(`guards: [{require: 'caller.kind == "token" && "orders.refund" in caller.rights && order.id != 5', message: Ask Ann.}]`))
	b.expect("refund", `{"id":6,"amount_minor":7}`, succeeded, "7")
	b.expect("refund", `{"id":5}`, failed, "Ask Ann.")
	b.expectRow(audit.Error, "guard")
	b.expect("refund", `{"id":99999}`, failed, "not_found: ")
	b.peer.Caller = service.Caller{ID: "user:2", Kind: service.KindUser, Rights: []string{"orders.refund"}}
	b.expect("refund", `{"id":6}`, dispatcher.Forbidden, "orders.read")
}

func TestADefiniteFailureGivesBudgetAndKeyBack(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund("budgets: [{name: b, amount: 1, max: 1}]"))
	b.expect("refund", `{"id":7,"idempotency_key":"k"}`, failed, "conflict")
	b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"k"}`, succeeded, "5")
	b.expect("refund", `{"id":"6","amount_minor":"5","idempotency_key":"k"}`, succeeded, "5")
	b.expectRow(audit.Replayed, "row_2")
	b.peer.Caller.ID = "someone else"
	b.expect("refund", `{"id":6,"amount_minor":5,"idempotency_key":"k"}`, failed, "over budget")
}

func TestADryRunChangesNothing(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund(`guards: [{require: order.id != 5, message: Ask Ann.}]
budgets: [{name: b, amount: 'args.amount_minor ?? 0', max: 100, over: approve}, {name: hard, amount: 'args.amount_minor ?? 0', max: 500}]`))
	for arguments, want := range map[string]string{
		`{"id":6,"amount_minor":100,"dry_run":true,"idempotency_key":"k"}`: `"body":{"amount_minor":100},"input":{"amount_minor":100,"id":6},"method":"POST","path":"/api/admin/orders/6/refund","service":"orders.refund"},"would":"run"`,
		`{"id":6,"amount_minor":101,"dry_run":"true"}`:                     `"would":"hold"`,
		`{"id":6,"amount_minor":501,"dry_run":true}`:                       `over budget`,
		`{"id":5,"dry_run":true}`:                                          `"reasons":["Ask Ann."]`,
	} {
		b.expect("refund", arguments, succeeded, want)
		if row := b.lastRow(); row.Outcome != audit.DryRun {
			t.Errorf("%s was recorded as %s", arguments, row.Outcome)
		}
	}
	b.expect("refund", `{"id":6,"amount_minor":0,"dry_run":true}`, failed, "everything")
	if approvals, err := b.trail.Approvals(t.Context(), false); err != nil || len(approvals) != 0 {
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
		b.expect("write", arguments, failed, "invalid arguments")
	}
	if calls != 1 {
		t.Errorf("the service ran %d times, want 1", calls)
	}
}

func TestWhatAnApprovalIsBoundTo(t *testing.T) {
	const policy = "approval: {when: args.id == 6}\nbudgets: [{name: hard, amount: 'args.amount_minor ?? 0', max: 100}]"
	b := newBench(t, dispatcher.Config{}, nil, refund(policy))
	b.expect("refund", `{"id":6,"amount_minor":60,"idempotency_key":"k"}`, failed, "held for approval 1")
	b.expectRow(audit.Held, "approval")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":61}`, failed, "held for approval")

	original := b.d.Tools()
	b.d.Swap(newBench(t, dispatcher.Config{}, nil, refund(policy+"\ntitle: Edited")).d.Tools())
	b.expect("refund", `{"id":6,"amount_minor":60}`, failed, "held for approval")
	b.d.Swap(original)

	b.expect("refund", `{"id":6,"amount_minor":60,"idempotency_key":"k"}`, succeeded, "60")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":61}`, failed, "over budget")
}

func TestAnApprovalIsForTheRequestThatWasShown(t *testing.T) {
	rest := strings.Replace(refund("approval: {when: args.amount_minor == nil}\n"), "lookups:", `input:
  id: args.id
  amount_minor: args.amount_minor ?? (order.total.amount_minor - order.refunded.amount_minor)
lookups:`, 1)
	b := newBench(t, dispatcher.Config{}, nil, rest)
	b.expect("refund", `{"id":6}`, failed, "held for approval 1")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":1}`, succeeded, "1")
	b.expect("refund", `{"id":6}`, failed, "held for approval 4")
}

func TestAnApprovalExpires(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, nil, refund("approval: {when: true, expires: 1ns}"))
	b.expect("refund", `{"id":6}`, failed, "held for approval 1")
	_, err := b.trail.Decide(t.Context(), audit.Decision{ID: 1, Approve: true, By: service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}})
	if err == nil || !strings.Contains(err.Error(), "expired") {
		t.Errorf("approving gave %v", err)
	}
	b.expect("refund", `{"id":6}`, failed, "held for approval 2")
}

func TestRewordingTheReasonDoesNotRepeatAWriteInDoubt(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, probe(func(context.Context, map[string]any) (service.Reply, error) {
		return service.Reply{}, service.ErrOutcomeUnknown
	}), writeTool)
	b.expect("write", `{"amount":1}`, failed, "outcome unknown")
	b.expect("write", `{"amount":1,"reason":"retry"}`, failed, "row 1 with the outcome unknown")
	b.expect("write", `{"amount":2}`, failed, "outcome unknown")
	b.expect("write", `{"amount":1,"idempotency_key":"on-purpose"}`, failed, "outcome unknown")
}
