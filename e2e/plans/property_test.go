package plans

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

// A move is one kind of undoable call. In its arguments, <a|b> is one of the
// choices, and # a number that no other call has. Few records are used, so that calls meet.
type move struct{ tool, service, arguments string }

var moves = []move{
	{"create_product", "products.create", `{"title":"New #","price_minor":#,"status":"<draft|active>","stock":<0|4>}`},
	{"update_product", "products.update", `{"product_id":<1|2|11>,<"title":"Title #"|"description":""|"status":"draft"|"status":"active">,<"vendor":"V#"|"tags":[" Sale ","b#"]|"tags":[]>}`},
	{"update_products", "products.update", `{"product_ids":[1,<2|11>],<"status":"archived"|"status":"active"|"add_tags":["t#"]|"remove_tags":["gift"]>}`},
	{"set_product_collections", "products.set_collections", `{"product_id":<1|2>,"collection_ids":[<|1|3,2|1,2,3>]}`},
	{"create_variant", "variants.create", `{"product_id":11,"options":["XL"],"price_minor":#}`},
	{"set_variant_price", "variants.update", `{"variant_id":<1|2>,"price_minor":<#|900><|,"compare_at_price_minor":9#>}`},
	{"reprice", "variants.update", `{"skus":["TOTE-001","<MUG-001|ALDER-T-SHIRT-S>"],"percent":<-10|5|12.5><|,"ending":99>}`},
	{"update_variant_inventory", "inventory.update", `{"variant_id":<1|2>,<"adjust":-3|"adjust":9|"set":60|"set":75><|,"location_id":2>}`},
	{"update_stock", "inventory.update", `{"lines":[{"sku":"TOTE-001","set":<70|90>},{"sku":"MUG-001","adjust":<-2|6>}]<|,"location_id":2>}`},
	{"transfer_stock", "inventory.transfer", `{"variant_id":<1|2>,<"from_location_id":1,"to_location_id":2|"from_location_id":2,"to_location_id":1>,"quantity":<1|5>}`},
	{"mark_order_paid", "orders.mark_paid", `{"order_id":<2|3><|,"reference":"ref-#">}`},
	{"mark_order_unpaid", "orders.mark_unpaid", `{"order_id":<2|3>}`},
	{"add_order_note", "orders.update", `{"order_id":<3|10>,"note":"Note #"}`},
	{"update_order_contact", "orders.update", `{"order_id":<2|3>,<"email":"A#@example.com"|"phone":""|"phone":"+1555#"|"name":"N#"|"address":{"line1":"# Road","city":"Leeds","postal_code":"LS1","country":"gb"}>}`},
	{"record_return", "orders.record_return", `{"order_id":10,"lines":[{"order_line_id":12,"quantity":<1|2>,"restock":<true|false>}]}`},
	{"update_tracking", "fulfillments.update", `{<"fulfillment_id":1,"order_id":4|"fulfillment_id":2,"order_id":5>,"tracking":"<T|1Z999AA1012345>#"<|,"carrier":"dhl">}`},
	{"create_discount", "discounts.create", `{"code":"CODE#","value_bp":500}`},
	{"set_discount_active", "discounts.update", `{"discount_id":<1|2>,"active":<true|false>}`},
}

// An edit is a person's change to a field that the moves set too.
type edit struct {
	field
	path, body string
}

var edits = []edit{
	{field{"product 1", "title"}, "/products/1", `{"title":"By hand #"}`},
	{field{"product 2", "tags"}, "/products/2", `{"tags":["hand#"]}`},
	{field{"variant 1", "price"}, "/variants/1", `{"price_minor":#}`},
	{field{"variant 2", "price"}, "/variants/2", `{"price_minor":#}`},
	{field{"order 3", "email"}, "/orders/3", `{"email":"hand#@example.com"}`},
	{field{"order 10", "metadata"}, "/orders/10", `{"metadata":{"notes":"By hand #"}}`},
	{field{"parcel 1", "tracking"}, "/fulfillments/1", `{"tracking":"HAND#","carrier":"usps"}`},
}

// goesWith has the further fields that an edit sets.
var goesWith = map[string][]string{"tracking": {"carrier", "carrier_name", "tracking_url"}}

func TestEveryServiceWithAnInverseHasAMove(t *testing.T) {
	t.Parallel()
	services := kit.JSON(kit.NewHome(t).Run(t, "services", "--json").Stdout).Get("services").Items()
	var undoable, moved []string
	for _, service := range services {
		if service.Get("effect.inverse") != "" {
			undoable = append(undoable, service.Get("name").Text())
		}
	}
	for _, m := range moves {
		moved = append(moved, m.service)
	}
	slices.Sort(undoable)
	slices.Sort(moved)
	kit.Equal(t, "services", fmt.Sprint(slices.Compact(moved)), fmt.Sprint(undoable))
}

