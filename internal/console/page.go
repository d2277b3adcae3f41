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

// page is one document with its script and style inline: inside an app, a
// second request would not say which store it is for.
var page = sync.OnceValues(func() (html, policy string) {
	style, script := asset("console.css"), asset("dom.js", "activity.js", "policy.js", "main.js")
	html = strings.NewReplacer("/*style*/", style, "/*script*/", script).Replace(asset("index.html"))
	return html, "default-src 'none'; script-src " + source(script) + "; style-src " + source(style) +
		"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
})

func servePage(w http.ResponseWriter, _ *http.Request) error {
	html, policy := page()
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cache-Control", "no-cache")
	_, _ = io.WriteString(w, html) // fails only if the client has gone
	return nil
}
