package console

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	phone   = 375
	desktop = 1200
	// patience turns a hang into a failure with a name.
	patience = time.Minute
)

// needs skips the test if a tool is missing, unless all must run.
func needs(t *testing.T, tool string, err error) {
	t.Helper()
	if err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skipf("needs %s: %v", tool, err)
	}
	kit.Check(t, err)
}

var findChromium = sync.OnceValues(func() (string, error) {
	if path, err := exec.LookPath("chromium"); err == nil {
		return path, nil
	}
	return exec.LookPath("google-chrome")
})

var stopChromium = func() {}

// All tests share one browser, since starting it takes seconds.
var startChromium = sync.OnceValues(func() (context.Context, error) {
	path, _ := findChromium()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("lang", "en-US"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// The browser can reach nothing but this machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(ctx)
	stopChromium = func() {
		stop()
		stopAllocator()
	}
	return ctx, chromedp.Do(ctx)
})

// A tab shows the console at the width of a phone.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	t.Helper()
	_, err := findChromium()
	needs(t, "chromium or google-chrome on PATH", err)
	browser, err := startChromium()
	kit.Check(t, err)
	ctx, stop := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	t.Cleanup(stop)
	b := tab{t, ctx}
	b.resize(phone)
	return b
}

// visit opens the console at a place, and signs in as the owner.
func (s *shop) visit(place string) tab {
	s.t.Helper()
	b := newTab(s.t)
	b.do(chromedp.Navigate(s.server.URL + pagePath + "#" + place))
	b.signIn("owner")
	b.see("footer", "owner@example.com")
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	kit.Check(b.t, chromedp.Do(b.ctx, steps...))
}

func (b tab) resize(width int64) {
	b.t.Helper()
	b.do(chromedp.EmulateViewport(width, 760))
}

func evaluate[T any](b tab, format string, args ...any) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	kit.Check(b.t, err)
	return v
}

func (b tab) until(what, format string, args ...any) {
	b.t.Helper()
	for start := time.Now(); !evaluate[bool](b, "Boolean("+format+")", args...); time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > patience {
			b.t.Fatalf("gave up waiting for %s; the page reads:\n%s", what, b.text("body"))
		}
	}
}

func (b tab) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(%q)?.innerText ?? ""`, selector)
}

func (b tab) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, "document.querySelectorAll(%q).length", selector)
}

// see waits until an element shows every part.
func (b tab) see(selector string, parts ...string) {
	b.t.Helper()
	for _, part := range parts {
		b.until(fmt.Sprintf("%q in %s", part, selector), `document.querySelector(%q)?.innerText.replace(/\s+/g, " ").includes(%q)`, selector, part)
	}
}

func (b tab) lacks(selector string, parts ...string) {
	b.t.Helper()
	text := b.text(selector)
	for _, part := range parts {
		if strings.Contains(text, part) {
			b.t.Errorf("%q is in %s: %s", part, selector, text)
		}
	}
}

func (b tab) loaded() {
	b.t.Helper()
	b.until("the screen", `document.querySelector("h1") && !document.querySelector(".loading, [aria-busy=true], .unarmed")`)
}

// open follows a link from outside, as from a chat.
func (b tab) open(place string, parts ...string) {
	b.t.Helper()
	evaluate[bool](b, `new Promise((done) => {
		if (location.hash === %[1]q) done(true);
		addEventListener("hashchange", () => setTimeout(() => done(true)), {once: true});
		location.hash = %[1]q;
	})`, "#"+place)
	b.loaded()
	b.see("main", parts...)
}

// control is a script for the first enabled control whose name starts so. An open dialog covers the rest.
func control(name string) string {
	return fmt.Sprintf(`[...(document.querySelector("dialog[open]") ?? document).querySelectorAll("a, button, input, select, textarea, summary")]
		.find((e) => !e.disabled && (e.ariaLabel ?? (e.labels?.[0] ?? e).innerText).trim().startsWith(%q))`, name)
}

// reach presses Tab until a control has the focus.
func (b tab) reach(name string) {
	b.t.Helper()
	b.loaded()
	b.until("the control "+name, "%s", control(name))
	for presses := 0; !evaluate[bool](b, "document.activeElement === %s", control(name)); presses++ {
		if presses > 100 {
			b.t.Fatalf("the keyboard cannot reach %q", name)
		}
		b.do(chromedp.KeyEvent("\t"))
	}
}

// press works a link or a button with the keyboard alone.
func (b tab) press(name string) {
	b.t.Helper()
	b.reach(name)
	b.do(chromedp.KeyEvent("\r"))
}

func (b tab) typeInto(name, keys string) {
	b.t.Helper()
	b.reach(name)
	b.do(chromedp.KeyEvent(keys))
}

// confirm answers a dialog, after ticking its box if there is one.
func (b tab) confirm(answer string) {
	b.t.Helper()
	b.until("a dialog", `document.querySelector("dialog[open]")`)
	if b.count("dialog .tick") > 0 {
		b.typeInto("I have", " ")
	}
	b.press(answer)
	b.until("the dialog to close", `!document.querySelector("dialog")`)
}

func (b tab) signIn(role string) {
	b.t.Helper()
	b.typeInto("Email", role+"@example.com")
	b.typeInto("Password", "sandbox\r")
}

// centre returns where a finger would tap a control.
func (b tab) centre(name string) [2]float64 {
	b.t.Helper()
	b.until("the control "+name, "%s", control(name))
	return evaluate[[2]float64](b, `((e) => {
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	})(%s)`, control(name))
}

func (b tab) tap(at [2]float64) {
	b.t.Helper()
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}
