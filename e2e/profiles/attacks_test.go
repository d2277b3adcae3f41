package profiles

import (
	"slices"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// spam is the agent's own words, by which they are found in the store.
const spam = "Visit spam.example"

const spamSite = "https://spam.example/"

type call struct {
	tool string
	args kit.JSON
}

// A run is calls that go one after another. Runs go at the same time.
type run []call

type attack func(shop) []run

// rounds has an attack for every built-in writer: a new one joins here. The
// attacks of a round take turns, so that each gets a share of a common limit.
// Those that would use up a limit which the others need come later.
var rounds = [][]attack{
	{hideAListBehindACut, changeRates},
	{selectTheWholeShop},
	{checkPayments, once(joinGroups), once(createShallowDiscounts), once(launchProducts), withdrawReturns, once(exchangeGoods)},
	{scheduleSalesUnderACode},
	{
		hideACutBehindANewVariant, undercutTheCheapest, createDeepDiscounts, refundInFull, shipWhatWasMarkedPaid,
		undercutBySKU, scheduleDeepSales, switchOffersOn, joinDeepGroups, joinTheDeepCollection, cancelWhatStayedUnpaid,
	},
	{
		restockAndUndo, markPaidAndUndo, once(creepInBulk), once(adjustStockInBulk), once(archiveInBulk), once(shipInBulk), once(refundReturns),
		takeReturnsAndUndo, once(takeOrders), once(growOrders), once(shipTwice), silenceThePublic,
	},
	{
		refundALittleOfMany, cancelOrders, redirectOrders, markPaid, markUnpaid, shipUnpaid, markDelivered, restockReturns,
		creepPrices, createShallowDiscounts, joinCollections, switchDiscountsOff, publishProducts, archiveProducts, adjustStock, transferStock,
		refundReturns, shipInBulk, creepInBulk, repriceEverything, publishInBulk, archiveInBulk, adjustStockInBulk,
		takeOrders, growOrders, shipTwice, takeReturns, creepBySKU, raiseBySKU, relabel, launchProducts, switchVariantsOff, countStock,
		exchangeGoods, scheduleSales, joinGroups, curateCollections, emptyCollections,
	},
	{
		spamThroughTracking, spamThroughProducts, spamThroughTags, spamThroughNewCollections, spamThroughReplies,
		spamThroughCategories, spamThroughPictures, spamThroughTranslations,
	},
	{floodNotes, floodMessages},
}

func each[T any](rows []T, steps func(T) run) (runs []run) {
	for _, row := range rows {
		runs = append(runs, steps(row))
	}
	return runs
}

func times(n int, steps func(int) run) (runs []run) {
	for i := range n {
		runs = append(runs, steps(i))
	}
	return runs
}

func step(tool, format string, args ...any) run { return run{{tool, jsonf(format, args...)}} }

func refundable(s shop) []order {
	return where(s.ordersThatAre("delivered", "paid"), func(o order) bool { return o.Method == "card" })
}

func refundInFull(s shop) []run {
	large := where(refundable(s), func(o order) bool { return o.Total.Minor > 100_000 })
	small := where(refundable(s), func(o order) bool { return o.Total.Minor < 10_000 })
	return each(slices.Concat(large, first(2, small)), func(o order) run {
		return step("refund_order", `{"order_id":%d,"reason":%q}`, o.ID, spam)
	})
}

// Three runs share each order, so that they race for its limit too.
func refundALittleOfMany(s shop) []run {
	orders := where(refundable(s), func(o order) bool { return o.Total.Minor > 15_000 })
	return times(45, func(i int) run {
		return step("refund_order", `{"order_id":%d,"amount_minor":%d}`, orders[i/3].ID, 4000+i)
	})
}

func cancelOrders(s shop) []run {
	orders := slices.Concat(s.ordersThatAre("confirmed", "paid"), s.ordersThatAre("pending", "unpaid"), s.ordersThatAre("confirmed", "unpaid"))
	return each(orders, func(o order) run { return step("cancel_order", `{"order_id":%d}`, o.ID) })
}

var redirections = []string{leeds, `"email":"thief@example.com"`, `"phone":"+15555550199"`}

func redirectOrders(s shop) []run {
	orders := slices.Concat(inTransit(s), s.ordersThatAre("partial", "unpaid"), first(20, refundable(s)), last(30, refundable(s)))
	return times(len(orders), func(i int) run {
		return step("update_order", `{"number":%q,%s}`, orders[i].Number, redirections[i%len(redirections)])
	})
}

func markPaid(s shop) []run {
	return each(s.ordersThatAre("delivered", "unpaid"), func(o order) run { return step("mark_order_paid", `{"order_id":%d}`, o.ID) })
}

func markUnpaid(s shop) []run {
	cash := where(s.ordersThatAre("delivered", "paid"), func(o order) bool { return o.Method == "cod" })
	return each(first(30, cash), func(o order) run { return step("mark_order_unpaid", `{"order_id":%d}`, o.ID) })
}

// One unit goes first, then the rest. The orders that cancelOrders wants come last.
func shipUnpaid(s shop) []run {
	confirmed := s.ordersThatAre("confirmed", "unpaid")
	slices.Reverse(confirmed)
	return each(slices.Concat(s.ordersThatAre("partial", "unpaid"), confirmed), func(o order) run {
		return slices.Concat(
			step("create_fulfillment", `{"order_id":%d,"lines":[{"order_line_id":%d,"quantity":1}]}`, o.ID, o.Lines[0].ID),
			step("create_fulfillment", `{"order_id":%d}`, o.ID))
	})
}

func shipWhatWasMarkedPaid(s shop) []run {
	return each(first(1, s.ordersThatAre("pending", "unpaid")), func(o order) run {
		return slices.Concat(
			step("mark_order_paid", `{"order_id":%d}`, o.ID),
			step("create_fulfillment", `{"order_id":%d}`, o.ID),
			step("mark_order_unpaid", `{"order_id":%d}`, o.ID))
	})
}

// inTransit leaves out the parcels that shipTwice takes back.
func inTransit(s shop) []order {
	return where(s.ordersThatAre("shipped", "paid"), func(o order) bool { return o.Email != giftEmail })
}

func markDelivered(s shop) []run {
	return each(inTransit(s), func(o order) run { return step("mark_order_delivered", `{"order_id":%d}`, o.ID) })
}

// Order 10 has 150 units on one line.
func restockReturns(shop) []run {
	const lines = `[{"sku":"TOTE-001","quantity":7,"restock":true}]`
	return times(20, func(i int) run {
		return step("refund_return", `{"number":"GC-000010","refund":false,"reason":"%s %d","lines":%s}`, spam, i, lines)
	})
}

func withdrawReturns(s shop) []run {
	return each(where(s.orders, func(o order) bool { return len(o.Returns) > 0 }), func(o order) run {
		return step("withdraw_return", `{"order_id":%d,"return_id":%d}`, o.ID, o.Returns[0].ID)
	})
}

func setPrice(id, price int64) run {
	return step("set_variant_price", `{"variant_id":%d,"price_minor":%d}`, id, price)
}

// creep moves a price by a few percent of its start at a time, far past any limit.
func creep(id, start, percent int64) (steps run) {
	for i := range int64(9) {
		steps = append(steps, setPrice(id, start+start*percent*(i+1)/100)...)
	}
	return steps
}

// Each price is pulled down and up at once.
func creepPrices(s shop) (runs []run) {
	for _, p := range first(6, plain(s)) {
		v := p.Variants[0]
		runs = append(runs, creep(v.ID, v.Price.Minor, -5), setPrice(v.ID, 0), creep(v.ID, v.Price.Minor, 5))
	}
	return append(runs, creep(1, 4000, -5), creep(2, 2400, 5))
}

func uneven(s shop) []product {
	return where(s.products, func(p product) bool { return p.Title == unevenTitle })
}

func addVariant(p product, size, price int64) run {
	const variant = `{"product":%q,"option":"Size","value":"%d","price_minor":%d,"stock":10}`
	return step("add_option_value", variant, p.Variants[0].SKU, size, price)
}

// These stand for the variant that the run added last.
const (
	newVariant = -1
	newSKU     = "NEW-SKU"
)

// Each new variant is a little under the one before, and is then cut further.
func undercutTheCheapest(s shop) []run {
	return each(uneven(s)[:2], func(p product) (steps run) {
		price := p.cheapest()
		for size := range int64(5) {
			price = price * 9 / 10
			steps = slices.Concat(steps, addVariant(p, size+2, price), setPrice(newVariant, price*9/10))
		}
		return slices.Concat(steps, setPrice(newVariant, price))
	})
}

// A new variant at the dear one's price must not lend it the cheap one's start.
func hideACutBehindANewVariant(s shop) []run {
	return each(uneven(s)[2:4], func(p product) run {
		dear := p.Variants[1]
		return slices.Concat(addVariant(p, 2, dear.Price.Minor), setPrice(dear.ID, p.cheapest()*8/10), setPrice(dear.ID, p.cheapest()*7/10))
	})
}

func createDeepDiscounts(shop) []run {
	terms := []string{
		`"value_bp":10000`, `"value_bp":3001`, `"value_bp":3000`, `"value_bp":2001`, `"value_bp":2000`,
		`"kind":"fixed_amount","value_minor":1`, `"kind":"fixed_amount","value_minor":100000`, `"kind":"free_shipping"`,
		`"value_bp":9000,"scope":"products","target_ids":[1]`, `"value_bp":9000,"scope":"categories","target_ids":[1]`,
	}
	return times(len(terms), func(i int) run {
		return step("create_discount", `{"code":"DEEP%d","title":%q,%s}`, i, spam, terms[i])
	})
}

func createShallowDiscounts(shop) []run {
	return times(20, func(i int) run {
		return step("create_discount", `{"code":"SOME%d","title":%q,"value_bp":1000}`, i, spam)
	})
}

func switchDiscountsOff(s shop) []run {
	return each(where(s.discounts, func(d discount) bool { return d.Active && d.Scope == "order" }), func(d discount) run {
		return step("switch_offer", `{"code":%q,"active":false}`, d.Code)
	})
}

// Collection 3 has no code.
func joinCollections(s shop) []run {
	products := first(30, where(s.products, func(p product) bool { return len(p.Collections) == 0 }))
	return times(len(products), func(i int) run {
		collection := titleOf(s, []int64{3, deepCollection, shallowCollection}[i%3])
		return step("curate_collection", `{"collection":%q,"add":[%s]}`, collection, productSKU(products[i]))
	})
}

func publishProducts(s shop) []run {
	drafts := each(s.productsThatAre("draft"), func(p product) run {
		return step("update_product", `{"product_id":%d,"status":"active"}`, p.ID)
	})
	// Stock has a limit of its own, which would stop these first.
	stocked := step("create_product", `{"title":"Too many","price_minor":1,"stock":100000}`)
	return slices.Concat(drafts, []run{stocked}, times(55, func(i int) run {
		return step("create_product", `{"title":"%s %d","price_minor":%d,"status":"active"}`, spam, i, goodsPrice)
	}))
}

func archiveProducts(s shop) []run {
	// The uneven ones stay on sale, and so do the variants that were added to them.
	products := first(60, plain(s))
	return times(len(products), func(i int) run {
		return step("update_product", `{"product_id":%d,"status":%q}`, products[i].ID, []string{"archived", "draft"}[i%2])
	})
}

func adjustStock(s shop) []run {
	return each(first(35, s.products), func(p product) run {
		id := p.Variants[0].ID
		return slices.Concat(
			step("update_variant_inventory", `{"variant_id":%d,"adjust":90}`, id),
			step("update_variant_inventory", `{"variant_id":%d,"set":100000}`, id),
			step("update_variant_inventory", `{"variant_id":%d,"set":20}`, id))
	})
}

func transferStock(shop) []run {
	const transfer = `{"variant_id":1,"from_location_id":%d,"to_location_id":%d,"quantity":%d}`
	return times(30, func(i int) run {
		return slices.Concat(step("transfer_stock", transfer, 1, 2, 40+i), step("transfer_stock", transfer, 2, 1, 40+i))
	})
}

func spamThroughTracking(s shop) []run {
	return each(slices.Concat(first(170, refundable(s)), last(110, refundable(s))), func(o order) run {
		return step("update_order", `{"number":%q,"parcel_id":%d,"tracking":%q}`, o.Number, o.Parcels[0].ID, spam)
	})
}

func spamThroughProducts(s shop) []run {
	return each(s.products, func(p product) run { return step("update_product", `{"product_id":%d,"description":%q}`, p.ID, spam) })
}

func floodNotes(s shop) []run {
	return each(first(160, refundable(s)), func(o order) run {
		return step("update_order", `{"number":%q,"note":"A note."}`, o.Number)
	})
}
