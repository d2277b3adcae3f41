package store_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const token = "a-long-secret-token-0123456789"

// overBoth runs a test over HTTP and in process.
func overBoth(t *testing.T, h http.HandlerFunc, test func(*testing.T, *store.Client)) {
	t.Helper()
	remote := httptest.NewServer(h)
	t.Cleanup(remote.Close)
	for name, cfg := range map[string]store.Config{"http": {URL: remote.URL}, "in process": {Handler: h}} {
		t.Run(name, func(t *testing.T) { test(t, newClient(t, cfg)) })
	}
}

func newClient(t *testing.T, cfg store.Config) *store.Client {
	t.Helper()
	c, err := store.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func call(ctx context.Context, c *store.Client, name string, input map[string]any) (service.Reply, error) {
	for _, s := range store.Builtin().Services(c) {
		if s.Name == name {
			return s.Call(store.WithToken(ctx, token), input)
		}
	}
	return service.Reply{}, errors.New("no service " + name)
}

func answer(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestRequestsOnTheWire(t *testing.T) {
	for _, c := range []struct {
		service      string
		input        map[string]any
		target, body string
	}{
		{"orders.refund", map[string]any{"id": 9007199254740993, "amount_minor": 9007199254740995},
			"POST /api/admin/orders/9007199254740993/refund", `{"amount_minor":9007199254740995}`},
		{"orders.deliver", map[string]any{"id": 1}, "POST /api/admin/orders/1/deliver", `{}`},
		{"variants.update", map[string]any{"id": 1, "cost_minor": nil}, "PATCH /api/admin/variants/1", `{"cost_minor":null}`},
		{"products.list", map[string]any{"q": "50% a&b=c+é#", "attr": []any{"x:1", "y:2"}},
			"GET /api/admin/products?attr=x%3A1&attr=y%3A2&q=50%25+a%26b%3Dc%2B%C3%A9%23", ""},
	} {
		var reached atomic.Int32
		overBoth(t, func(w http.ResponseWriter, r *http.Request) {
			reached.Add(1)
			body, _ := io.ReadAll(r.Body)
			if got := r.Method + " " + r.RequestURI; got != c.target || string(body) != c.body || r.ContentLength != int64(len(c.body)) {
				t.Errorf("got %s %s (length %d), want %s %s", got, body, r.ContentLength, c.target, c.body)
			}
			if got := r.Header.Get("Authorization"); got != "Bearer "+token {
				t.Errorf("Authorization = %q", got)
			}
			answer(200, `{"data":{}}`)(w, r)
		}, func(t *testing.T, client *store.Client) {
			if _, err := call(t.Context(), client, c.service, c.input); err != nil {
				t.Error(err)
			}
		})
		if reached.Load() != 2 {
			t.Errorf("%s reached the store %d times, want 2", c.service, reached.Load())
		}
	}
}

func TestRepliesAreUnwrapped(t *testing.T) {
	for _, c := range []struct{ service, body, want string }{
		{"orders.list", `{"data":null,"meta":{"total":0}}`, `[]`},
		{"orders.get", `{"data":{"z":1,"new_field":18446744073709551616}}`, `{"z":1,"new_field":18446744073709551616}`},
		{"orders.get", `{"data":{"id":9007199254740993,"access_token":"x"}}`, `{"id":9007199254740993}`},
		{"orders.list", `{"data":[{"order":{"\u0061ccess_token":"x"}}]}`, `[{"order":{}}]`},
		{"orders.get", `{"data":{"metadata":{"app":{"access_token":"x"}}}}`, `{"metadata":{"app":{"access_token":"[withheld]"}}}`},
		{"orders.get", `{"data":{"id":1},"meta":{"a":2}}`, `{"id":1}`},
		{"orders.get", `{"data":{"echo":"` + token + `"}}`, `{"echo":"[redacted]"}`},
	} {
		overBoth(t, answer(200, c.body), func(t *testing.T, client *store.Client) {
			if reply, err := call(t.Context(), client, c.service, map[string]any{"id": 1}); err != nil || string(reply.Data) != c.want {
				t.Errorf("%s gave %s, %v; want %s", c.body, reply.Data, err, c.want)
			}
		})
	}
}

func TestOnlyTheEnginesRefusalIsDefinite(t *testing.T) {
	for name, c := range map[string]struct {
		reply   http.HandlerFunc
		text    string
		unknown bool
	}{
		"conflict":     {answer(409, `{"error":{"code":"conflict","message":"already shipped"}}`), "conflict: already shipped", false},
		"rate limit":   {answer(429, `{"error":{"code":"rate_limited","message":"slow"}}`, "Retry-After", "7"), "retry after 7s", false},
		"echo":         {answer(400, `{"error":{"code":"x","message":"got Bearer `+token+`"}}`), "got Bearer [redacted]", false},
		"engine 500":   {answer(500, `{"error":{"code":"internal_error","message":"internal error"}}`), "internal_error: internal error", true},
		"proxy 502":    {answer(502, "<html>"+token), "HTTP 502", true},
		"proxy 408":    {answer(408, "timeout"), "HTTP 408", true},
		"html 200":     {answer(200, "<html>"), "not the admin API's JSON", true},
		"half a reply": {answer(200, `{"data":{"id":`), "not the admin API's JSON", true},
		"redirect":     {answer(307, "", "Location", "/elsewhere"), "never followed", true},
		"oversized":    {answer(200, `{"data":"`+strings.Repeat("x", 16<<20)+`"}`), "16 MiB", true},
		"dropped":      {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "did not answer", true},
	} {
		t.Run(name, func(t *testing.T) {
			var posts atomic.Int32
			overBoth(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost {
					posts.Add(1)
				}
				c.reply(w, r)
			}, func(t *testing.T, client *store.Client) {
				posts.Store(0)
				for name, unknown := range map[string]bool{"orders.get": false, "orders.refund": c.unknown} {
					_, err := call(t.Context(), client, name, map[string]any{"id": 1})
					if err == nil || !strings.Contains(err.Error(), c.text) || strings.Contains(err.Error(), token) || errors.Is(err, service.ErrOutcomeUnknown) != unknown {
						t.Errorf("%s: %v; want %q, unknown %t", name, err, c.text, unknown)
					}
				}
				if posts.Load() != 1 {
					t.Errorf("the write was sent %d times", posts.Load())
				}
			})
		})
	}
}

func TestAWriteToAStoreThatIsDownIsNotInDoubt(t *testing.T) {
	down := "http://127.0.0.1:" + kit.Port(t)
	_, err := call(t.Context(), newClient(t, store.Config{URL: down}), "orders.refund", map[string]any{"id": 1})
	var refusal *service.Error
	if !errors.As(err, &refusal) || refusal.Code != store.CodeUnreachable {
		t.Fatalf("got %v, want %s", err, store.CodeUnreachable)
	}
}

func TestAStalledWriteIsInDoubt(t *testing.T) {
	arrived := make(chan struct{})
	overBoth(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		arrived <- struct{}{}
		<-r.Context().Done()
		panic(http.ErrAbortHandler)
	}, func(t *testing.T, client *store.Client) {
		ctx, giveUp := context.WithCancel(t.Context())
		defer giveUp()
		go func() {
			<-arrived
			giveUp()
		}()
		if _, err := call(ctx, client, "orders.refund", map[string]any{"id": 1}); !errors.Is(err, service.ErrOutcomeUnknown) {
			t.Fatalf("got %v", err)
		}
	})
}

func TestCleanURL(t *testing.T) {
	for raw, want := range map[string]string{
		"https://Shop.Example.com:443/":       "https://shop.example.com",
		"http://localhost:8080/api/admin/":    "http://localhost:8080",
		"https://example.com/shop":            "https://example.com/shop",
		"shop.example.com":                    "",
		"https://user:secret@example.com":     "",
		"https://example.com/?store=other-id": "",
	} {
		got, err := store.CleanURL(raw)
		if got != want || (err == nil) != (want != "") || (err != nil && strings.Contains(err.Error(), "secret")) {
			t.Errorf("CleanURL(%q) = %q, %v; want %q", raw, got, err, want)
		}
	}
}
