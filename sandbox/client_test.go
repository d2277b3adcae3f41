package sandbox_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/sandbox"
)

// The contract_*_test.go files get their store from target and reach it only
// over HTTP. Setting these points them at a throw-away store, which they change.
const (
	urlVariable   = "GOCOMMERCE_CONTRACT_URL"
	tokenVariable = "GOCOMMERCE_CONTRACT_TOKEN" // a static admin token
)

// api is a client of one store. A path with no leading slash is under /api/admin.
type api struct {
	t      *testing.T
	base   string
	token  string
	header http.Header
}

func target(t *testing.T) api {
	t.Helper()
	if base := os.Getenv(urlVariable); base != "" {
		return api{t: t, base: strings.TrimSuffix(base, "/"), token: os.Getenv(tokenVariable)}
	}
	t.Parallel() // each test has a sandbox to itself, unlike an outside store
	_, a := serve(t, sandbox.Config{})
	return a
}

func serve(t *testing.T, cfg sandbox.Config) (*sandbox.Store, api) {
	t.Helper()
	store, err := sandbox.Open(cfg)
	must(t, err)
	server := httptest.NewServer(store)
	t.Cleanup(func() {
		server.Close()
		must(t, store.Close())
	})
	return store, api{t: t, base: server.URL, token: store.Token()}
}

// lacks ends a test that needs something the API cannot create. Only an outside
// store is allowed not to have it.
func (a api) lacks(what string) {
	a.t.Helper()
	if os.Getenv(urlVariable) != "" {
		a.t.Skipf("the store has no %s", what)
	}
	a.t.Fatalf("the sandbox has no %s", what)
}

func (a api) as(token string) api {
	a.token = token
	return a
}

func (a api) with(header http.Header) api {
	a.header = header
	return a
}

type obj = map[string]any

// send takes a body that is nil, literal text, a reader (sent chunked) or a
// value to encode. It does not stop the test, so any goroutine may call it.
func (a api) send(method, path string, body any) (response, error) {
	var content io.Reader
	switch b := body.(type) {
	case nil:
	case string:
		content = strings.NewReader(b)
	case io.Reader:
		content = io.MultiReader(b)
	default:
		text, err := json.Marshal(b)
		if err != nil {
			return response{}, err
		}
		content = bytes.NewReader(text)
	}
	if !strings.HasPrefix(path, "/") {
		path = "/api/admin/" + path
	}
	req, err := http.NewRequestWithContext(a.t.Context(), method, a.base+path, content)
	if err != nil {
		return response{}, err
	}
	if a.token != "" {
		req.Header.Set("Authorization", "Bearer "+a.token)
	}
	for name, values := range a.header {
		req.Header.Set(name, values[0])
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return response{}, err
	}
	defer func() { _ = res.Body.Close() }()
	r := response{node: node{t: a.t}, request: method + " " + path, status: res.StatusCode, header: res.Header}
	if r.status != http.StatusNoContent {
		err = json.NewDecoder(res.Body).Decode(&r.value)
	}
	return r, err
}

func (a api) do(method, path string, body any) response {
	a.t.Helper()
	r, err := a.send(method, path, body)
	must(a.t, err)
	return r
}

func (a api) get(path string) response             { return a.do("GET", path, nil) }
func (a api) post(path string, body any) response  { return a.do("POST", path, body) }
func (a api) put(path string, body any) response   { return a.do("PUT", path, body) }
func (a api) patch(path string, body any) response { return a.do("PATCH", path, body) }

type response struct {
	node
	request string
	status  int
	header  http.Header
}

// want checks the status and returns the data.
func (r response) want(status int) node {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: status %d, want %d: %.300s", r.request, r.status, status, r.text())
	}
	return r.at("data")
}

var usualCodes = map[int]string{
	400: "validation_failed", 401: "unauthorized", 403: "forbidden", 404: "not_found",
	405: "method_not_allowed", 409: "conflict", 500: "internal_error",
}

// refused checks for an error with the status's usual code.
func (r response) refused(status int) response {
	r.t.Helper()
	return r.refusedAs(status, usualCodes[status])
}

func (r response) refusedAs(status int, code string) response {
	r.t.Helper()
	r.want(status)
	r.is(obj{"error.code": code})
	return r
}

func (r response) mentions(text string) {
	r.t.Helper()
	if message := r.str("error.message"); !strings.Contains(message, text) {
		r.t.Errorf("%s: message %q does not mention %q", r.request, message, text)
	}
}

// node is a decoded JSON value, read by paths such as "line_items.0.id".
type node struct {
	t     *testing.T
	value any
}

