package console

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnOrderShowsItsGoodsAndTheirWorth(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	b := s.visit("approvals/" + hold(t, s.agent("desk", "manager"), "take_order",
		`{"email":"a@example.com","address":{"line1":"1 High St","city":"Bath","postal_code":"BA1","country":"GB"},"lines":[{"sku":"TOTE-001","quantity":60}]}`))
	b.see("main", "60 × TOTE-001", "Cash on delivery", "Goods ordered $2,400.00")
	b.look("approval-order")
	b.press("Approve")
	b.see("dialog", "Goods ordered $2,400.00")
	b.look("approval-order-confirm")
}

func TestASaleIsInTheShopsDaysAndKeepsItsTitle(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{zone: "America/Los_Angeles"})
	id := hold(t, s.agent("pricing", "manager"), "schedule_sale", `{"name":"Winter","percent":80,"first_day":"2099-01-01","last_day":"2099-01-02","skus":["MUG-001"]}`)
	s.get("approvals/"+id+"/review").Want(t, `{
		"approval":{"stays":"The price list is switched off, not deleted. Orders keep the prices that they got."},
		"effects":[
			{"summary":"Create the price list \"Winter\", for everybody, from the start of Jan 1, 2099 until the end of Jan 2, 2099","fields":[
				{"label":"Name"},{"value":{"text":"The start of Jan 1, 2099","theirs":null}},{"value":{"text":"The end of Jan 2, 2099"}}]},
			{"fields":[{"label":"Amount"}]}]}`)
	b := s.visit("approvals/" + id)
	b.see("main", "Last day Jan 2, 2099")
	b.look("approval-sale")

	s.inStore(http.MethodPatch, "/variants/2", `{"sku":"CUP-001"}`)
	review := s.get("approvals/" + id + "/review")
	review.Want(t, `{"would":"refuse","changed":0,"earlier":null,"approval":{"headline":"Schedule a sale: 2 changes"}}`)
	kit.Contains(t, review.Get("obstacles.0").Text()+review.Get("theirs").Text(), "changed since the agent asked", "no active product here has these SKUs")
}

func TestARepricingShowsWhatWasAskedAndWhatDiffers(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	id := hold(t, s.agent("pricing", "manager"), "reprice", `{"vendor":"Harbor Goods","percent":-40}`)
	kit.Contains(t, s.get("approvals?brief=true").Get("0.why.0").Text(), "A cut of 40 %, from $")
	last := s.get("approvals/" + id).Get("effects.46")
	s.inStore(http.MethodPatch, "/variants/"+strings.TrimPrefix(last.Get("record").Text(), "variant "), `{"price_minor":99900}`)
	b := s.visit("approvals/" + id)
	b.see("main", "Percent -40 %", "Harbor Goods", "A cut of 40", "1 change, marked at the top")
	b.see(".effects tbody", "$999.00", "At first")
	kit.Equal(t, "the answer is within two screens", evaluate[bool](b, "%s.getBoundingClientRect().bottom + scrollY < 2 * innerHeight", control("Approve")), true)
	b.look("approval-repricing")
	// The prices are only for those who may read them.
	kit.Contains(t, s.person().Data(t, api+"approvals/"+id).Get("why.0").Text(), "40 % would pass")
}

func TestARequestThatIsNotCheckedAgainSaysSo(t *testing.T) {
	t.Parallel()
	tools := t.TempDir()
	kit.WriteFile(t, filepath.Join(tools, "refund.yaml"), `name: refund
description: Refunds an order.
service: orders.refund
rights: [orders.refund]
mutating: true
sensitive: [reason]
arguments: {type: object, required: [reason], properties: {reason: {type: string}}}
input: {id: "6", amount_minor: "5000", reason: args.reason}
budgets: [{name: refunds, amount: "2", max: 1, per: 24h, over: approve}]
`)
	s := newShop(t, shopConfig{tools: tools})
	b := s.visit("approvals/" + hold(t, s.server.Client, "refund", `{"reason":"private"}`))
	b.see(".unchecked", "not checked again", "private details")
	b.lacks("main", "is not known")
	b.look("approval-unchecked")
	b.press("Approve")
	b.see("dialog", "not checked again")
}
