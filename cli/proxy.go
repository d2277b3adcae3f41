package cli

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/http/httpproxy"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

// storeTransport honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, in either case.
func (a *app) storeTransport() http.RoundTripper {
	read := func(name string) string { return cmp.Or(a.Getenv(name), a.Getenv(strings.ToLower(name))) }
	proxy := (&httpproxy.Config{HTTPProxy: read("HTTP_PROXY"), HTTPSProxy: read("HTTPS_PROXY"), NoProxy: read("NO_PROXY")}).ProxyFunc()
	transport := store.NewTransport()
	transport.Proxy = func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }
	return transport
}

func (a *app) storeConfig(t *target) store.Config {
	return store.Config{URL: t.StoreURL, Handler: t.StoreHandler, StoreID: t.StoreID, Transport: a.storeTransport()}
}
