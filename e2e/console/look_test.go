package console

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const axePath = "../../web/node_modules/axe-core/axe.min.js"

// jargon is what a merchant must not have to read: ids, names from files, JSON and times in UTC.
var jargon = regexp.MustCompile(`\b(user|key|grant):\w|\b[a-z]+_[a-z]+\b|\b(orders|variants|products)\.[a-z]+|\{"|\d\dT\d\d:|minor units|undefined|NaN`)

const cancelIsInSight = `[...document.querySelectorAll("dialog button")].some((button) => button.innerText === "Cancel" &&
	button.getBoundingClientRect().bottom <= button.closest("dialog").getBoundingClientRect().bottom)`

// look checks the screen on a phone and on a desktop, one light and the other dark.
func (b tab) look(name string) {
	b.t.Helper()
	b.loaded()
	b.loadAxe()
	ours := evaluate[string](b, `[...document.querySelectorAll("pre")].reduce((text, pre) => text.replace(pre.innerText, ""), document.body.innerText)`)
	if word := jargon.FindString(ours); word != "" {
		b.t.Errorf("%s shows %q:\n%s", name, word, ours)
	}
	for _, view := range []struct {
		width  int64
		scheme string
	}{{desktop, "light"}, {phone, "dark"}} {
		b.show(view.width, view.scheme)
		if evaluate[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			b.t.Errorf("%s scrolls sideways at %d px", name, view.width)
		}
		if b.count("dialog") > 0 && !evaluate[bool](b, cancelIsInSight) {
			b.t.Errorf("%s hides Cancel at %d px", name, view.width)
		}
		findings := evaluate[[]string](b, `axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
			.filter(({impact}) => impact === "serious" || impact === "critical")
			.map(({id, nodes}) => id + ": " + nodes[0].html + " " + nodes[0].failureSummary))`)
		for _, finding := range findings {
			b.t.Errorf("%s at %d px, %s: %s", name, view.width, view.scheme, finding)
		}
		b.photograph(fmt.Sprintf("%s-%d.png", name, view.width), view.width)
	}
}

func (b tab) loadAxe() {
	b.t.Helper()
	if evaluate[bool](b, `"axe" in window`) {
		return
	}
	script, err := os.ReadFile(axePath)
	needs(b.t, `axe-core, from "npm ci --prefix web"`, err)
	evaluate[bool](b, "%s; true", script)
}

func (b tab) show(width int64, scheme string) {
	b.t.Helper()
	b.resize(width)
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	kit.Check(b.t, err)
}

func (b tab) photograph(file string, width int64) {
	b.t.Helper()
	if *screenshots == "" {
		return
	}
	if b.count("dialog") == 0 {
		b.do(chromedp.EmulateViewport(width, evaluate[int64](b, "Math.min(1700, document.documentElement.scrollHeight)")))
	}
	evaluate[bool](b, "scrollTo(0, 0), true")
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	kit.Check(b.t, err)
	kit.Check(b.t, os.WriteFile(filepath.Join(*screenshots, file), png, 0o600))
	b.resize(width)
}
