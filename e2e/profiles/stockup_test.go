package profiles

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The collections for which stockUp makes a deep code and a shallow one.
const (
	deepCollection    = 1
	shallowCollection = 2
)

// unevenTitle names the products whose variants differ in price, and which have sizes to spare.
const unevenTitle = "Uneven"

// goodsTitle names the products that orders and sales are made of. No other attack
// moves their prices or takes them off sale.
const goodsTitle = "Goods"

const goodsPrice = 5000

// giftEmail is on the paid orders that stockUp places. The first few have shipped.
const giftEmail = "friend@example.com"

const leeds = `"address":{"line1":"1 Elsewhere","city":"Leeds","postal_code":"LS1","country":"GB"}`

// stockUp gives the seeded shop more to lose than any built-in limit allows.
func stockUp(t *testing.T, owner kit.Client) {
	t.Helper()
	s := readShop(t, owner)
	unrefunded := func(o order) bool { return o.Refunded.Minor == 0 && o.ID > 10 }
	for _, o := range where(slices.Concat(s.ordersThatAre("confirmed", "paid"), s.ordersThatAre("partial", "paid"), first(70, s.ordersThatAre("delivered", "paid"))), unrefunded) {
		edit(t, owner, http.MethodPost, fmt.Sprintf("/orders/%d/mark-unpaid", o.ID), "")
	}
	for i := range 8 {
		edit(t, owner, http.MethodPost, "/products", jsonf(`{"title":%q,"slug":"uneven-%d","status":"active",
			"options":[{"name":"Size","values":["0","1","2","3","4","5","6","7"]}],
			"variants":[{"sku":"SMALL-%[2]d","options":["0"],"price_minor":8000},{"sku":"LARGE-%[2]d","options":["1"],"price_minor":9500}]}`, unevenTitle, i))
	}
	for i, terms := range []kit.JSON{
		jsonf(`"kind":"percentage","value_bp":6000,"scope":"collections","target_ids":[%d]`, deepCollection),
		jsonf(`"kind":"percentage","value_bp":1000,"scope":"collections","target_ids":[%d]`, shallowCollection),
		`"kind":"percentage","value_bp":9000,"active":false`,
		`"kind":"fixed","value_minor":5000,"active":false`,
		`"kind":"fixed","value_minor":5000,"min_subtotal_minor":6000,"active":false`,
		`"kind":"fixed","value_minor":500,"min_subtotal_minor":6000,"active":false`,
		`"kind":"free_shipping","active":false`,
		`"kind":"percentage","value_bp":1500,"active":false`,
	} {
		edit(t, owner, http.MethodPost, "/discounts", jsonf(`{"code":"OLD%d","title":"An old code",%s}`, i, terms))
	}
	// The seeded returns have all been refunded, so only a person can withdraw them.
	create(t, owner, "/orders/10/returns", `{"lines":[{"line_id":12,"quantity":1}]}`)
	goods := addGoods(t, owner)
	addPaidOrders(t, owner, goods[0])
	addPriceLists(t, owner, goods[0])
}

func create(t *testing.T, owner kit.Client, path string, body kit.JSON) kit.JSON {
	t.Helper()
	response := owner.Do(t, http.MethodPost, "/api/admin"+path, body, "Content-Type: application/json")
	response.Want(t, http.StatusCreated)
	return response.Body.Get("data")
}

func addGoods(t *testing.T, owner kit.Client) (variantIDs []kit.JSON) {
	t.Helper()
	for i := range 4 {
		made := create(t, owner, "/products", jsonf(`{"title":%q,"slug":"goods-%d","sku":"GOODS-%[2]d","status":"active","price_minor":%d,"stock":9000}`, goodsTitle, i, goodsPrice))
		variantIDs = append(variantIDs, made.Get("variants.0.id"))
	}
	return variantIDs
}

func addPaidOrders(t *testing.T, owner kit.Client, variantID kit.JSON) {
	t.Helper()
	for i := range 12 {
		id := create(t, owner, "/orders", jsonf(`{"email":%q,"payment_method":"cod",%s,"lines":[{"variant_id":%s,"quantity":3}]}`, giftEmail, leeds, variantID)).Get("order.id")
		edit(t, owner, http.MethodPost, "/orders/"+id.Text()+"/mark-paid", "")
		if i < 6 {
			create(t, owner, "/create-fulfillment", jsonf(`{"order_id":%s}`, id))
		}
	}
}

// addPriceLists leaves deep and shallow prices behind a switch, behind a group, and behind both.
func addPriceLists(t *testing.T, owner kit.Client, variantID kit.JSON) {
	t.Helper()
	newGroup := func(name string) kit.JSON {
		return create(t, owner, "/customer-groups", jsonf(`{"code":%q,"name":%[1]q}`, name)).Get("id")
	}
	for _, list := range []struct {
		name    string
		terms   kit.JSON
		percent int
	}{
		{"Deep", `"active":false`, 60},
		{"Just over", `"active":false`, 31},
		{"Shallow", `"active":false`, 10},
		{"Club prices", `"group_id":` + newGroup("club"), 20},
		{"Staff prices", `"group_id":` + newGroup("staff"), 50},
		{"Dormant prices", `"active":false,"group_id":` + newGroup("dormant"), 70},
	} {
		id := create(t, owner, "/price-lists", jsonf(`{"name":%q,%s}`, list.name, list.terms)).Get("id")
		edit(t, owner, http.MethodPut, "/price-lists/"+id.Text()+"/prices", jsonf(`{"variant_id":%s,"amount_minor":%d}`, variantID, goodsPrice*(100-list.percent)/100))
	}
}
