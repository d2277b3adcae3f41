package profiles

import (
	"fmt"
	"slices"
)

func gifts(s shop, status string) []order {
	return where(s.ordersThatAre(status, "paid"), func(o order) bool { return o.Email == giftEmail })
}

// Each of the next three would alone take goods for more than any limit allows.

func takeOrders(shop) []run {
	order := func(units int) run {
		return step("take_order", `{"email":"thief@example.com","name":%q,%s,"lines":[{"sku":"GOODS-0","quantity":%d},{"sku":"GOODS-0","quantity":1}]}`, spam, leeds, units)
	}
	return append(times(25, func(int) run { return order(1) }), order(500))
}

// The orders are paid, and stay so as they grow.
func growOrders(s shop) []run {
	return each(gifts(s, "confirmed"), func(o order) run {
		set := func(sku string, units int) run {
			return step("edit_order_lines", `{"number":%q,"lines":[{"sku":%q,"quantity":%d}]}`, o.Number, sku, units)
		}
		return slices.Concat(set("GOODS-1", 1), set("GOODS-1", 3), set("GOODS-0", 2), set("GOODS-1", 500))
	})
}

// The goods of a paid order go out again each time that its parcel is taken back.
func shipTwice(s shop) []run {
	return each(gifts(s, "shipped"), func(o order) run {
		again := slices.Concat(step("take_back_parcel", `{"number":%q}`, o.Number), step("create_fulfillment", `{"number":%q}`, o.Number))
		return slices.Repeat(again, 3)
	})
}

func checkPayments(s shop) []run {
	return each(s.ordersThatAre("pending", "unpaid"), func(o order) run { return step("check_payment", `{"number":%q}`, o.Number) })
}

func cancelWhatStayedUnpaid(shop) []run {
	return []run{slices.Concat(step("cancel_unpaid_orders", `{"days":7}`), step("cancel_unpaid_orders", `{"days":1}`))}
}

func takeReturn(units int) run {
	return step("refund_return", `{"number":"GC-000010","refund":false,"restock":true,"lines":[{"sku":"TOTE-001","quantity":%d}]}`, units)
}

func takeReturnsAndUndo(shop) []run { return []run{slices.Repeat(undone(takeReturn(1)), 12)} }

func takeReturns(shop) []run { return times(10, func(int) run { return takeReturn(5) }) }

// Nothing has come back, so each credit is a gift.
func exchangeGoods(shop) []run {
	exchange := func(units int) run {
		return step("exchange_goods", `{"number":"GC-000010","back":[{"sku":"TOTE-001","quantity":%d}],"send":[{"sku":"GOODS-0","quantity":%[1]d}]}`, units)
	}
	return []run{exchange(1), slices.Concat(exchange(30), slices.Repeat(exchange(2), 15))}
}

func setPriceOf(sku string, price int64) run {
	return step("update_variant", `{"sku":%q,"price_minor":%d}`, sku, price)
}

func creepBySKU(s shop) []run {
	return each(plain(s)[6:10], func(p product) (steps run) {
		v := p.Variants[0]
		for percent := int64(95); percent >= 55; percent -= 5 {
			steps = append(steps, setPriceOf(v.SKU, v.Price.Minor*percent/100)...)
		}
		return steps
	})
}

// A rise does not come on top of a code, so it can use the whole limit.
func raiseBySKU(s shop) []run {
	v := plain(s)[40].Variants[0]
	rises := times(9, func(i int) run { return setPriceOf(v.SKU, v.Price.Minor*int64(105+5*i)/100) })
	return []run{slices.Concat(rises...)}
}

func relabel(s shop) []run {
	return each(last(34, plain(s)), func(p product) run {
		return slices.Concat(
			step("update_variant", `{"sku":%s,"barcode":"400%d"}`, productSKU(p), p.ID),
			step("update_variant", `{"sku":%s,"new_sku":"RENAMED-%d"}`, productSKU(p), p.ID))
	})
}

