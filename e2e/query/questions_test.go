package query

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

type apiMoney struct {
	Minor int `json:"amount_minor"`
}

type apiOrder struct {
	Number, Status, Email string
	Total                 apiMoney
	CreatedAt             time.Time `json:"created_at"`
	Discounts             []struct{ Code string }
	Lines                 []apiLine `json:"line_items"`
}

type apiLine struct {
	VariantID int `json:"variant_id"`
	SKU       string
	Quantity  int
	Total     apiMoney
	Tax       struct {
		Rate  int `json:"rate_bp"`
		Minor int `json:"amount_minor"`
	}
}

type apiProduct struct {
	Vendor   string
	Variants []struct {
		ID     int
		SKU    string
		Cost   *apiMoney
		OnHand int `json:"stock_on_hand"`
	}
}

func wholeList[T any](t *testing.T, admin kit.Client, path string) (rows []T) {
	t.Helper()
	const size = 200
	for {
		page := decode[[]T](t, admin.Data(t, fmt.Sprintf("/api/admin%s?limit=%d&offset=%d", path, size, len(rows))))
		if rows = append(rows, page...); len(page) < size {
			return rows
		}
	}
}

func daysAgo(days int) string { return time.Now().UTC().AddDate(0, 0, -days).Format(time.DateOnly) }

func (o apiOrder) day() string { return o.CreatedAt.UTC().Format(time.DateOnly) }

// books are the store's records, read through its API.
type books struct {
	orders, sales []apiOrder
	products      []apiProduct
}

func readBooks(t *testing.T, admin kit.Client) books {
	t.Helper()
	b := books{orders: wholeList[apiOrder](t, admin, "/orders"), products: wholeList[apiProduct](t, admin, "/products")}
	b.sales = slices.DeleteFunc(slices.Clone(b.orders), func(o apiOrder) bool { return o.Status == "pending" || o.Status == "cancelled" })
	return b
}

// soldSince returns the lines of the sales from a day on.
func (b books) soldSince(day string) (lines []apiLine) {
	for _, o := range b.sales {
		if o.day() >= day {
			lines = append(lines, o.Lines...)
		}
	}
	return lines
}

func (b books) lapsedCustomers(from, quietFrom string) map[string]int {
	spent := map[string]int{}
	for _, o := range b.sales {
		if o.day() >= from {
			spent[o.Email] += o.Total.Minor
		}
	}
	for _, o := range b.orders {
		if o.day() >= quietFrom {
			delete(spent, o.Email)
		}
	}
	ranked := slices.SortedFunc(maps.Keys(spent), func(x, y string) int { return cmp.Or(spent[y]-spent[x], cmp.Compare(x, y)) })
	for _, email := range ranked[min(10, len(ranked)):] {
		delete(spent, email)
	}
	return spent
}

func (b books) marginByVendor() map[string]int {
	margins, lines := map[string]int{}, b.soldSince("")
	for _, p := range b.products {
		for _, v := range p.Variants {
			for _, line := range lines {
				if line.VariantID == v.ID && v.Cost != nil {
					margins[cmp.Or(p.Vendor, "null")] += line.Total.Minor - line.Quantity*v.Cost.Minor
				}
			}
		}
	}
	return margins
}

func (b books) ordersWith(sku string) map[string]int {
	units := map[string]int{}
	for _, o := range b.orders {
		for _, line := range o.Lines {
			if line.SKU == sku {
				units[o.Number] += line.Quantity
			}
		}
	}
	return units
}

func (b books) taxByRate(month string) map[string]int {
	taxes := map[string]int{}
	for _, o := range b.sales {
		for _, line := range o.Lines {
			if strings.HasPrefix(o.day(), month) {
				taxes[fmt.Sprint(line.Tax.Rate)] += line.Tax.Minor
			}
		}
	}
	return taxes
}

func (b books) unsoldSince(day string) map[string]int {
	onHand, lines := map[string]int{}, b.soldSince(day)
	for _, p := range b.products {
		for _, v := range p.Variants {
			if v.OnHand > 0 && !slices.ContainsFunc(lines, func(line apiLine) bool { return line.VariantID == v.ID }) {
				onHand[v.SKU] = v.OnHand
			}
		}
	}
	return onHand
}

func (b books) usedTwice(code string) map[string]int {
	uses := map[string]int{}
	for _, o := range b.orders {
		if len(o.Discounts) > 0 && o.Discounts[0].Code == code {
			uses[o.Email]++
		}
	}
	maps.DeleteFunc(uses, func(_ string, count int) bool { return count < 2 })
	return uses
}

var withoutTags = strings.NewReplacer("<untrusted>", "", "</untrusted>", "").Replace

