package answers

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// These go to the store round the server, as staff and shoppers do.

func (s shop) read(t *testing.T, path string, args ...any) kit.JSON {
	t.Helper()
	return s.Admin.Data(t, "/api/admin"+fmt.Sprintf(path, args...))
}

func (s shop) post(t *testing.T, path string, body kit.JSON) kit.JSON {
	t.Helper()
	return send(t, s.Admin, http.MethodPost, "/api/admin"+path, body)
}

func (s shop) patch(t *testing.T, path string, body kit.JSON) {
	t.Helper()
	send(t, s.Admin, http.MethodPatch, "/api/admin"+path, body)
}

func (s shop) put(t *testing.T, path string, body kit.JSON) {
	t.Helper()
	send(t, s.Admin, http.MethodPut, "/api/admin"+path, body)
}

// all reads every page of a list. The path ends in ? or &.
func (s shop) all(t *testing.T, path string) (rows []kit.JSON) {
	t.Helper()
	for offset := 0; len(rows) == offset; offset += 200 {
		rows = append(rows, s.read(t, "%slimit=200&offset=%d", path, offset).Items()...)
	}
	return rows
}

func (s shop) price(t *testing.T, variant int) int {
	t.Helper()
	return decode[int](t, s.Admin.Data(t, fmt.Sprintf("/api/variants/%d", variant)).Get("price.amount_minor"))
}

func (s shop) onHand(t *testing.T, variant int, location string) int {
	t.Helper()
	for _, place := range s.read(t, "/variants/%d/stock", variant).Items() {
		if place.Get("location_code").Text() == location {
			return decode[int](t, place.Get("on_hand"))
		}
	}
	return 0
}

// product puts one on sale with 50 in stock, and returns its id and its variant's.
func (s shop) product(t *testing.T, title, sku string, price int) (id, variant int) {
	t.Helper()
	made := s.post(t, "/products", jsonf(`{"title":%q,"slug":"p%x","sku":%q,"price_minor":%d,"stock":50,"status":"active","vendor":"Own"}`,
		title, hash(sku), sku, price))
	return decode[int](t, made.Get("id")), decode[int](t, made.Get("variants.0.id"))
}

// priceList makes one that is live for everybody, and returns its id.
func (s shop) priceList(t *testing.T, name string, priority, variant, amount int) {
	t.Helper()
	id := s.post(t, "/price-lists", jsonf(`{"name":%q,"priority":%d}`, name, priority)).Get("id").Text()
	s.put(t, "/price-lists/"+id+"/prices", jsonf(`{"variant_id":%d,"amount_minor":%d}`, variant, amount))
}

// A purchase is a shopper's. By default it is of one unit, to be paid on delivery.
type purchase struct {
	variant, quantity             int
	method, email, name, giftCard string
}

func (s shop) buy(t *testing.T, p purchase) (order kit.JSON) {
	t.Helper()
	if p.method == "" {
		p.method = "cod"
	}
	if p.email == "" {
		p.email = "nora.quinn@example.com"
	}
	shopper := s.Admin.As("")
	cart := send(t, shopper, http.MethodPost, "/api/carts", `{}`).Get("id").Text()
	send(t, shopper, http.MethodPost, "/api/carts/"+cart+"/line-items", jsonf(`{"variant_id":%d,"quantity":%d}`, p.variant, max(1, p.quantity)))
	if p.giftCard != "" {
		send(t, shopper, http.MethodPut, "/api/carts/"+cart+"/gift-card", jsonf(`{"code":%q}`, p.giftCard))
	}
	checkout := jsonf(`{"cart_id":%q,"email":%q,"name":%q,"address":%s}`, cart, p.email, p.name, inBath)
	return send(t, shopper, http.MethodPost, "/api/checkout/"+p.method, checkout).Get("order")
}

func (s shop) giftCard(t *testing.T, amount int) (code string) {
	t.Helper()
	card := s.post(t, "/gift-cards", jsonf(`{"amount_minor":%d}`, amount))
	return card.Get("code").Text()
}

func hash(parts ...any) uint32 {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return binary.BigEndian.Uint32(sum[:])
}

// rewriting changes each of the store's replies, by pairs of old and new text.
func rewriting(pairs ...string) kit.Middleware {
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			got := httptest.NewRecorder()
			next.ServeHTTP(got, r)
			w.WriteHeader(got.Code)
			_, _ = io.WriteString(w, strings.NewReplacer(pairs...).Replace(got.Body.String()))
		})
	}
}

// fail answers as the store does when something goes wrong.
func fail(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, `{"error":{"code":%q,"message":"it went wrong"}}`, code)
}
