package answers

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var locations = []string{"main", "shop"}

// An item is a product with one variant, and the truth about it. The agent's changes are all mistakes, and move no goods.
type item struct {
	product, variant int
	sku, description string
	price            int
	tags             []string
	shelf            [2]int
}

// A parcel is an order, and the street that it should be left with.
type parcel struct {
	id, number, street string
	isShipped          bool
}

// A mixedDay is an agent's calls among the work of a person and of shoppers.
type mixedDay struct {
	shop
	t      *testing.T
	agent  agent
	random *rand.Rand
	// step also makes each value that is written a new one.
	step    int
	items   []*item
	parcels []*parcel
	// sales are the ids of the agent's price lists, and adopted those on which the person has put a mug.
	sales, adopted []string
}

func pick[T any](d *mixedDay, from []T) T { return from[d.random.IntN(len(from))] }

func streetAddress(street string) string {
	return fmt.Sprintf(`{"line1":%q,"city":"Bath","postal_code":"BA1 1AA","country":"GB"}`, street)
}

func (d *mixedDay) agentActs(it *item) {
	t, a, place := d.t, d.agent, pick(d, locations)
	switch d.random.IntN(8) {
	case 0:
		a.call(t, "update_stock", jsonf(`{"location":%q,"lines":[{"sku":%q,"adjust":%d}]}`, place, it.sku, pick(d, []int{-1, 1})*d.step))
	case 1:
		a.call(t, "update_stock", jsonf(`{"location":%q,"lines":[{"sku":%q,"set":%d}]}`, place, it.sku, 1000+d.step))
	case 2:
		a.call(t, "transfer_stock", jsonf(`{"variant_id":%d,"from_location_id":1,"to_location_id":2,"quantity":%d}`, it.variant, d.step))
	case 3:
		a.call(t, "reprice", jsonf(`{"prices":[{"sku":%q,"price_minor":%d}]}`, it.sku, 3000+d.step))
	case 4:
		a.call(t, "update_product", jsonf(`{"product_id":%d,"description":"By the agent, %d"}`, it.product, d.step))
	case 5:
		a.call(t, "update_products", jsonf(`{"product_ids":[%d],"vendor":"Own","add_tags":["agent%d"]}`, it.product, d.step))
	case 6:
		a.call(t, "update_order", jsonf(`{"number":%q,"address":%s}`, pick(d, d.parcels).number, streetAddress(fmt.Sprint(d.step, " Agent St"))))
	default:
		a.call(t, "schedule_sale", sale(fmt.Sprint("Sale ", d.step), "TOTE-001", 5))
		d.sales = append(d.sales, fmt.Sprint(len(d.sales)+2))
	}
}

func (d *mixedDay) personActs(it *item) {
	t, place, order := d.t, d.random.IntN(len(locations)), pick(d, d.parcels)
	product, variant := fmt.Sprint("/products/", it.product), fmt.Sprint("/variants/", it.variant)
	switch kind := d.random.IntN(8); {
	case kind == 0:
		d.post(t, variant+"/inventory", jsonf(`{"location_id":%d,"set":%d}`, place+1, it.shelf[place]))
	case kind == 1:
		it.shelf[place] += d.step
		d.post(t, variant+"/inventory", jsonf(`{"location_id":%d,"adjust":%d}`, place+1, d.step))
	case kind == 2:
		it.price = 3000 + d.step
		d.patch(t, variant, jsonf(`{"price_minor":%d}`, it.price))
	case kind == 3:
		it.description = fmt.Sprint("By hand, ", d.step)
		d.patch(t, product, jsonf(`{"description":%q}`, it.description))
	case kind == 4:
		tag := fmt.Sprint("hand", d.step)
		it.tags = append(it.tags, tag)
		d.patch(t, product, jsonf(`{"tags":%s}`, kit.Encode(t, append(decode[[]string](t, d.read(t, "%s", product).Get("tags")), tag))))
	case kind == 5 && !order.isShipped:
		d.post(t, "/create-fulfillment", jsonf(`{"order_id":%s,"provider":"manual"}`, order.id))
		order.isShipped, order.street = true, d.read(t, "/orders/%s", order.id).Get("address.line1").Text()
	case kind == 6:
		order.street = fmt.Sprint(d.step, " Hand St")
		d.patch(t, "/orders/"+order.id, jsonf(`{"address":%s}`, streetAddress(order.street)))
	case len(d.sales) > 0:
		list := pick(d, d.sales)
		d.put(t, "/price-lists/"+list+"/prices", `{"variant_id":2,"amount_minor":2000}`)
		d.adopted = append(d.adopted, list)
	}
}

