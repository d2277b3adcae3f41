package oauth

import (
	"context"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var screenshots = flag.String("screenshots", "", "write pictures of the consent page to this folder")

// A phone is Chromium at 375 px, worked by the keyboard alone.
type phone struct {
	t   *testing.T
	ctx context.Context
}

func newPhone(t *testing.T, keyHash string) phone {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("google-chrome")
	}
	need(t, "chromium or google-chrome", err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.Flag("ignore-certificate-errors-spki-list", keyHash),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// The browser can reach nothing but this machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	b := phone{t, ctx}
	b.do(chromedp.EmulateViewport(375, 667))
	return b
}

func (b phone) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	kit.Check(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b phone, script string) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	kit.Check(b.t, err)
	return v
}

func (b phone) see(selector string, parts ...string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	kit.Contains(b.t, evaluate[string](b, "document.querySelector(`"+selector+"`).textContent"), parts...)
}

// keys presses Tab until the element has the focus, and then types.
func (b phone) keys(selector, keys string) {
	b.t.Helper()
	b.see(selector)
	for range 30 {
		if evaluate[bool](b, "document.activeElement.matches(`"+selector+"`)") {
			b.do(chromedp.KeyEvent(keys))
			return
		}
		b.do(chromedp.KeyEvent("\t"))
	}
	b.t.Fatalf("Tab never reaches %s", selector)
}

// look checks the width and axe's rules in both schemes, and takes pictures if asked to.
func (b phone) look(name string) {
	b.t.Helper()
	axe, err := os.ReadFile("../node/node_modules/axe-core/axe.min.js")
	need(b.t, `"npm ci" in e2e/node`, err)
	evaluate[bool](b, string(axe)+";true")
	for _, scheme := range []string{"light", "dark"} {
		b.scheme(scheme)
		kit.Equal(b.t, name+" scrolls sideways", evaluate[bool](b, "document.documentElement.scrollWidth > 375"), false)
		evaluate[bool](b, `window.found = null; axe.run().then((r) => { found = r.violations.map((v) => v.id + " " + v.nodes[0].html).join("\n") }, (e) => { found = String(e) }); true`)
		for evaluate[bool](b, "found === null") {
			time.Sleep(20 * time.Millisecond)
		}
		kit.Equal(b.t, "what axe finds in "+name+", "+scheme, evaluate[string](b, "found"), "")
		if *screenshots != "" {
			png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			kit.Check(b.t, err)
			kit.Check(b.t, os.WriteFile(filepath.Join(*screenshots, name+"-"+scheme+".png"), png, 0o600))
		}
	}
}

func (b phone) scheme(name string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: name}}})
	kit.Check(b.t, err)
}

// newCallback is an app's own listener. It reports each address that the browser comes back to.
func newCallback(t *testing.T) (redirect string, arrivals <-chan string) {
	arrived := make(chan string, 8)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/callback" {
			arrived <- "http://" + r.Host + r.RequestURI
		}
		_, _ = io.WriteString(w, "<!doctype html><p id=back>Back in the app")
	}))
	t.Cleanup(server.Close)
	return server.URL + "/callback", arrived
}

func TestAnOwnerConnectsOnAPhoneBehindNginx(t *testing.T) {
	t.Parallel()
	server, _, _ := documented(t)
	p := behindNginx(t, server, "")
	p.doctor(t).Want(t, 0, "7 ok, 0 failed")
	redirect, arrivals := newCallback(t)
	client, b := p.sdk(t, "2", "/mcp", redirect), newPhone(t, p.keyHash)

	b.do(chromedp.Navigate(client.call(t, 1).Get("authorize").Text()))
	b.see("form")
	b.see("main", "SDK 2", "nobody vouches for", "Access goes to 127.0.0.1:", "a program on this device")
	b.keys("[name=email]", "owner@example.com\tsandbo\r")
	b.see("[role=alert]", "Wrong email or password")
	b.look("sign-in")
	b.keys("[name=password]", "x\r")
	b.see("fieldset", "Analyst Only reads", "Manager Changes the shop")
	kit.Equal(t, "preselected", evaluate[string](b, `document.querySelector(":checked").value`), "analyst")
	b.look("choice")
	kit.Equal(t, "a button's word is broken", evaluate[bool](b, `[...document.querySelectorAll(".answers button")].some((button) => {
		const text = new Range(); text.selectNodeContents(button); return text.getClientRects().length > 1 })`), false)
	const arrowDown = "\u0301"
	b.keys(":checked", arrowDown)
	b.keys(".choice:has([value=manager]) summary", "\r")
	b.see("details[open]", "$1,000.00")
	b.look("explained")
	b.keys("button.primary", "\r")
	client.liveOut(t, p.site, kit.Await(t, "the browser's return", arrivals))
	p.grants(t).Want(t, `[{"profile":"manager","client_name":"SDK 2","created_by":"user:1"}]`)
}

func TestThePageUnderAPathWithATokenAndAHostileName(t *testing.T) {
	t.Parallel()
	server, underPath, _ := documented(t)
	p := behindNginx(t, rootLocation.ReplaceAllLiteralString(server, underPath), "/agents")
	redirect, arrivals := newCallback(t)
	b, direct := newPhone(t, p.keyHash), &site{Client: p.replicas[0].Client}
	const markup = `<img src=x><b>Claude</b>`
	long := "https://claude.ai." + strings.Repeat("w", 60) + ".example/"
	a := direct.appOf(t, kit.JSON(`{"client_name":`+strconv.Quote(markup+"”, from claude.ai"+strings.Repeat("W", 50))+`,"redirect_uris":["`+redirect+`","`+long+`"]}`))
	open := func(changes ...string) {
		b.do(chromedp.Navigate(p.URL + routes + "authorize?" + a.query(append(changes, "resource")...)))
	}
	kit.Contains(t, direct.authorize(t, "").Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")

	open("redirect_uri=https://other.example/")
	b.see("[role=alert]", "not one of its own")
	kit.Equal(t, "ways to go on", evaluate[int](b, `document.querySelectorAll("a, form").length`), 0)
	open("redirect_uri=" + long)
	b.see("q", markup+"', from")
	kit.Equal(t, "elements made of the app's name", evaluate[int](b, `document.querySelectorAll("img, b").length`), 0)
	b.look("hostile")

	open("redirect_uri=" + redirect)
	b.keys("button.link", "\r")
	b.keys("[name=token]", p.store.Session(t, "agent.dispatch", "orders.read")+"\r")
	b.see("fieldset", "Not open to you")
	b.keys(".answers [type=button]", "\r")
	kit.Contains(t, kit.Await(t, "the browser's return", arrivals), "error=access_denied", "state=")
	p.grants(t).Want(t, `[]`)
}