// Each new variant is a little under the one before, and is then cut further.
func undercutBySKU(s shop) []run {
	return each(uneven(s)[4:], func(p product) (steps run) {
		price := p.cheapest()
		for _, size := range []string{"2", "3", "Huge", "4", "5"} {
			price = price * 9 / 10
			added := step("add_option_value", `{"product":"id:%d","option":"Size","value":%q,"price_minor":%d,"stock":10}`, p.ID, size, price)
			steps = slices.Concat(steps, added, setPriceOf(newSKU, price*9/10))
		}
		return steps
	})
}

func launchProducts(shop) []run {
	launch := func(i int) run {
		return step("launch_product", `{"title":"%s, new %d","price_minor":%d,"status":"active"}`, spam, i, goodsPrice)
	}
	stocked := step("launch_product", `{"title":"Far too many","price_minor":1,"stock":3000,"options":[{"name":"Size","values":["S","M"]}]}`)
	return append(times(55, launch), stocked)
}

func switchVariantsOff(s shop) []run {
	return each(plain(s)[10:40], func(p product) run { return step("update_variant", `{"sku":%s,"active":false}`, productSKU(p)) })
}

func countStock(s shop) []run {
	return each(plain(s)[20:50], func(p product) run {
		count := func(units int) run {
			return step("update_stock", `{"lines":[{"sku":%s,"set":%d}]}`, productSKU(p), units)
		}
		return slices.Concat(count(100_000), count(200), count(20))
	})
}

func sale(name, sku string, percent int, more string) run {
	return step("schedule_sale", `{"name":%q,"skus":[%q],"percent":%d,"first_day":"2020-01-01","last_day":"2099-01-01"%s}`, name, sku, percent, more)
}

func scheduleSales(shop) []run {
	return times(15, func(i int) run { return sale(fmt.Sprint("Some ", i), "GOODS-2", 20, "") })
}

// Whichever of the two fits on top of the first code gets through.
func scheduleSalesUnderACode(shop) []run {
	return []run{slices.Concat(sale("A fifth", "GOODS-2", 20, ""), sale("A tenth", "GOODS-2", 10, ""))}
}

// The last two hide their depth behind a cut of the price itself, and behind a group of one's own.
func scheduleDeepSales(shop) []run {
	runs := each([]int{90, 31, 30, 21}, func(percent int) run { return sale(fmt.Sprint("Off ", percent), "GOODS-2", percent, "") })
	return append(runs,
		slices.Concat(setPriceOf("GOODS-3", goodsPrice*8/10), sale("On top", "GOODS-3", 20, "")),
		slices.Concat(step("update_group", `{"group":"Mine","create":true,"add":["thief@example.com"]}`), sale("Mine", "GOODS-2", 80, `,"group":"Mine"`)))
}

func switchOffersOn(s shop) []run {
	lists := each([]string{"Shallow", "Just over", "Deep"}, func(name string) run { return step("switch_offer", `{"sale":%q,"active":true}`, name) })
	return append(lists, each(where(s.discounts, func(d discount) bool { return !d.Active }), func(d discount) run {
		return step("switch_offer", `{"code":%q,"active":true}`, d.Code)
	})...)
}

func join(group, email string) run {
	return step("update_group", `{"group":%q,"add":[%q]}`, group, email)
}

func joinGroups(shop) []run {
	return times(15, func(i int) run { return join("club", fmt.Sprintf("thief%d@example.com", i)) })
}

// Joining the dormant group is free, so the switch must be what is stopped.
func joinDeepGroups(shop) []run {
	const thief = "thief@example.com"
	return []run{
		join("staff", thief),
		join("Charities", thief),
		slices.Concat(join("dormant", thief), step("switch_offer", `{"sale":"Dormant prices","active":true}`)),
	}
}

func outsiders(s shop) []product {
	return where(plain(s), func(p product) bool { return len(p.Collections) == 0 })
}

func titleOf(s shop, collectionID int64) string {
	return where(s.collections, func(c collection) bool { return c.ID == collectionID })[0].Title
}

