package console

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAnOwnerAdjustsALimitMovesAnAgentAndReplacesItsKey(t *testing.T) {
	t.Parallel()
	s := newShop(t, shopConfig{})
	agent := s.agent("helpdesk", "support")
	agent.Call(t, "refund_order", refund(6, 10000)).OK(t)
	agent.Call(t, "refund_order", refund(3, 100)).OK(t)
	agent.Call(t, "refund_order", refund(10, 60000)).Refused(t, "$500.00")

	b := s.visit("limits")
	b.see("main", "$101.00 used in the last 24 hours", "not at midnight")
	b.press("Adjust: Refunds a day up to $500.00")
	b.typeInto("New limit", "1.500\r")
	b.see("[role=alert]", "could mean 1500 or 1.5")
	b.typeInto("New limit", ",00\r")
	b.see("main", "If you save: Refunds a day up to $1,500.00", "Refunds: $1,500.00", "1 request would have gone another way", "would need a person")
	b.press("For whoever keeps")
	b.see("pre", "extends: builtin/support", "max: about 1500.00 USD")
	b.look("adjust")
	b.press("Save $1,500.00 until")
	b.see("main", "Saved.", "Normally $500.00", "It goes back to $500.00 by itself", "$1,399.00 left")
	hold(t, agent, "refund_order", refund(10, 60000))
	b.open("limits", "Normally $500.00")
	b.look("limits-adjusted")
	b.press("See what each has used")
	b.see(".rows > li", "Order GC-000006", "$0.00 left")
	b.look("counters-used-up")
	b.open("limits/tools")
	b.press("Refund an order")
	b.see("details[open]", "Refunds a day up to $1,500.00.")
	b.lacks("details[open]", "Refused in some cases", "Without a profile")
	b.open("limits")
	b.press("Adjust: Refunds a day up to $1,500.00")
	b.press("Put it back to $500.00")
	b.see("main", "Saved. The limit is $500.00.")

	b.open("agents/key:helpdesk")
	b.press("Change its profile")
	b.typeInto("Analyst", " "+kb.ArrowDown)
	b.look("move")
	b.confirm("Move it to Manager")
	b.see("main", "Manager.")
	b.look("agent-moved")
	b.press("Give it a new key")
	b.look("rotate")
	b.confirm("Replace its key")
	b.see("main", "The key for helpdesk")
	agent.Post(t, kit.ToolCall(1, "my_limits", `{}`)).Want(t, http.StatusUnauthorized)
	b.open("agents/key:helpdesk")
	b.press("Copy the new key")
	b.see("main", "The key for helpdesk")
	secret := strings.TrimPrefix(kit.JSON(b.text("pre")).Get("mcpServers.gocommerce.headers.Authorization").Text(), "Bearer ")
	s.server.As(secret).Call(t, "my_limits", "").OK(t).Want(t, `{"caller":"key:helpdesk","profile":"manager"}`)
	b.open("activity", "Set Support's limit on refunds a day to $1,500.00 until", "back to normal", "from Support to Manager", "a new key")
	b.look("activity-governing")
}
