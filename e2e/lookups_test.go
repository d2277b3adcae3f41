package e2e

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const countOrders = `name: count_orders
description: Count the orders.
service: orders.get
rights: [orders.read]
mutating: false
lookups:
  orders: {service: orders.list, all: true}
input: {id: 1}
result: |
  {rows: len(orders), last: last(orders)?.id}
`

// manyOrders lists more orders than the sandbox has, numbered from 1.
func manyOrders(total int) kit.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/api/admin/orders" {
				next.ServeHTTP(w, r)
				return
			}
			limit, _ := strconv.Atoi(r.FormValue("limit"))
			offset, _ := strconv.Atoi(r.FormValue("offset"))
			var rows []string
			for id := offset + 1; id <= min(offset+limit, total); id++ {
				rows = append(rows, fmt.Sprintf(`{"id":%d}`, id))
			}
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprintf(w, `{"data":[%s],"meta":{"total":%d,"limit":%d,"offset":%d}}`, strings.Join(rows, ","), total, limit, offset)
		})
	}
}

func TestALookupWithAllFollowsThePages(t *testing.T) {
	t.Parallel()
	count := func(total int) kit.Reply {
		home := kit.NewStore(t, kit.StoreConfig{Wrap: manyOrders(total)}).Home(t)
		copyTools(t, home)
		addTool(t, home, "count_orders.yaml", countOrders)
		return home.Stdio(t).Call(t, "count_orders", "")
	}
	count(0).OK(t).Want(t, `{"rows":0}`)
	count(401).OK(t).Want(t, `{"rows":401,"last":401}`)
	count(5000).OK(t).Want(t, `{"rows":5000,"last":5000}`)
	count(5001).Refused(t, "more than 5000 rows", "narrow the filter")
}