func (n node) find(path string) (node, bool) {
	found := true
	for key := range strings.SplitSeq(path, ".") {
		items, isList := n.value.([]any)
		if i, err := strconv.Atoi(key); isList && err == nil && i < len(items) {
			n.value = items[i]
			continue
		}
		fields, _ := n.value.(obj)
		n.value, found = fields[key]
	}
	return n, found
}

func (n node) at(path string) node {
	n, _ = n.find(path)
	return n
}

func (n node) str(path string) string {
	n.t.Helper()
	s, ok := n.at(path).value.(string)
	if !ok {
		n.t.Fatalf("%s is not a string in %.300s", path, n.text())
	}
	return s
}

func (n node) num(path string) int64 {
	n.t.Helper()
	f, ok := n.at(path).value.(float64)
	if !ok {
		n.t.Fatalf("%s is not a number in %.300s", path, n.text())
	}
	return int64(f)
}

func (n node) minor(path string) int64 { return n.num(path + ".amount_minor") }

func (n node) time(path string) time.Time {
	n.t.Helper()
	at, err := time.Parse(time.RFC3339, n.str(path))
	must(n.t, err)
	return at
}

func (n node) items() []node {
	values, _ := n.value.([]any)
	nodes := make([]node, len(values))
	for i, v := range values {
		nodes[i] = node{n.t, v}
	}
	return nodes
}

// each prints the value at path in every item of a list, as [a b c].
func (n node) each(path string) string {
	var values []string
	for _, item := range n.items() {
		values = append(values, strings.Trim(item.at(path).text(), `"`))
	}
	return fmt.Sprint(values)
}

func (n node) text() string {
	text, err := json.Marshal(n.value)
	must(n.t, err)
	return string(text)
}

// absent, as a wanted value, means the field must be left out, not null.
type absent struct{}

// is compares the value at each path, as JSON, with the one wanted.
func (n node) is(want obj) {
	n.t.Helper()
	for path, value := range want {
		got, found := n.find(path)
		if _, omitted := value.(absent); omitted {
			if found {
				n.t.Errorf("%s = %.300s, want it left out", path, got.text())
			}
		} else if expected := (node{n.t, value}).text(); !found || got.text() != expected {
			n.t.Errorf("%s = %.300s (present: %t), want %.300s", path, got.text(), found, expected)
		}
	}
}

// has checks that each of the space-separated paths holds something not null.
func (n node) has(paths string) {
	n.t.Helper()
	for path := range strings.FieldsSeq(paths) {
		if n.at(path).value == nil {
			n.t.Errorf("%s is missing from %.200s", path, n.text())
		}
	}
}

func (n node) same(other node) {
	n.t.Helper()
	equal(n.t, "record", n.text(), other.text())
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unique gives a lower-case word no other record has.
func unique() string { return "t" + strings.ToLower(rand.Text()[:12]) }

// route fills the %d in format with a record's id.
func route(format string, record node) string { return fmt.Sprintf(format, record.num("id")) }

// ownCustomer matches the emails that buying makes up.
var ownCustomer = regexp.MustCompile(`t[a-z2-7]{12}@example\.com$`)

// findOrder returns an order that matches query and fits. It passes over those
// that the tests placed, which a shared store keeps with all that was done to them.
func (a api) findOrder(query string, fits func(node) bool) node {
	a.t.Helper()
	for page := 1; ; page++ {
		orders := a.get(fmt.Sprintf("orders?%s&limit=10&page=%d", query, page)).want(200).items()
		if len(orders) == 0 {
			a.lacks("fitting order with " + query)
		}
		for _, o := range orders {
			if !ownCustomer.MatchString(o.str("email")) && fits(o) {
				return o
			}
		}
	}
}

func untouched(o node) bool { return len(o.at("returns").items())+len(o.at("refunds").items()) == 0 }

func (a api) orderIn(status string) node { return a.findOrder("status="+status, untouched) }

func (a api) reload(order node) node { return a.get(route("orders/%d", order)).want(200) }

// variantOf returns the variant an order line was sold from.
func (a api) variantOf(line node) node {
	a.t.Helper()
	for _, v := range a.get(fmt.Sprint("products/", line.num("product_id"))).want(200).at("variants").items() {
		if v.num("id") == line.num("variant_id") {
			return v
		}
	}
	a.t.Fatalf("no variant for line %s", line.text())
	return node{}
}

func (a api) newProduct(stock int) node {
	return a.post("products", obj{"title": unique(), "price_minor": 1000, "stock": stock}).want(201)
}
