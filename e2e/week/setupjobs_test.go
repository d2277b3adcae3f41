package week

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const firstRate = `{"zone":"UK","countries":["GB"],"name":"Post","price_minor":900}`

func (s shop) read(t *testing.T, path string) kit.JSON {
	t.Helper()
	return s.Admin.Data(t, "/api/admin"+path)
}

func undoLast(t *testing.T, server *kit.Server, tool string) kit.Reply {
	t.Helper()
	var row kit.JSON
	for _, r := range server.Trail(t, "tool="+tool).Items() {
		if row == "" && r.Get("parent_id") == "" {
			row = r.Get("id")
		}
	}
	return server.Call(t, "undo_change", jsonf(`{"row":%s}`, row))
}

func TestCatalogueJobsAndTheirUndo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		tool                        string
		arguments                   kit.JSON
		path, changed, afterTheUndo string
	}{
		{"update_product", `{"product":"TOTE-001","seo_title":"Totes","category":"Home"}`,
			"/products/1", `{"seo_title":"Totes","category":{"id":4}}`, `{"seo_title":"","category":{"id":1}}`},
		{"update_pictures", `{"product":"TOTE-001","first":"https://example.com/new.jpg"}`,
			"/products/1/media", `[{"url":"https://example.com/new.jpg"},{"id":1}]`, `[{"id":1}]`},
		{"update_category", `{"category":"Bags","parent":"Apparel","rename_to":"Totes"}`,
			"/products/1", `{"category":{"full_name":"Apparel / Totes"}}`, `{"category":{"full_name":"Bags"}}`},
		{"translate", `{"product":"TOTE-001","language":"es","title":"Bolsa"}`,
			"/x/translations/product/1", `[{"language":"es","fields":{"title":"Bolsa"}}]`, `[]`},
		{"update_stock", `{"from_location":"id:1","location":"Downtown shop","lines":[{"sku":"TOTE-001","adjust":7}]}`,
			"/variants/1/movements?kind=transfer_in", `[{"location_id":2,"on_hand_delta":7}]`, `[{"location_id":1,"on_hand_delta":7},{"location_id":2}]`},
	} {
		t.Run(c.tool, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, kit.StoreConfig{})
			server := s.home.Serve(t)
			for _, profile := range []string{"manager", "merchandiser"} {
				kit.Contains(t, strings.Join(kit.Tools(t, server.As(s.key(t, profile))).Column("name"), " "), c.tool)
			}
			agent := s.home.Serve(t, "--profile", "merchandiser")
			agent.Call(t, c.tool, c.arguments).OK(t)
			s.read(t, c.path).Want(t, kit.JSON(c.changed))
			undoLast(t, agent, c.tool).OK(t)
			s.read(t, c.path).Want(t, kit.JSON(c.afterTheUndo))
		})
	}
}

func TestShippingAndTaxNeedAPerson(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	s.write(t, http.MethodPost, "/tax-rates", `{"name":"Clothes","rate_bp":0,"category_id":3}`)
	writes := s.Writes()
	server := s.home.Serve(t, "--toolsets", "all")
	for _, agent := range []kit.Client{server.Client, server.As(s.key(t, "manager"))} {
		agent.Call(t, "set_shipping_rate", firstRate).Refused(t, "held for approval", "flat shipping ends")
		agent.Call(t, "set_tax_rate", `{"country":"US","state":"TX","rate_bp":700}`).Refused(t, "held for approval")
		agent.Call(t, "update_category", `{"category":"Bags","parent":"Apparel"}`).Refused(t, "held for approval", "tax")
		agent.Call(t, "update_product", `{"product_id":1,"category_id":3}`).Refused(t, "held for approval", "tax")
	}
	kit.Equal(t, "writes", s.Writes(), writes)
}

