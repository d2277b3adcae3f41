package console

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"sync"
)

//go:embed assets
var assets embed.FS

func asset(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		// The names are fixed, and a test loads the page.
		data, _ := assets.ReadFile("assets/" + name)
		text.Write(data)
	}
	// Browsers hash inline text with \n line ends, whatever the checkout has.
	return strings.ReplaceAll(text.String(), "\r\n", "\n")
}

func source(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A page is one document with its script and style inline: inside an app, a
// second request would not say which store it is for.
type page struct{ html, policy string }

func newPage(html, style, script string) page {
	return page{
		html: strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(html),
		policy: "default-src 'none'; script-src " + source(script) + "; style-src " + source(style) +
			"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	}
}

var (
	consolePage = sync.OnceValue(func() page {
		return newPage(asset("index.html"), asset("console.css"), asset("dom.js", "activity.js", "policy.js", "main.js"))
	})
	consentPage = sync.OnceValue(func() page { return newPage(asset("page.html"), asset("built/consent.css"), asset("built/consent.js")) })
)

func servePage(w http.ResponseWriter, _ *http.Request) error { return consolePage().serve(w) }

// ServeConsentPage serves the page on which a person connects an app.
func ServeConsentPage(w http.ResponseWriter, _ *http.Request) error { return consentPage().serve(w) }

func (p page) serve(w http.ResponseWriter) error {
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Content-Security-Policy", p.policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, p.html) // fails only if the client has gone
	return nil
}
