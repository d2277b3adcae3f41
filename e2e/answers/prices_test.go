package answers

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// sale is one that runs now.
func sale(name, sku string, percent float64) kit.JSON {
	return jsonf(`{"name":%q,"skus":[%q],"percent":%v,"first_day":%q,"last_day":%q}`, name, sku, percent, day(-1), day(2))
}

func (s shop) shoppersPay(t *testing.T, variant int) int {
	t.Helper()
	return decode[int](t, s.buy(t, purchase{variant: variant}).Get("line_items.0.unit_price.amount_minor"))
}

func TestAnAnswerGivesWhatShoppersPay(t *testing.T) {
	t.Parallel()
	s := plainShop(t)

	t.Run("a cut during a sale", func(t *testing.T) {
		_, variant := s.product(t, "Lamp", "LAMP-1", 10000)
		s.priceList(t, "Spring", 0, variant, 9000)
		got := s.agent(t, "manager").notice(t, "reprice", `{"skus":["LAMP-1"],"percent":-20}`, "pay $90.00", "Spring")
		got.Want(t, `{"examples":[{"price":"$80.00","shoppers_pay":"$90.00"}]}`)
		s.agent(t, "default").notice(t, "set_variant_price", jsonf(`{"variant_id":%d,"price_minor":8100}`, variant), "pay $90.00", "Spring")
		kit.Equal(t, "a shopper pays", s.shoppersPay(t, variant), 9000)
	})

	t.Run("a sale loses to a dearer list", func(t *testing.T) {
		_, variant := s.product(t, "Vase", "VASE-1", 10000)
		s.priceList(t, "Members", 5, variant, 9500)
		s.agent(t, "manager").notice(t, "schedule_sale", sale("Flash", "VASE-1", 20), "Members", "$95.00")
		kit.Equal(t, "a shopper pays", s.shoppersPay(t, variant), 9500)
	})

	t.Run("switching a list off uncovers a cheaper one", func(t *testing.T) {
		_, variant := s.product(t, "Bowl", "BOWL-1", 10000)
		s.priceList(t, "Cover", 5, variant, 9500)
		s.priceList(t, "Forgotten", 0, variant, 4000)
		reply := s.agent(t, "manager").try(t, "switch_offer", `{"sale":"Cover","active":false}`)
		kit.Contains(t, kit.TextOf(reply), "Forgotten")
	})

	t.Run("percentages are exact", func(t *testing.T) {
		a := s.agent(t, "manager")
		_, variant := s.product(t, "Pen", "PEN-1", 1500)
		a.call(t, "schedule_sale", sale("Exact", "PEN-1", 13.6))
		kit.Equal(t, "13.6 % off 1500", s.shoppersPay(t, variant), 1296)
		_, variant = s.product(t, "Ink", "INK-1", 1500)
		a.call(t, "reprice", `{"skus":["INK-1"],"percent":-13.9}`)
		kit.Equal(t, "13.9 % off 1500, which is 1291.5", s.price(t, variant), 1292)
	})
}

func TestWhatGoesOnSaleTooCheaplyNeedsAPerson(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "merchandiser")
	draft := s.post(t, "/products", `{"title":"Free Draft","sku":"FREE-1","price_minor":0}`).Get("id")
	s.patch(t, "/variants/3", `{"cost_minor":1150}`)
	for _, c := range []struct {
		tool      string
		arguments kit.JSON
		says      string
	}{
		{"launch_product", `{"title":"Oak Table","price_minor":0,"status":"active"}`, "Oak Table"},
		{"launch_product", `{"title":"Oak Table","price_minor":145,"status":"active"}`, "$1.45"},
		{"update_product", jsonf(`{"product_id":%s,"status":"active"}`, draft), "FREE-1"},
		{"update_products", jsonf(`{"product_ids":[%s],"status":"active"}`, draft), "FREE-1"},
		{"update_variant", `{"sku":"MUG-001","cost_minor":2500}`, "cost"},
		{"update_variant", `{"sku":"MARK-001","price_minor":1100}`, "cost"},
		{"reprice", `{"skus":["MARK-001"],"percent":-10}`, "cost"},
		{"schedule_sale", sale("Loss", "MARK-001", 10), "cost"},
	} {
		a.held(t, c.tool, c.arguments, c.says)
	}
	kit.Equal(t, "writes", s.Writes(), 0)
	a.call(t, "launch_product", `{"title":"Oak Table","price_minor":14500,"status":"active"}`)
}