func TestAnApprovedFirstRateSaysThatFlatShippingHasEnded(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t)
	agent := server.As(s.key(t, "manager"))
	owner := server.As(s.SignIn(t, "owner"))
	approved := func(arguments kit.JSON, warning string) string {
		reply := agent.Call(t, "set_shipping_rate", arguments)
		reply.Refused(t, "held for approval", warning)
		owner.Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+held.FindStringSubmatch(kit.TextOf(reply))[1]+"/approve", `{}`, asJSON).Want(t, http.StatusOK)
		return kit.TextOf(agent.Call(t, "set_shipping_rate", arguments))
	}
	// A rate in a new zone is judged once the zone exists, so it has an approval of its own.
	kit.Contains(t, approved(firstRate, "flat shipping ends"), "a later step needs a person")
	kit.Contains(t, approved(firstRate, "flat shipping ends"), "flat shipping ends", "$9.00")
	lacks(t, approved(`{"zone":"UK","name":"Fast","price_minor":1500}`, "pay for delivery"), "flat shipping")
	s.read(t, "/shipping/zones").Want(t, `[{"zone":{"countries":["GB"]},"rates":[{"price":{"amount_minor":900}},{"name":"Fast"}]}]`)
}

func TestRatesAreChangedInPartAndUndone(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t, "--toolsets", "all", "--profile", "unrestricted")
	undo := func(tool string) { undoLast(t, server, tool).OK(t).Want(t, `{"complete":true}`) }

	server.Call(t, "set_shipping_rate", firstRate).OK(t)
	undo("set_shipping_rate")
	s.read(t, "/shipping/zones").Want(t, `[{"zone":{"active":false,"countries":["GB"]},"rates":null}]`)

	const terms = `"name":"Heavy","handling_fee_minor":50,"basis":"weight","max_weight_grams":9000,"min_days":2,"group_id":1,"active":false`
	s.write(t, http.MethodPost, "/shipping/rates", `{"zone_id":1,"price_minor":700,`+terms+`}`)
	server.Call(t, "set_shipping_rate", `{"zone":"UK","name":"Heavy","price_minor":800}`).OK(t)
	s.read(t, "/shipping/zones").Want(t, `[{"rates":[{"price":{"amount_minor":800},`+terms+`}]}]`)
	undo("set_shipping_rate")
	s.read(t, "/shipping/zones").Want(t, `[{"rates":[{"price":{"amount_minor":700},`+terms+`}]}]`)

	old := row(t, s.read(t, "/tax-rates"), "state", "TX").Get("rate_bp")
	server.Call(t, "set_tax_rate", `{"country":"US","state":"TX","rate_bp":700}`).OK(t)
	row(t, s.read(t, "/tax-rates"), "state", "TX").Want(t, `{"rate_bp":700}`)
	undo("set_tax_rate")
	row(t, s.read(t, "/tax-rates"), "state", "TX").Want(t, jsonf(`{"rate_bp":%s}`, old))

	server.Call(t, "set_tax_rate", `{"country":"GB","name":"VAT","rate_bp":2000}`).OK(t)
	undo("set_tax_rate")
	row(t, s.read(t, "/tax-rates"), "country", "GB").Want(t, `{"rate_bp":2000,"active":false}`)
}

func TestALostReplyToASetUpJobSettlesItself(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{Wrap: kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		store.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	})})
	server := s.home.Serve(t, "--toolsets", "all", "--profile", "unrestricted")
	for _, c := range []struct {
		tool      string
		arguments kit.JSON
	}{
		{"set_shipping_rate", `{"zone":"UK","countries":["GB"]}`},
		{"set_shipping_rate", `{"zone":"UK","name":"Post","price_minor":900}`},
		{"set_shipping_rate", `{"zone":"UK","name":"Post","price_minor":800}`},
		{"set_tax_rate", `{"country":"GB","rate_bp":2000}`},
		{"update_category", `{"category":"Hats","create":true}`},
	} {
		server.Call(t, c.tool, c.arguments)
		// Every write is answered with an error, so only the evidence can make the repeat succeed.
		server.Call(t, c.tool, c.arguments).OK(t)
	}
	s.read(t, "/shipping/zones").Want(t, `[{"rates":[{"price":{"amount_minor":800}}]}]`)
	kit.Equal(t, "writes", s.Writes(), 5)
}