func (d *mixedDay) shopperBuys(it *item) {
	quantity := 1 + d.random.IntN(3)
	order := d.buy(d.t, purchase{variant: it.variant, quantity: quantity})
	it.shelf[decode[int](d.t, order.Get("line_items.0.location_id"))-1] -= quantity
	d.parcels = append(d.parcels, &parcel{id: order.Get("id").Text(), number: order.Get("number").Text(), street: "1 High St"})
}

func newMixedDay(t *testing.T, seed uint64) *mixedDay {
	t.Helper()
	d := &mixedDay{shop: plainShop(t), t: t, random: rand.New(rand.NewPCG(seed, 0))}
	d.agent = d.shop.agent(t, "unrestricted")
	for i := range 3 {
		it := &item{sku: fmt.Sprint("OWN-", i), price: 3000, shelf: [2]int{1000, 1000}}
		it.product, it.variant = d.product(t, it.sku, it.sku, it.price)
		for place, units := range it.shelf {
			d.post(t, fmt.Sprintf("/variants/%d/inventory", it.variant), jsonf(`{"location_id":%d,"set":%d}`, place+1, units))
		}
		d.items = append(d.items, it)
		d.shopperBuys(it)
	}
	return d
}

// check takes the text of the undo's conflicts.
func (d *mixedDay) check(conflicts string) {
	t := d.t
	for _, it := range d.items {
		product := d.read(t, "/products/%d", it.product)
		kit.Equal(t, it.sku+"'s description", product.Get("description").Text(), it.description)
		kit.Equal(t, it.sku+"'s price", d.price(t, it.variant), it.price)
		kit.Contains(t, string(product.Get("tags")), it.tags...)
		for place, units := range it.shelf {
			// Half of a transfer cannot be undone, so a count at one end leaves the other end to a person.
			if got := d.onHand(t, it.variant, locations[place]); got != units {
				kit.Contains(t, conflicts, "of "+it.sku+" from main to shop")
			}
		}
	}
	for _, order := range d.parcels {
		kit.Equal(t, order.number+"'s street", d.read(t, "/orders/%s", order.id).Get("address.line1").Text(), order.street)
	}
	for _, list := range d.read(t, "/price-lists").Items() {
		if id := list.Get("id").Text(); slices.Contains(d.sales, id) {
			isAdopted := slices.Contains(d.adopted, id)
			list.Want(t, jsonf(`{"active":%t}`, isAdopted))
			kit.Equal(t, "list "+id+" has the mug", slices.Contains(d.read(t, "/price-lists/%s/prices", id).Column("variant_id"), "2"), isAdopted)
		}
	}
}

func TestUndoingAnAgentLosesNothingThatAPersonDid(t *testing.T) {
	t.Parallel()
	for seed, steps := range []int{8, 12, 40, 60, 80, 80} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			d := newMixedDay(t, uint64(seed))
			actors := []func(*item){d.agentActs, d.agentActs, d.agentActs, d.personActs, d.personActs, d.shopperBuys}
			for d.step = 1; d.step <= steps; d.step++ {
				pick(d, actors)(pick(d, d.items))
			}
			exit := d.undo(t, d.agent, "--json")
			report := kit.JSON(exit.Stdout)
			report.Want(t, `{"permanent":[],"stopped":null}`)
			exit.Want(t, min(1, len(report.Get("conflicts").Items())))
			d.check(string(report.Get("conflicts")))
			if t.Failed() {
				t.Log(report)
			}
		})
	}
}
