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

func asset(name string) string {
	// The names are fixed, and a test loads each page.
	data, _ := assets.ReadFile("assets/" + name)
	// Browsers hash inline text with \n line ends, whatever the checkout has.
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func source(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// A page is one document with its script and style inline: inside an app, a
// second request would not say which store it is for.
type page struct{ html, policy string }

func newPage(name string) page {
	html, style, script := asset("page.html"), asset("built/"+name+".css"), asset("built/"+name+".js")
	return page{
		html: strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(html),
		policy: "default-src 'none'; script-src " + source(script) + "; style-src " + source(style) +
			"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	}
}

var (
	consolePage = sync.OnceValue(func() page { return newPage("console") })
	consentPage = sync.OnceValue(func() page { return newPage("consent") })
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
