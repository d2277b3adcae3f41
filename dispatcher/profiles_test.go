package dispatcher_test

import (
	"context"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

func profileOf(fields string) string { return "{kind: profile, name: p, " + fields + "}" }

var bound = dispatcher.Config{Profile: "p"}

const dailyRefunds = "limits: [{measure: refunded, max: 1.00 USD, per: 24h}]"

func TestALimitHoldsForEveryToolOnAService(t *testing.T) {
	credit := service.Func(service.Service{Name: "credit", Mutating: true, Effect: &service.Effect{
		Record: "wallet", Measures: map[string]string{"refunded": "request.cents"}, Summary: []string{"Credit {money request.cents}"},
	}}, func(context.Context, struct {
		Cents int `json:"cents"`
	}) (bool, error) {
		return true, nil
	})
	b := newBench(t, bound, []service.Service{credit}, blindRefund(""),
		`{name: other, description: d, service: orders.refund, rights: [orders.refund], mutating: true, input: {id: args.n, amount_minor: args.amount_minor},
  arguments: {type: object, required: [n, amount_minor], properties: {n: {type: integer}, amount_minor: {type: integer}}}}`,
		"{name: credit, description: d, service: credit, rights: [], mutating: true, arguments: {type: object, required: [cents], properties: {cents: {type: integer}}}}",
		profileOf("tools: [refund, other, credit], "+dailyRefunds))
	b.expect("refund", `{"id":6,"amount_minor":30}`, succeeded, "")
	b.expect("other", `{"n":3,"amount_minor":30}`, succeeded, "")
	b.expect("credit", `{"cents":30}`, succeeded, "")
	b.expect("refund", `{"id":6}`, refused, "waiting will not help")
	b.expect("other", `{"n":3,"amount_minor":11}`, refused, "$0.10 is left (it renews from 20")
	b.expect("credit", `{"cents":11}`, refused, "over the limit")
	b.alter("UPDATE mcp_usage SET used_at = ?", time.Now().Add(-25*time.Hour))
	b.expect("credit", `{"cents":100}`, succeeded, "")
}

func TestALimitCountsWhatCameBeforeItButNotWhatFailed(t *testing.T) {
	b := newBench(t, bound, nil, blindRefund(""), profileOf("tools: [refund]"))
	b.expect("refund", `{"id":6,"amount_minor":60}`, succeeded, "")
	b.expect("refund", `{"id":7,"amount_minor":30}`, failed, "conflict")
	b.reload(blindRefund(""), profileOf("tools: [refund], "+dailyRefunds))
	b.expect("refund", `{"id":6,"amount_minor":41}`, refused, "$0.40 is left")
}

func TestWithoutAnAmountInTheShopsCurrencyEveryCallIsHeld(t *testing.T) {
	b := newBench(t, bound, nil, blindRefund(""), profileOf("tools: [refund], limits: [{measure: refunded, max: 100 EUR}]"))
	b.expect("refund", `{"id":6,"amount_minor":1}`, held, "has no amount in USD")
	b.approveAll()
	b.expect("refund", `{"id":6,"amount_minor":1}`, succeeded, "")
}

func TestAnUnknownEffectIsHeldUnlessUnmeasuredListsIt(t *testing.T) {
	b := newBench(t, bound, replying("{}"), writeTool, profileOf("tools: [write]"))
	b.expect("write", `{}`, held, "not known")
	b.reload(writeTool, profileOf("tools: [write], unmeasured: [write], limits: [{measure: changes, max: 1}]"))
	b.expect("write", `{}`, succeeded, "")
	b.expect("write", `{}`, refused, "over the limit")
}

func TestWhateverNeedsARecordThatCannotBeReadRefuses(t *testing.T) {
	const track = `{name: track, description: d, service: fulfillments.update, rights: [orders.fulfill], mutating: true,
  arguments: {type: object, required: [id], properties: {id: {type: integer}, order_id: {type: integer}, tracking: {type: string}}}}`
	b := newBench(t, bound, nil, track, profileOf("tools: [track]"))
	b.expect("track", `{"id":2,"tracking":"1Z"}`, succeeded, "")
	b.reload(track, profileOf(`tools: [track], rules: [{service: fulfillments.update, when: before.status == "delivered", then: refuse, message: Too late.}]`))
	b.expect("track", `{"id":3,"tracking":"1Z"}`, refused, "which order to read it through")
	b.expect("track", `{"id":3,"order_id":5,"tracking":"1Z"}`, refused, "no such parcel")
	b.expect("track", `{"id":3,"order_id":6,"tracking":"1Z"}`, refused, "Too late.")
	b.expect("track", `{"id":2,"order_id":5,"tracking":"2Z"}`, succeeded, "")
}

func TestAGoServicesReplyIsMaskedByTagOrName(t *testing.T) {
	services := replying(`{"contact":"ava@example.com","billing_email":"ava@example.com","points":3,"surprise":"ava@example.com"}`)
	services[0].Output = []byte(`{"type":"object","properties":{"contact":{"type":"string","x-class":"email"},"billing_email":{"type":"string"},"points":{"type":"integer"}}}`)
	b := newBench(t, bound, services, readTool, profileOf("tools: [read], mask: [email]"))
	b.expect("read", "", succeeded, `{"billing_email":"a•••@e•••.com","contact":"a•••@e•••.com","points":3}`)
}
