package registry_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// planHead has an argument ids, and the lookup order.
const planHead = `name: a
description: d
rights: [orders.read, orders.write, orders.refund, catalog.write, inventory.write]
mutating: true
arguments: {type: object, required: [ids], properties: {ids: {type: array, items: {type: integer}}, some: {type: array, items: {type: integer}}}}
lookups:
  order: {service: orders.get, input: {id: "args.ids[0] ?? len(args.some ?? [])"}}
`

const (
	paidStep = "steps:\n  - {name: paid, service: orders.mark_paid, input: {id: 1}}\n"
	// here marks the character that a finding must point at.
	here = "‸"
)

func wantFindingHere(t *testing.T, marked, message string) {
	t.Helper()
	before, after, _ := strings.Cut(marked, here)
	line, column := strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")
	_, findings := loadText(before + after)
	if len(findings) != 1 || !strings.Contains(findings[0].String(), fmt.Sprintf(":%d:%d: ", line, column)) || !strings.Contains(findings[0].String(), message) {
		t.Errorf("want only %q at %d:%d, in\n%s\ngot:\n%s", message, line, column, marked, findings)
	}
}

func TestFindingsInAStep(t *testing.T) {
	for step, message := range map[string]string{
		`{name: ‸paid, service: orders.cancel, input: {id: 1}}`:                                                                 `another step is named "paid"`,
		`{name: ‸my step, service: orders.cancel, input: {id: 1}}`:                                                              "one word",
		`‸{service: orders.cancel, input: {id: 1}}`:                                                                             "name",
		`{name: b, service: ‸orders.get, input: {id: 1}}`:                                                                       "read it under lookups",
		`{name: b, service: ‸self.undo, input: {row: 1}}`:                                                                       "cannot be a step",
		`{name: b, service: ‸orders.cancl, input: {id: 1}}`:                                                                     `did you mean "orders.cancel"?`,
		`{name: b, service: orders.cancel, ‸foreach: args.ids, input: {id: 1}}`:                                                 `"for_each"`,
		`{name: b, service: orders.cancel, for_each: ‸order.id, input: {id: item}}`:                                             "for_each",
		`{name: b, service: orders.cancel, for_each: ‸args.some, input: {id: item}}`:                                            "warning: for_each may be absent",
		`{name: b, service: orders.cancel, for_each: ‸steps.paid.line_items, input: {id: item.id}}`:                             "for_each cannot use steps",
		`{name: b, service: orders.cancel, for_each: ‸item, input: {id: 1}}`:                                                    "item",
		`{name: b, service: orders.cancel, for_each: order.line_items, input: {id: item.‸idd}}`:                                 `"id"`,
		`{name: b, service: orders.cancel, for_each: order.line_items, input: {id: ‸item.sku}}`:                                 "integer",
		`{name: b, service: orders.cancel, input: {id: ‸item}}`:                                                                 "item",
		`{name: b, service: orders.cancel, if: ‸order.id, input: {id: 1}}`:                                                      "if",
		`{name: b, service: orders.cancel, if: steps.paid.‸stats == "paid", input: {id: 1}}`:                                    `"status"`,
		`{name: b, service: orders.cancel, input: {id: steps.‸b.id}}`:                                                           `"b"`,
		`{name: b, service: orders.cancel, input: {id: ‸plan.row}}`:                                                             "plan",
		`{name: b, service: orders.cancel, input: {id: 1, reason: ‸steps.paid.number}}`:                                         "only an id or an amount",
		`{name: b, service: orders.refund, input: {id: 1, amount_minor: ‸steps.paid.id}}`:                                       "give the step at_most",
		`{name: b, service: orders.refund, ‸at_most: 5, input: {id: 1, amount_minor: 5}}`:                                       "at_most bounds nothing",
		`{name: b, service: orders.refund, at_most: ‸steps.paid.id, input: {id: 1, amount_minor: steps.paid.id}}`:               "at_most is judged before the first write",
		`{name: b, service: orders.refund, at_most: ‸order.number, input: {id: 1, amount_minor: steps.paid.id}}`:                "integer",
		`{name: b, service: variants.update, at_most: 5, input: {id: 1, position: steps.paid.id, price_minor: ‸steps.paid.id}}`: "only one amount",
	} {
		wantFindingHere(t, planHead+paidStep+"  - "+step+"\n", message)
	}
}

func TestFindingsAroundSteps(t *testing.T) {
	const eachStep = "steps:\n  - {name: all, service: orders.cancel, for_each: args.ids, input: {id: item}}\n"
	for rest, message := range map[string]string{
		"steps: ‸[]\n":                                                                           "at least one step",
		paidStep + "‸service: orders.cancel\n":                                                   "a service or steps, not both",
		paidStep + "‸input: {id: 1}\n":                                                           "input belongs to each step",
		paidStep + "‸sensitive: [ids]\n":                                                         "cannot have sensitive arguments",
		paidStep + "result: steps.‸payd.id\n":                                                    `"paid"`,
		paidStep + "result: plan.‸rows\n":                                                        `"row"`,
		paidStep + "result: ‸data\n":                                                             "data",
		eachStep + "result: ‸item\n":                                                             "item",
		eachStep + "result: steps.all.‸number\n":                                                 "list",
		"  ‸item: {service: orders.get, input: {id: 1}}\n" + paidStep:                            "cannot name a lookup",
		"  ‸steps: {service: orders.get, input: {id: 1}}\n" + paidStep:                           "cannot name a lookup",
		"  more: {service: orders.get, input: {id: ‸steps.paid.id}}\n" + paidStep:                "steps",
		"  more: {service: orders.get, for_each: ‸order.number, input: {id: 1}}\n" + paidStep:    "for_each",
		"  more: {service: orders.get, if: ‸order.number, input: {id: 1}}\n" + paidStep:          "if",
		paidStep + "guards: [{require: ‸steps.paid.id > 0, message: m}]\n":                       "steps",
		paidStep + "guards: [{require: order.id > 0, message: m, naming: order.‸numbr}]\n":       `"number"`,
		paidStep + "guards: [{require: order.id > 0, message: m, naming: ‸steps.paid.number}]\n": "steps",
		"steps:\n  - name: b\n    service: orders.cancel\n    for_each: |\n      map(order.line_items,\n        #.‸idd)\n    input: {id: item}\n": `"id"`,
	} {
		wantFindingHere(t, planHead+rest, message)
	}
	wantFindingHere(t, strings.Replace(planHead, "true", "‸false", 1)+paidStep, `write "mutating: true"`)
}

func TestSoundStepsAreClean(t *testing.T) {
	for _, text := range []string{
		planHead + paidStep + "  - {name: b, service: orders.cancel, if: steps.paid.id > 1, input: {id: steps.paid.id}}\nresult: steps.b?.number\n",
		planHead + paidStep + "  - {name: b, service: orders.refund, for_each: args.ids, at_most: item, input: {id: item, amount_minor: steps.paid.id}}\n",
	} {
		_, findings := loadText(text)
		testkit.Equal(t, text, findings.String(), "")
	}
}