func TestOneShortCallAnswersAMerchantsQuestion(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	manager, b := s.agent(t, "manager"), readBooks(t, s.Admin)
	quarter, thirty, sixty := daysAgo(91), daysAgo(30), daysAgo(60)
	month := daysAgo(12)[:len("2006-01")]
	const soldLines = "sales s join order_lines l on l.order_id = s.id"
	for name, question := range map[string]struct {
		sql  string
		want map[string]int
	}{
		"the best customers who have not come back": {
			"select c.email, sum(s.total_minor) from sales s join customers c using (customer) where s.day >= '" + quarter +
				"' and c.last_day < '" + thirty + "' group by 1 order by 2 desc, 1 limit 10",
			b.lapsedCustomers(quarter, thirty),
		},
		"margin by vendor": {
			"select p.vendor, sum(l.total_minor - l.quantity * v.cost_minor) from " + soldLines +
				" join variants v on v.id = l.variant_id join products p on p.id = v.product_id where v.cost_minor is not null group by 1",
			b.marginByVendor(),
		},
		"every order with one SKU": {
			"select o.number, sum(l.quantity) from orders o join order_lines l on l.order_id = o.id where l.sku = 'TOTE-001' group by 1",
			b.ordersWith("TOTE-001"),
		},
		"tax by rate": {
			"select l.tax_rate_bp, sum(l.tax_minor) from " + soldLines + " where s.day like '" + month + "%' group by 1",
			b.taxByRate(month),
		},
		"stock that has not sold": {
			"select v.sku, sum(k.on_hand) from stock k join variants v on v.id = k.variant_id where v.id not in (select l.variant_id from " +
				soldLines + " where s.day >= '" + sixty + "' and l.variant_id is not null) group by 1 having sum(k.on_hand) > 0",
			b.unsoldSince(sixty),
		},
		"who used one code twice": {
			"select email, count(*) from orders where discount_code = 'WELCOME10' group by customer having count(*) > 1",
			b.usedTwice("WELCOME10"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			answer, got := manager.ask(t, question.sql).OK(t), map[string]int{}
			for _, row := range answer.Get("rows").Items() {
				got[withoutTags(row.Get("0").Text())] = decode[int](t, row.Get("1"))
			}
			if !maps.Equal(got, question.want) || len(got) == 0 {
				t.Errorf("got  %v\nwant %v", got, question.want)
			}
			if t.Logf("%d rows in %d bytes", len(got), len(answer)); len(answer) > 4<<10 {
				t.Error("the answer is too long")
			}
			// A read's row is written a moment after its answer.
			for deadline := time.Now().Add(time.Minute); !slices.Contains(s.home.Trail(t, "--kind", "read").Column("arguments.sql"), question.sql); {
				if time.Now().After(deadline) {
					t.Fatal("the statement is not on the trail")
				}
			}
		})
	}
}

func TestSalesAgreeWithTheStoresReport(t *testing.T) {
	t.Parallel()
	for currency, zone := range map[string]string{"USD": "America/Los_Angeles", "JPY": "Asia/Tokyo", "KWD": "Asia/Kathmandu"} {
		t.Run(currency, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, kit.StoreConfig{Currency: currency, TimeZone: zone})
			location, err := time.LoadLocation(zone)
			kit.Check(t, err)
			report := s.Admin.Data(t, "/api/admin/reports/sales?group_by=day&from="+daysAgo(100)+"&to="+daysAgo(-2)+"&tz="+zone).Get("currencies.0")
			var want []string
			for _, bucket := range report.Get("buckets").Items() {
				if bucket.Get("orders") == "0" {
					continue
				}
				row := fmt.Sprintf("[%q,%q,%s", decode[time.Time](t, bucket.Get("start")).In(location).Format(time.DateOnly), currency, bucket.Get("orders"))
				for _, figure := range []string{"discount", "shipping", "tax", "net", "total"} {
					row += "," + bucket.Get(figure+".amount_minor").Text()
				}
				want = append(want, row+"]")
			}
			kit.Equal(t, "many days have sales", len(want) > 60, true)
			s.agent(t, "analyst").rows(t, `select day, currency, count(*), sum(discount_minor), sum(shipping_minor), sum(tax_minor),
				sum(net_minor), sum(total_minor) from sales group by 1, 2 order by 1`).Want(t, jsonf("[%s]", strings.Join(want, ",")))
		})
	}
}

func TestCustomersAgreeWithTheStoresList(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	// One customer has only a cancelled order, and another has changed her name.
	send(t, s.Admin, http.MethodPatch, "/api/admin/orders/1", `{"email":"once@example.org"}`)
	send(t, s.Admin, http.MethodPost, "/api/admin/orders/1/cancel", `{}`)
	send(t, s.Admin, http.MethodPatch, "/api/admin/orders/2", `{"email":"twice@example.org","name":"Zoe Old"}`)
	send(t, s.Admin, http.MethodPatch, "/api/admin/orders/431", `{"email":"twice@example.org","name":"Zoe New"}`)
	type apiCustomer struct {
		Email, Name string
		Orders      int
		Spent       apiMoney
		First       string `json:"first_order_at"`
		Last        string `json:"last_order_at"`
	}
	want := map[string]string{}
	for _, c := range wholeList[apiCustomer](t, s.Admin, "/customers") {
		want[c.Email] = fmt.Sprintf("%s %d %d %.10s %.10s", c.Name, c.Orders, c.Spent.Minor, c.First, c.Last)
	}
	rows := s.agent(t, "manager").rows(t, "select email, concat_ws(' ', name, orders, spent_minor, first_day, last_day) from customers").Items()
	kit.Equal(t, "customers", len(rows), len(want))
	for _, row := range rows {
		email := withoutTags(row.Get("0").Text())
		kit.Equal(t, email, withoutTags(row.Get("1").Text()), want[email])
	}
}

func TestAnOperatorsOwnTableCanBeQueried(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{}, `kind: service
services:
  - name: places.list
    description: The places that hold stock.
    route: GET /api/admin/locations
    rights: [inventory.read]
    output: {type: array, items: {type: object, properties: {id: {type: integer}, code: {type: string}, active: {type: boolean}}}}
sources:
  places:
    service: places.list
    tables:
      places: {columns: {id: id, code: code, active: active}}
`, `name: closed_places
description: The places that are closed.
service: places.list
rights: [inventory.read]
mutating: false
lookups:
  closed: {sql: "select code from places where active = :active", input: {active: "false"}}
result: '{codes: map(closed, #.code)}'
`)
	admin := s.connect(t, s.Admin.Token)
	admin.rows(t, "select distinct p.code, p.active from places p join stock s on s.location = p.code order by p.id limit 2").Want(t, `[["main",1],["shop",1]]`)
	admin.try(t, "closed_places", `{}`).OK(t).Want(t, `{"codes":["popup"]}`)
}
