package e2e

import (
	"context"
	"flag"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "write pictures of the console to this folder")

type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("google-chrome")
	}
	if err != nil && os.Getenv("REQUIRE_TEST_TOOLS") == "" {
		t.Skip("needs chromium or google-chrome on PATH")
	}
	kit.Check(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1200, 800),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		// The browser can reach nothing but this machine.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx)
	t.Cleanup(stop)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	kit.Check(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b browser, script string) T {
	b.t.Helper()
	v, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script))
	kit.Check(b.t, err)
	return v
}

// see waits for an element and checks its text.
func (b browser) see(selector string, parts ...string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	kit.Contains(b.t, evaluate[string](b, "document.querySelector(`"+selector+"`).textContent"), parts...)
}

// press works an element with the keyboard alone.
func (b browser) press(selector string) {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)), chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent("\r"))
}

func (b browser) open(view string, parts ...string) {
	b.t.Helper()
	b.press(`nav a[href="#` + view + `"]`)
	b.see(`[data-view="`+view+`"]`, parts...)
}

// look checks that the page fits a phone, and takes pictures if asked to.
func (b browser) look(name string) {
	b.t.Helper()
	for _, size := range []struct {
		suffix string
		width  int64
	}{{"-phone", 360}, {"", 1200}} {
		b.do(chromedp.EmulateViewport(size.width, 640))
		if evaluate[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			b.t.Errorf("%s scrolls sideways at %d px", name, size.width)
		}
		if *screenshots != "" {
			png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			kit.Check(b.t, err)
			kit.Check(b.t, os.WriteFile(filepath.Join(*screenshots, name+size.suffix+".png"), png, 0o600))
		}
	}
}

func TestAPersonApprovesARefundInTheConsole(t *testing.T) {
	t.Parallel()
	b := newBrowser(t)
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	home.Tools = budgetedTools(t)
	server := home.Serve(t)
	agent := server.As(makeKey(t, home, "support", "orders.read,orders.refund"))
	agent.Call(t, "refund_order", `{"order_id":3,"amount_minor":4000}`).OK(t)
	agent.Call(t, "refund_order", `{"order_id":8}`).Refused(t, "support")
	const arguments = `{"order_id":6,"amount_minor":15000,"reason":"Three of the five bags arrived torn"}`
	id := held(t, agent.Call(t, "refund_order", arguments))

	page := server.Do(t, http.MethodGet, "/x/mcp/console", "")
	policy := page.Header.Get("Content-Security-Policy")
	kit.Contains(t, policy, "default-src 'none'", "frame-ancestors 'none'")
	kit.Equal(t, "the policy allows something unsafe", strings.Contains(policy, "unsafe"), false)

	b.do(chromedp.Navigate(server.URL + "/x/mcp/console"))
	b.see("#sign-in", "Sign in")
	b.look("sign-in")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=identity]"), "owner@example.com"), chromedp.SendKeys(chromedp.CSS("[name=password]"), "sandbo\r"))
	b.see("#problem:not(:empty)", "wrong email or password")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=password]"), "x\r"))
	b.see(`[data-view="activity"]`, "refund_order", "1 held")
	b.open("approvals", "key:support wants to call refund_order", "GC-000006", "$150.00", "$200.00")
	b.see("article.card strong", largeRefundSummary)
	b.look("approvals")
	b.press("button.approve")
	b.see("#done:not(:empty)", "Approval "+id+" is approved")

	agent.Call(t, "refund_order", arguments).OK(t).Want(t, `{"refunded":{"amount_minor":15000}}`)
	b.open("activity", "approvals.approve")
	b.look("activity")
	b.press("tbody button")
	b.see("dialog[open]", "refund_order", "Approved byuser:1", "Summary"+largeRefundSummary)
	b.look("detail")
	b.press("dialog button")
	b.open("budgets", "refunds_per_day", "19,000 of 50,000")
	b.look("budgets")
	b.open("tools", "needs orders.refund, orders.read", "over: approve")
	b.look("tools")

	const markup = `<img src=x onerror=alert(1)></script><b>bold</b>`
	held(t, agent.Call(t, "refund_order", jsonf(`{"order_id":6,"reason":"%s\u202e"}`, markup)))
	b.open("approvals", markup+`\u{202e}`)
	kit.Equal(t, "elements made of an agent's text", evaluate[int](b, `document.querySelectorAll("img, b").length`), 0)
	b.open("activity", markup)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=tool]"), "keys.create\r"), chromedp.WaitNotPresent(chromedp.CSS(".badge.held")))
	kit.Equal(t, "rows after filtering", evaluate[int](b, `document.querySelectorAll("tbody tr").length`), 1)

	b.press("#sign-out")
	b.see("#sign-in", "Sign in")
	kit.Equal(t, "stored items", evaluate[int](b, "sessionStorage.length"), 0)
}
