package console

import (
	"testing"

	"github.com/chromedp/chromedp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// hang keeps each request whose address has this part from the server, until runOut.
// With "" they get through again.
func (b tab) hang(part string) {
	b.t.Helper()
	evaluate[bool](b, `if (!window.hung) {
		const {fetch: send, setTimeout: later} = window;
		let hasJustHung = false;
		window.hung = {limits: []};
		window.fetch = (url, options) => (hasJustHung = hung.part && url.includes(hung.part)) ? new Promise(() => {}) : send(url, options);
		window.setTimeout = (run, delay, ...rest) => {
			if (!hasJustHung) return later(run, delay, ...rest);
			hasJustHung = false;
			hung.limits.push(run);
		};
	}
	hung.part = %q; true`, part)
}

// runOut ends the time limits of the requests that hang, so that no test waits for one.
func (b tab) runOut() {
	b.t.Helper()
	b.until("a request that hangs", "hung.limits.length")
	evaluate[bool](b, "hung.limits.splice(0).forEach((end) => end()), true")
}

func TestARequestThatHangsCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	b := s.visit("approvals/" + hold(t, s.agent("helpdesk", "support"), "refund_order", refund(6, 15000)))
	b.hang("/pause")
	b.press("Pause all")
	b.see("header [aria-busy=true]", "Pausing")
	b.runOut()
	b.see("header [role=alert]", "The agents may still be at work")
	b.look("pause-hung")
	b.hang("")
	b.press("Try again")
	b.see("header", "All agents are paused")
	b.press("Resume")
	b.confirm("Resume all")

	b.see("main", "the store has the last word")
	b.hang("/approve")
	b.press("Approve")
	b.typeInto("I have", " ")
	b.press("Approve and run")
	b.see("dialog", "Working", "Close, and let it go on")
	b.do(chromedp.KeyEvent("\x1b"))
	b.until("the dialog to close", `!document.querySelector("dialog")`)
	b.see("main [aria-busy=true]", "Deny")
	b.runOut()
	b.see("main", "may or may not have gone through")
	b.hang("")
	b.press("Approve")
	b.confirm("Approve and run")
	b.see("main", "It has been carried out")
	kit.Equal(t, "refunded", s.refunded(6), "15000")
}

func TestListsAreLiveOrSayThatTheyAreOld(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	b := s.visit("agents")
	b.see("main", "helpdesk")
	s.agent("pricing", "manager")
	b.see("main", "pricing")
	b.open("limits")
	agent.Call(t, "refund_order", refund(3, 4000)).OK(t)
	b.see("main", "$460.00 left")

	b.open("approvals", "Nothing is waiting")
	b.hang("mcp/approvals")
	hold(t, agent, "refund_order", refund(6, 15000))
	b.runOut()
	b.see("main [role=alert]", "what you see may be old")
	b.look("list-old")
	// The page tries again by itself, and that try hangs too.
	b.until("the next try", "hung.limits.length")
	b.hang("")
	b.runOut()
	b.see("main", "Refund $150.00")
	b.lacks("main", "may be old")

	b.resize(320)
	b.until("whole words that fit", `((bar) => bar.scrollWidth <= bar.clientWidth && [...bar.children].every((section) => {
		const word = new Range();
		word.selectNode([...section.childNodes].find((node) => node.nodeType === Node.TEXT_NODE));
		return word.getClientRects().length === 1;
	}))(document.querySelector(".sections"))`)
	b.photograph("sections-320.png", 320)
}