// An afternoon is a random sequence of an agent's calls and a person's edits.
type afternoon struct {
	*shop
	random *rand.Rand
	serial int
	// want is the shop with only the person's edits.
	want snapshot
	// edited has the records that the person changed, and whether over a change of the agent's.
	edited map[string]bool
}

func (a *afternoon) fill(template string) kit.JSON {
	for {
		before, rest, found := strings.Cut(template, "<")
		if !found {
			a.serial++
			return kit.JSON(strings.ReplaceAll(template, "#", strconv.Itoa(1000+a.serial)))
		}
		list, after, _ := strings.Cut(rest, ">")
		choices := strings.Split(list, "|")
		template = before + choices[a.random.IntN(len(choices))] + after
	}
}

// play calls until the store accepts one: it refuses, for one, to move stock that is not there.
func (a *afternoon) play(t *testing.T, agent kit.Client, m move) (made bool) {
	t.Helper()
	for range 3 {
		arguments := a.fill(m.arguments)
		reply := agent.Call(t, m.tool, arguments)
		t.Logf("%s %s: %.100s", m.tool, arguments, textOf(reply))
		if reply.Get("result.isError") != "true" {
			reply.OK(t)
			return true
		}
	}
	return false
}

func (a *afternoon) editByHand(t *testing.T, e edit) {
	t.Helper()
	before, body := a.snapshot(t), a.fill(e.body)
	t.Logf("by hand: %s %s", e.path, body)
	a.edit(t, http.MethodPatch, e.path, body)
	a.edited[e.record] = a.edited[e.record] || before[e.field] != a.want[e.field]
	after := a.snapshot(t)
	for _, name := range append([]string{e.name}, goesWith[e.name]...) {
		a.want[field{e.record, name}] = after[field{e.record, name}]
	}
}

// receiveByHand adds stock, which an undo by difference must keep.
func (a *afternoon) receiveByHand(t *testing.T) {
	t.Helper()
	a.edit(t, http.MethodPost, "/variants/1/inventory", `{"adjust":7}`)
	for _, f := range []field{stockAt(1, 1), {"variant 1", "stock_on_hand"}, {"variant 1", "available"}} {
		a.want[f] = strconv.Itoa(decode[int](t, kit.JSON(a.want[f])) + 7)
	}
}

func (a *afternoon) run(t *testing.T, withPerson bool) {
	t.Helper()
	agent, made := a.agent(t, "free"), map[string]bool{}
	for _, i := range a.random.Perm(4 * len(moves)) {
		m := moves[i%len(moves)]
		made[m.tool] = a.play(t, agent, m) || made[m.tool]
		switch roll := a.random.IntN(16); {
		case withPerson && roll < 2:
			a.editByHand(t, edits[a.random.IntN(len(edits))])
		case withPerson && roll == 2:
			a.receiveByHand(t)
		}
	}
	for _, m := range moves {
		kit.Equal(t, m.tool+" ran", made[m.tool], true)
	}
}

// wantConflicts checks that the report names the records on which the person overrode the agent, and no others.
func (a *afternoon) wantConflicts(t *testing.T, exit kit.Exit) {
	t.Helper()
	report, rows := kit.JSON(exit.Stdout), a.home.Trail(t, "--caller", "key:bot", "--limit", "200")
	report.Want(t, `{"permanent":[],"stopped":null}`)
	ids, records, reported := rows.Column("id"), rows.Column("record"), map[string]bool{}
	for _, conflict := range report.Get("conflicts").Items() {
		record := records[slices.Index(ids, conflict.Get("row").Text())]
		reported[record] = true
		if _, edited := a.edited[record]; !edited {
			t.Errorf("no person touched %s: %s", record, conflict)
		}
	}
	for record, overrode := range a.edited {
		if overrode && !reported[record] {
			t.Errorf("the edit of %s is not reported", record)
		}
	}
	kit.Equal(t, "exit code", exit.Code, min(1, len(reported)))
}

const seeds = 6

func TestUndoLeavesOnlyWhatPeopleDid(t *testing.T) {
	t.Parallel()
	var tools []string
	for _, m := range moves {
		tools = append(tools, m.tool)
	}
	for seed := range uint64(seeds) {
		withPerson := seed%2 == 1
		t.Run(fmt.Sprintf("seed %d, with a person: %t", seed, withPerson), func(t *testing.T) {
			t.Parallel()
			s := newShop(t, profile("free", "tools: ["+strings.Join(tools, ", ")+"]\n"))
			a := &afternoon{shop: s, random: rand.New(rand.NewPCG(seed, 0)), want: s.snapshot(t), edited: map[string]bool{}}
			a.run(t, withPerson)
			preview := s.undoAll(t, "--json", "--dry-run")
			a.wantConflicts(t, preview)
			a.wantConflicts(t, s.undoAll(t, "--json"))
			s.snapshot(t).wantFields(t, a.want)

			writes := s.Writes()
			again := s.undoAll(t, "--json")
			kit.Equal(t, "writes after a second undo", s.Writes(), writes)
			if !withPerson {
				again.Want(t, 0)
			}
		})
	}
}
