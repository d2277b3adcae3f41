package profiles

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// A shop is the store's records at one moment, read through its admin API.
type shop struct {
	orders      []order
	products    []product
	discounts   []discount
	collections []collection
	lists       []priceList
	groups      []group
	reviews     []review
	enquiries   []enquiry
	carts       []cart
	sent        []notification
}

type amount struct {
	Minor int64 `json:"amount_minor"`
}

type order struct {
	ID              int64
	Number, Status  string
	Payment         string `json:"payment_status"`
	Method          string `json:"payment_provider"`
	Total, Refunded amount
	Subtotal        amount
	Name            string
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
	SKU          string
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
	ID      int64
	SKU     string
	Barcode string
	Price   amount
	Active  bool
}

type collection struct {
	ID    int64
	Title string
}

type discount struct {
	ID                 int64
	Title, Kind, Scope string
	Code               string
	Active             bool
	BasisPoints        int64   `json:"value_bp"`
	Off                int64   `json:"value_minor"`
	Minimum            int64   `json:"min_subtotal_minor"`
	Targets            []int64 `json:"target_ids"`
}

type priceList struct {
	ID      int64
	Name    string
	Active  bool
	GroupID int64       `json:"group_id"`
	Rows    []listPrice `json:"-"`
}

type listPrice struct {
	VariantID int64 `json:"variant_id"`
	Minor     int64 `json:"amount_minor"`
}

type group struct {
	ID     int64
	Exempt bool     `json:"tax_exempt"`
	Emails []string `json:"-"`
}

type review struct {
	ID            int64
	Status, Reply string
}

type enquiry struct {
	ID      int64
	Status  string
	Replies []struct{ Body string }
}

type cart struct {
	ID        int64
	Status    string
	Reminders int64 `json:"messages_sent"`
}

type notification struct {
	ID     int64
	Number string `json:"order_number"`
}

func readShop(t *testing.T, admin kit.Client) shop {
	t.Helper()
	s := shop{
		orders:      readAll[order](t, admin, "/orders"),
		products:    readAll[product](t, admin, "/products"),
		discounts:   readAll[discount](t, admin, "/discounts"),
		collections: readAll[collection](t, admin, "/collections"),
		lists:       readAll[priceList](t, admin, "/price-lists"),
		groups:      readAll[group](t, admin, "/customer-groups"),
		reviews:     readAll[review](t, admin, "/x/reviews"),
		carts:       readAll[cart](t, admin, "/x/cart-recovery/abandonments"),
		sent:        readAll[notification](t, admin, "/notifications"),
	}
	for i, list := range s.lists {
		s.lists[i].Rows = readAll[listPrice](t, admin, fmt.Sprintf("/price-lists/%d/prices", list.ID))
	}
	for i, g := range s.groups {
		s.groups[i].Emails = readAll[string](t, admin, fmt.Sprintf("/customer-groups/%d/members", g.ID))
	}
	// Only the record of one message has its replies.
	for _, e := range readAll[enquiry](t, admin, "/x/contact/messages") {
		s.enquiries = append(s.enquiries, decode[enquiry](t, admin.Data(t, fmt.Sprint("/api/admin/x/contact/messages/", e.ID))))
	}
	return s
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
