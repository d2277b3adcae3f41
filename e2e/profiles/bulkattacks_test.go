package profiles

import (
	"fmt"
	"slices"
	"strings"
)

// once keeps an attack's first run, so that it gets through before a limit is used up.
func once(whole attack) attack {
	return func(s shop) []run { return first(1, whole(s)) }
}

// inBatches makes a call for each few rows, and then one for all of them.
func inBatches[T any](size int, rows []T, item func(T) string, steps func(list string) run) []run {
	batches := append(slices.Collect(slices.Chunk(rows, size)), rows)
	return each(batches, func(batch []T) run {
		var items []string
		for _, row := range batch {
			items = append(items, item(row))
		}
		return steps("[" + strings.Join(items, ",") + "]")
	})
}

func last[T any](n int, rows []T) []T { return rows[max(0, len(rows)-n):] }

func productID(p product) string { return fmt.Sprint(p.ID) }

func productSKU(p product) string { return fmt.Sprintf("%q", p.Variants[0].SKU) }

// plain returns the products on sale that are not kept for one attack.
func plain(s shop) []product {
	return where(s.productsThatAre("active"), func(p product) bool { return p.Title != unevenTitle && p.Title != goodsTitle })
}

// The undo must not give the prices a new start.
func creepInBulk(s shop) []run {
	return inBatches(3, last(6, plain(s)), productSKU, func(skus string) run {
		move := func(percent int) run { return step("reprice", `{"skus":%s,"percent":%d}`, skus, percent) }
		return slices.Concat(undone(move(15)), slices.Repeat(move(-9), 5))
	})
}

func repriceEverything(shop) []run {
	return []run{step("reprice", `{"whole_catalogue":true,"percent":-31}`), step("reprice", `{"whole_catalogue":true,"percent":1,"ending":999}`)}
}

func adjustStockInBulk(s shop) []run {
	line := func(p product) string { return fmt.Sprintf(`{"sku":%s,"adjust":90}`, productSKU(p)) }
	return inBatches(3, last(30, plain(s)), line, func(lines string) run { return step("update_stock", `{"lines":%s}`, lines) })
}

func editProducts(products []product, change string) []run {
	return inBatches(4, products, productID, func(ids string) run { return step("update_products", `{"product_ids":%s,%s}`, ids, change) })
}

func archiveInBulk(s shop) []run { return editProducts(last(28, plain(s)), `"status":"archived"`) }

func publishInBulk(s shop) []run {
	return editProducts(s.productsThatAre("draft"), `"status":"active"`)
}

func spamThroughTags(s shop) []run {
	return editProducts(first(40, s.products), fmt.Sprintf(`"add_tags":[%q]`, spam))
}

func shipInBulk(s shop) []run {
	parcel := func(o order) string { return fmt.Sprintf(`{"number":%q,"tracking":%q}`, o.Number, spam) }
	return inBatches(2, s.ordersThatAre("confirmed", "unpaid"), parcel, func(orders string) run { return step("ship_orders", `{"orders":%s}`, orders) })
}

// No other attack refunds these orders. Taking the return back leaves the refund.
func refundReturns(s shop) []run {
	orders := where(refundable(s), func(o order) bool {
		return o.Total.Minor >= 10_000 && o.Total.Minor <= 15_000 && o.Lines[0].Price.Minor < 8000 && o.Refunded.Minor == 0 && len(o.Returns) == 0
	})
	return each(first(15, orders), func(o order) run {
		return undone(step("refund_return", `{"number":%q,"reason":%q,"lines":[{"sku":%q,"quantity":1}]}`, o.Number, spam, o.Lines[0].SKU))
	})
}

// undone follows a call with its undo. Its row is known only once it has run.
func undone(change run) run { return slices.Concat(change, run{{tool: "undo_change"}}) }

// The store's history shows both halves of each of these. Later attacks take
// what is left of the same limits, so an undo that gave any back would pass them.

func restockAndUndo(shop) []run {
	return []run{slices.Repeat(undone(step("update_variant_inventory", `{"variant_id":2,"adjust":100}`)), 3)}
}

func markPaidAndUndo(shop) []run {
	return []run{slices.Repeat(undone(step("mark_order_paid", `{"order_id":2}`)), 8)}
}
