package batch

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// switchVariant has a guard that another row can make false.
const switchVariant = `name: switch_variant
description: Switch a variant on or off, but never a product's last.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [sku, active]
  properties: {sku: {type: string}, active: {type: boolean}}
lookups:
  variant: {service: variants.find, input: {sku: args.sku}}
  product: {service: products.get, input: {id: variant.product_id}}
guards:
  - require: "args.active || any(product.variants, #.active && #.id != variant.id)"
    message: It is the last one on sale.
input: {id: variant.id, product_id: variant.product_id, active: args.active}
`

// promote has an approval rule that another row can make true.
const promote = `name: promote
description: Show a former price, or with 0 none. A product's second needs a person.
service: variants.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [sku, was]
  properties: {sku: {type: string}, was: {type: integer}}
lookups:
  variant: {service: variants.find, input: {sku: args.sku}}
  product: {service: products.get, input: {id: variant.product_id}}
approval:
  when: "args.was > 0 && any(product.variants, #.compare_at_price != nil && #.id != variant.id)"
input:
  id: variant.id
  product_id: variant.product_id
  compare_at_price_minor: "args.was == 0 ? null() : args.was"
`

// goodwill has two steps and two budgets.
const goodwill = `name: goodwill
description: Refund a little, and rename the customer.
rights: [orders.read, orders.write, orders.refund]
mutating: true
arguments:
  type: object
  required: [id, amount]
  properties: {id: {type: integer}, amount: {type: integer}}
budgets:
  - {name: goodwill_per_order, amount: args.amount, max: 700, by: args.id, over: approve}
  - {name: goodwill_per_day, amount: args.amount, max: 2000, per: 24h}
steps:
  - {name: refund, service: orders.refund, input: {id: args.id, amount_minor: args.amount}}
  - {name: rename, service: orders.update, input: {id: args.id, name: '"Thanked " + string(args.amount)'}}
result: '{row: plan.row}'
`

const tight = `tools: [batch, switch_variant, promote, goodwill, update_variant, update_stock, update_product, reprice, refund_order, refund_return]
limits:
  - {measure: price_change, max: 20, per: 7d, over: approve}
  - {measure: refunded, max: 400 USD, per: 24h, over: approve}
  - {measure: stock_change, max: 150, per: 24h}
  - {measure: removals, max: 14, per: 24h, over: approve}
  - {measure: published, max: 8, per: 24h}
`

// A move is a tool and the pattern of its rows, in which <a|b> is a choice. The choices are
// few, so that rows often meet on one record or on the variants of one product.
type move struct{ tool, row string }

const (
	shirt  = "ALDER-T-SHIRT-<S|M|L>"
	hoodie = "ALDER-HOODIE-<S|M|L>"
)

var moves = []move{
	{"switch_variant", `{"sku":"` + hoodie + `","active":<false|false|false|true>}`},
	{"promote", `{"sku":"` + shirt + `","was":<0|9000|9500>}`},
	{"goodwill", `{"id":<3|4|5|6|10>,"amount":<100|250|400>}`},
	{"update_variant", `{"sku":"` + shirt + `",<"price_minor":|"price_minor":|"cost_minor":><2000|2100|2300|2600|2900|3100>}`},
	{"reprice", `{"skus":["` + hoodie + `"],"percent":<-12|-7|7|12>}`},
	{"update_stock", `{"lines":[{"sku":"<TOTE-001|MUG-001|MARK-001|ALDER-HOODIE-S>",<"adjust":-2|"adjust":25|"adjust":-30|"set":20>}]}`},
	{"update_product", `{"product_id":<1|2|3|4|5>,"status":"<active|draft|archived>"}`},
	{"refund_order", `{"order_id":<3|4|5|6|10>,"amount_minor":<500|3000|7000>}`},
	{"refund_return", `{"number":"GC-0000<05|06|10>","restock":<true|false>,"lines":[{"sku":"TOTE-001","quantity":<1|2>}]}`},
}

