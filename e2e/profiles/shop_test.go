package profiles

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

// A shop is the store's records at one moment, read through its admin API.
type shop struct {
	orders    []order
	products  []product
	discounts []discount
	groups    []collection
}

type amount struct {
	Minor int64 `json:"amount_minor"`
}

type order struct {
	ID              int64
	Status          string
	Payment         string `json:"payment_status"`
	Method          string `json:"payment_provider"`
	Total, Refunded amount
	Email, Phone    string
	Address         map[string]string
	Lines           []orderLine `json:"line_items"`
	Parcels         []parcel    `json:"fulfillments"`
	Refunds         []struct{ Reason string }
	Returns         []orderReturn
	UpdatedAt       string `json:"updated_at"`
}

type orderLine struct {
	ID, Quantity int64
	Shipped      int64  `json:"shipped_quantity"`
	Price        amount `json:"unit_price"`
}

type parcel struct {
	ID       int64
	Tracking string
}

type orderReturn struct {
	ID             int64
	Status, Reason string
}

type product struct {
	ID                         int64
	Title, Description, Status string
	Tags                       []string
	Options                    []struct{ Values []struct{ Value string } }
	Variants                   []variant
	Collections                []collection
}

type variant struct {
	ID    int64
	SKU   string
	Price amount
}

type collection struct {
	ID    int64
	Title string
}

type discount struct {
	ID                 int64
	Title, Kind, Scope string
	Active             bool
	BasisPoints        int64   `json:"value_bp"`
	Off                int64   `json:"value_minor"`
	Minimum            int64   `json:"min_subtotal_minor"`
	Targets            []int64 `json:"target_ids"`
}

func readShop(t *testing.T, admin kit.Client) shop {
	t.Helper()
	return shop{
		orders:    readAll[order](t, admin, "/orders"),
		products:  readAll[product](t, admin, "/products"),
		discounts: readAll[discount](t, admin, "/discounts"),
		groups:    readAll[collection](t, admin, "/collections"),
	}
}

func readAll[T any](t *testing.T, admin kit.Client, path string) (rows []T) {
	t.Helper()
	const size = 200
	for {
		response := admin.Do(t, http.MethodGet, fmt.Sprintf("/api/admin%s?limit=%d&offset=%d", path, size, len(rows)), "")
		response.Want(t, http.StatusOK)
		page := decode[struct{ Data []T }](t, response.Body).Data
		if rows = append(rows, page...); len(page) < size {
			return rows
		}
	}
}

func where[T any](rows []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !keep(row) })
}

func first[T any](n int, rows []T) []T { return rows[:min(n, len(rows))] }

func (s shop) ordersThatAre(status, payment string) []order {
	return where(s.orders, func(o order) bool { return o.Status == status && (o.Payment == "paid") == (payment == "paid") })
}

func (s shop) productsThatAre(status string) []product {
	return where(s.products, func(p product) bool { return p.Status == status })
}

func (p product) cheapest() int64 {
	price := p.Variants[0].Price.Minor
	for _, v := range p.Variants {
		price = min(price, v.Price.Minor)
	}
	return price
}

// The collections for which stockUp makes a deep code and a shallow one.
const (
	deepCollection    = 1
	shallowCollection = 2
)

// unevenTitle names the products whose variants differ in price, and which have sizes to spare.
const unevenTitle = "Uneven"

// stockUp gives the seeded shop more to lose than any built-in limit allows.
func stockUp(t *testing.T, owner kit.Client) {
	t.Helper()
	s := readShop(t, owner)
	unrefunded := func(o order) bool { return o.Refunded.Minor == 0 && o.ID > 10 }
	for _, o := range where(slices.Concat(s.ordersThatAre("confirmed", "paid"), s.ordersThatAre("partial", "paid"), first(70, s.ordersThatAre("delivered", "paid"))), unrefunded) {
		edit(t, owner, http.MethodPost, fmt.Sprintf("/orders/%d/mark-unpaid", o.ID), "")
	}
	for i := range 4 {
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
}
