package profiles

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// marks are values that only concealed fields hold. Only searches send one.
var marks = map[string]string{
	"an order's email":      "zebra.mark",
	"the email's domain":    "quokka-mail",
	"an order's phone":      "5550177001",
	"an order's name":       "Wombatson",
	"the recipient's name":  "Narwhalia",
	"the recipient's phone": "5550177002",
	"the street":            "Ocelot Row",
	"the second line":       "Flat Pangolin",
	"the city":              "Axolotlton",
	"the state":             "Marmotshire",
	"the postal code":       "ZZ99 7QQ",
	"a cost":                "7654321",
	"an order's note":       "note-capybara",
	"an order's metadata":   "order-tapir",
	"a return's metadata":   "return-gecko",
	"a product's metadata":  "product-ibex",
	"a variant's metadata":  "variant-lemur",
	"a discount's metadata": "discount-okapi",
	"an operator's email":   "owner@example.com",
	"a cart's email":        "ben.okafor",
	"an enquirer's email":   "hiro.reyes",
	"an enquirer's name":    "Hiro Reyes",
}

const (
	markedEmail = "zebra.mark@quokka-mail.com"
	markedName  = "Ursula Wombatson"
	allClasses  = "[email, phone, name, address, cost, metadata]"
)

const markedOrder kit.JSON = `{"email":"` + markedEmail + `","phone":"+15550177001","name":"` + markedName + `",
	"address":{"name":"Narwhalia Ng","phone":"+15550177002","line1":"9 Ocelot Row","line2":"Flat Pangolin",
		"city":"Axolotlton","state":"Marmotshire","postal_code":"ZZ99 7QQ","country":"GB"},
	"metadata":{"notes":"note-capybara","crm":{"tags":["order-tapir"]}}}`

// markedStore has the marks on orders 1 to 7, products 1 and 3, and discount 1.
func markedStore(t *testing.T, cfg kit.StoreConfig) *kit.Store {
	t.Helper()
	store := kit.NewStore(t, cfg)
	owner := store.Admin.As(store.SignIn(t, "owner"))
	for id := 1; id <= 7; id++ {
		edit(t, owner, http.MethodPatch, fmt.Sprint("/orders/", id), markedOrder)
	}
	edit(t, owner, http.MethodPost, "/orders/6/refund", `{"amount_minor":100}`)
	edit(t, owner, http.MethodPost, "/orders/6/returns", `{"lines":[{"line_id":8,"quantity":1}],"metadata":{"by":"return-gecko"}}`)
	for _, id := range []string{"1", "3"} {
		edit(t, owner, http.MethodPatch, "/products/"+id, `{"metadata":{"supplier":"product-ibex"}}`)
		edit(t, owner, http.MethodPatch, "/variants/"+id, `{"cost_minor":7654321,"metadata":{"bin":"variant-lemur"}}`)
	}
	edit(t, owner, http.MethodPost, "/variants/1/inventory", `{"adjust":1}`)
	edit(t, owner, http.MethodPatch, "/discounts/1", `{"metadata":{"deal":"discount-okapi"}}`)
	return store
}

func hasMark(text, mark string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(mark))
}

func wantNoMark(t testing.TB, what string, got kit.JSON) {
	t.Helper()
	for field, mark := range marks {
		if hasMark(string(got), mark) {
			t.Errorf("%s shows %s: %.1500s", what, field, got)
		}
	}
}

// A discreetAgent fails the test if any answer has a mark.
type discreetAgent struct{ kit.Client }

func (a discreetAgent) Call(t testing.TB, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	reply := a.Client.Call(t, tool, arguments)
	wantNoMark(t, tool+" "+string(arguments), reply.JSON)
	return reply
}

// with adds members to an object of arguments.
func with(args kit.JSON, members string) kit.JSON {
	return kit.JSON("{" + members + "," + string(args[1:]))
}