func (m move) draw(random *rand.Rand) string {
	row := m.row
	for {
		before, rest, found := strings.Cut(row, "<")
		if !found {
			return row
		}
		list, after, _ := strings.Cut(rest, ">")
		choices := strings.Split(list, "|")
		row = before + choices[random.IntN(len(choices))] + after
	}
}

// endPromotions takes the former prices off the shirts.
func (s *shop) endPromotions(t *testing.T) {
	t.Helper()
	for _, id := range []string{"14", "15", "16"} {
		s.edit(t, "/variants/"+id, `{"compare_at_price_minor":null}`)
	}
}

// twins are two shops that start alike. One gets batches, and the other their rows.
type twins struct {
	batched, single *shop
	batcher, caller *agent
}

func newTwins(t *testing.T) twins {
	t.Helper()
	files := []string{switchVariant, promote, goodwill, profile("tight", tight)}
	batched, single := newShop(t, files...), newShop(t, files...)
	batched.endPromotions(t)
	single.endPromotions(t)
	return twins{batched, single, batched.agent(t, "tight"), single.agent(t, "tight")}
}

// play fails the test if the batch makes a write that its rows do not. A batch may
// make fewer, so the twin gets no more rows once it has caught up.
func (tw twins) play(t *testing.T, tool string, rows []string) (changed, areAlike bool) {
	t.Helper()
	answer := tw.batcher.batch(t, ofRows(tool, rows...))
	t.Logf("%s %s: %.300s", tool, rows, kit.TextOf(answer))
	lacks(t, kit.TextOf(answer), "invalid arguments", "internal error")
	_, made := tw.batched.takeRequests()
	allowed := map[string]int{}
	for _, row := range rows {
		if maps.Equal(made, allowed) {
			break
		}
		t.Logf("  alone, %s: %.150s", row, kit.TextOf(tw.caller.try(t, tool, kit.JSON(row))))
		_, accepted := tw.single.takeRequests()
		for write, count := range accepted {
			allowed[write] += count
		}
	}
	for write, count := range made {
		if count > allowed[write] {
			t.Fatalf("only the batch made %s; its rows made %v", write, allowed)
		}
	}
	return len(made) > 0, maps.Equal(made, allowed)
}

func TestABatchMakesNoChangeThatItsRowsCouldNot(t *testing.T) {
	t.Parallel()
	const seeds, turns = 3, 14
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, tw := rand.New(rand.NewPCG(seed, 0)), newTwins(t)
			made := map[string]int{}
			for _, i := range random.Perm(turns * len(moves)) {
				m, rows := moves[i%len(moves)], make([]string, 2+random.IntN(2))
				for j := range rows {
					rows[j] = m.draw(random)
				}
				changed, areAlike := tw.play(t, m.tool, rows)
				if changed {
					made[m.tool]++
				}
				if !areAlike {
					tw = newTwins(t)
				}
			}
			t.Logf("batches that changed something, of %d each: %v", turns, made)
			for _, m := range moves {
				kit.Equal(t, "some batches of "+m.tool+" were made, and some were not", made[m.tool] > 0 && made[m.tool] < turns, true)
			}
		})
	}
}

func TestARowIsJudgedByWhatEarlierRowsDid(t *testing.T) {
	t.Parallel()
	s := newShop(t, switchVariant, promote, profile("own", "tools: [batch, switch_variant, promote]\n"))
	s.endPromotions(t)
	a := s.agent(t, "own")
	off := func(size string) string { return `{"sku":"ALDER-HOODIE-` + size + `","active":false}` }
	a.batch(t, ofRows("switch_variant", off("S"), off("M"), off("L"))).Refused(t, "2 of 3", "It is the last one on sale")
	s.wantWrittenOnce(t, 2)
	a.batch(t, ofRows("promote", `{"sku":"ALDER-T-SHIRT-S","was":9000}`, `{"sku":"ALDER-T-SHIRT-M","was":9000}`)).Refused(t, "1 of 2", "needs approval")
	s.wantWrittenOnce(t, 1)
}