func TestSKUsAndBarcodesAreLimited(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	a := s.agent(t, "merchandiser")
	s.patch(t, "/variants/2", `{"barcode":"4006381333931"}`)
	a.held(t, "update_variant", `{"sku":"TOTE-001","new_sku":"SWAP"}`, "TOTE-001")
	a.held(t, "update_variant", `{"sku":"MUG-001","barcode":"4006381333948"}`, "MUG-001")
	kit.Equal(t, "writes", s.Writes(), 0)

	const allowed = 10
	for i := range allowed + 1 {
		sku := fmt.Sprint("BARE-", i)
		s.product(t, sku, sku, 3000)
		barcode := jsonf(`{"sku":%q,"barcode":"50000000000%02d"}`, sku, i)
		if i < allowed {
			a.call(t, "update_variant", barcode)
		} else {
			a.held(t, "update_variant", barcode, "limit of 10")
		}
	}
	kit.Equal(t, "writes", s.Writes(), allowed)
}

func TestABaselineIsThePriceBeforeAnyAgentsChanges(t *testing.T) {
	t.Parallel()
	s := plainShop(t)
	_, variant := s.product(t, "Lamp", "LAMP-1", 10000)
	s.agent(t, "merchandiser").call(t, "reprice", `{"skus":["LAMP-1"],"percent":-20}`)
	manager := s.agent(t, "manager")
	manager.held(t, "reprice", `{"skus":["LAMP-1"],"percent":-30}`, "44")
	manager.held(t, "schedule_sale", sale("More", "LAMP-1", 30), "44")
	manager.held(t, "create_discount", `{"code":"MORE30","value_bp":3000}`, "44")
	kit.Equal(t, "a shopper pays", s.shoppersPay(t, variant), 8000)
	s.read(t, "/discounts?q=MORE30").Want(t, `[]`)
	manager.call(t, "create_discount", `{"code":"MORE10","value_bp":1000}`)
}

// prices gives those of the active variants of one vendor's products, by SKU.
func (s shop) prices(t *testing.T, vendor string) map[string]int {
	t.Helper()
	prices := map[string]int{}
	for _, product := range s.all(t, "/products?vendor="+vendor+"&") {
		prices[product.Get("variants.0.sku").Text()] = decode[int](t, product.Get("variants.0.price.amount_minor"))
	}
	return prices
}

// ownRange adds products of the vendor Own, each at 1000.
func (s shop) ownRange(t *testing.T, products int) {
	t.Helper()
	for i := range products {
		s.product(t, fmt.Sprint("Own ", i), fmt.Sprint("OWN-", i), 1000)
	}
}

func (s shop) wantOwnPrices(t *testing.T, want int) {
	t.Helper()
	for sku, price := range s.prices(t, "Own") {
		kit.Equal(t, sku, price, want)
	}
}

const (
	ownRise      = `{"vendor":"Own","percent":10}`
	keyToCarryOn = `idempotency_key "([^"]+)"`
)

func TestARepriceThatStoppedIsNotStartedAnew(t *testing.T) {
	t.Parallel()
	var left atomic.Int64
	left.Store(6)
	stopping := kit.OnWrites(func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		if left.Add(-1) < 0 {
			fail(w, http.StatusConflict, "conflict")
			return
		}
		store.ServeHTTP(w, r)
	})
	reprice, err := os.ReadFile(filepath.Join("..", "..", "tools.d", "bulk", "reprice.yaml"))
	kit.Check(t, err)
	s := newShop(t, kit.StoreConfig{Wrap: stopping}, string(reprice))
	s.ownRange(t, 12)
	a := s.agent(t, "manager")
	key := quoted(t, keyToCarryOn, a.try(t, "reprice", ownRise))
	left.Store(100)

	writes := s.Writes()
	for _, difference := range []string{`"whole_catalogue":false`, `"idempotency_key":"another"`} {
		a.try(t, "reprice", with(ownRise, difference)).Refused(t, key)
	}
	kit.Equal(t, "writes", s.Writes(), writes)

	kit.WriteFile(t, filepath.Join(s.home.Tools, "file0.yaml"), replaced(t, string(reprice), "Change prices for good", "Alter prices for good"))
	s.server.Hangup(t)
	s.server.AwaitLog(t, "reloaded")
	a.call(t, "reprice", with(ownRise, fmt.Sprintf(`"idempotency_key":%q`, key)))
	s.wantOwnPrices(t, 1100)
}