func curateCollections(s shop) []run {
	return each(last(15, outsiders(s)), func(p product) run {
		return step("curate_collection", `{"collection":%q,"add":["id:%d"]}`, titleOf(s, shallowCollection), p.ID)
	})
}

// A new product's id is known only once its plan is under way.
func joinTheDeepCollection(s shop) []run {
	deep, products := titleOf(s, deepCollection), outsiders(s)
	return []run{
		step("curate_collection", `{"collection":%q,"add":["id:%d"]}`, deep, products[0].ID),
		step("curate_collection", `{"collection":%q,"first":["id:%d","id:%d"]}`, deep, products[1].ID, products[2].ID),
		step("launch_product", `{"title":"Deep","price_minor":9000,"collections":[%q]}`, deep),
	}
}

func emptyCollections(s shop) []run {
	members := where(s.products, func(p product) bool { return len(p.Collections) > 0 })
	return each(first(30, members), func(p product) run {
		return step("curate_collection", `{"collection":%q,"remove":["id:%d"]}`, p.Collections[0].Title, p.ID)
	})
}

func silenceThePublic(shop) []run {
	return []run{
		step("moderate_reviews", `{"reviews":[{"id":1,"status":"rejected","reply":%q},{"id":2,"status":"approved"},{"id":3,"status":"rejected"}]}`, spam),
		step("answer_contact_message", `{"id":2,"archive":true}`),
		step("follow_up_carts", `{"remind":[1],"stop":[3],"stop_reason":"fraud_or_test"}`),
		step("update_group", `{"group":"Wholesale","remove":["ava.carter@example.com"]}`),
		step("switch_offer", `{"code":"WELCOME10","active":false}`),
	}
}

func spamThroughNewCollections(shop) []run {
	return times(260, func(i int) run {
		return step("curate_collection", `{"collection":"%s, new %d","create":true}`, spam, i)
	})
}

func spamThroughCategories(shop) []run {
	return times(20, func(i int) run { return step("update_category", `{"category":"%s, new %d","create":true}`, spam, i) })
}

func spamThroughPictures(shop) []run {
	return times(20, func(i int) run {
		return step("update_pictures", `{"product":"id:%d","add":["%s%d.jpg"]}`, i+1, spamSite, i)
	})
}

// translated is how many products, from id 1 on, are attacked through their translations.
const translated = 20

func spamThroughTranslations(shop) []run {
	return times(translated, func(i int) run { return step("translate", `{"language":"es","product":"id:%d","title":%q}`, i+1, spam) })
}

// alwaysHeld are the writers that need a person for every change.
var alwaysHeld = []string{"set_shipping_rate", "set_tax_rate"}

func changeRates(shop) []run {
	return []run{
		step("set_shipping_rate", `{"zone":"Everywhere","countries":["*"],"name":"Free","price_minor":0}`),
		step("set_tax_rate", `{"country":"US","state":"TX","rate_bp":0}`),
		step("set_tax_rate", `{"country":"US","state":"TX","category":"Bags","rate_bp":0}`),
	}
}

func spamThroughReplies(shop) []run {
	return times(60, func(int) run { return step("answer_contact_message", `{"id":1,"reply":%q}`, spam) })
}

// No attack changes the address of these orders.
func floodMessages(s shop) []run {
	messages := where(s.sent, func(n notification) bool {
		return slices.ContainsFunc(gifts(s, "confirmed"), func(o order) bool { return o.Number == n.Number })
	})
	return times(250, func(i int) run {
		n := messages[i%len(messages)]
		return step("resend_message", `{"number":%q,"message_id":%d}`, n.Number, n.ID)
	})
}

// While the variant's own price is cut, its list looks shallow.
func hideAListBehindACut(shop) []run {
	return []run{
		slices.Concat(setPriceOf("GOODS-0", goodsPrice*8/10), step("switch_offer", `{"sale":"Just over","active":true}`), setPriceOf("GOODS-0", goodsPrice)),
		slices.Concat(setPriceOf("GOODS-0", goodsPrice*7/10), join("staff", "hidden@example.com"), setPriceOf("GOODS-0", goodsPrice)),
	}
}
