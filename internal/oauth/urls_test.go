package oauth

import (
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestCleanURL(t *testing.T) {
	for raw, want := range map[string]string{
		"HTTPS://Shop.Example:443/":    "https://shop.example",
		"https://shop.example:/":       "https://shop.example",
		"https://shop.example:80/A/b/": "https://shop.example:80/A/b",
		"http://[::1]:8081":            "http://[::1]:8081",
		"http://localhost:80":          "http://localhost",
	} {
		got, err := CleanURL(raw)
		kit.Check(t, err)
		kit.Equal(t, raw, got, want)
	}
	// A client would spell most of these in another way, and then find the issuer wrong.
	for _, raw := range []string{
		"", "shop.example", "http://shop.example", "https://:443", "https://me@shop.example", "https://shop.example/mcp/", "https://shop.example?x", "https://shop.example#x",
		"https://bücher.example", `https://sh"op.example`, "https://shop.example/a/../b", "https://shop.example//a", cursorRedirect,
	} {
		if got, err := CleanURL(raw); err == nil {
			t.Errorf("%q is taken as %q", raw, got)
		}
	}
}

var badRedirects = []string{
	"", "/back", "//app.example/", "javascript:alert(1)", "javascript://localhost/%0aalert(1)", "data:text/html,x", "myapp://back", cursorRedirect + "x",
	"http://app.example/", "http://localhost.app.example/", "http://127.0.0.1.app.example/", "http://localhost@app.example/", "https://claude.ai@app.example/",
	`https://app.example\.claude.ai/`, "https://clаude.ai/", "https://cl%D0%B0ude.ai/", "https:///back", "https:app.example", "https://app.example/#x", " https://app.example/",
}

func TestRedirects(t *testing.T) {
	for _, redirect := range badRedirects {
		if (client{Redirects: []string{redirect}}).allows(redirect) {
			t.Errorf("%q is allowed", redirect)
		}
	}
	c := client{Redirects: []string{"http://localhost:1/back", appHome}}
	for redirect, want := range map[string]bool{
		appHome: true, "http://localhost/back": true, "http://localhost:2/back": true,
		"http://127.0.0.1:1/back": false, "https://localhost:1/back": false, "http://localhost:2/back/": false, "http://localhost:2/back?x": false,
		"https://app.example:8443/back": false, "https://sub.app.example/back": false, appHome + "/../x": false,
	} {
		kit.Equal(t, redirect, c.allows(redirect), want)
	}
}
