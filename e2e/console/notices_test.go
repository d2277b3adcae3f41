package console

import (
	"net/http"
	"net/http/httptest"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAPersonChoosesNoticesAndSeesAChannelFail(t *testing.T) {
	t.Parallel()
	chat := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(chat.Close)
	// Nothing listens on the mail server's port, which is reserved for this test.
	s := newShop(t, shopConfig{flags: []string{"--approval-webhook", chat.URL, "--smtp", "smtp://127.0.0.1:" + kit.Port(t) + "?from=agents@shop.example"}})
	staff := s.person("orders.read")
	post(t, staff, "notices/choose", `{"events":["key"]}`).Want(t, http.StatusOK)
	post(t, staff, "notices/stop", `{"person":"user:1"}`).Want(t, http.StatusForbidden)

	b := s.visit("approvals")
	b.press("Notices")
	b.see("main", "What to send to owner@example.com", "Nothing has been sent yet.", "Others who get email")
	b.typeInto("A request waits", " ")
	b.typeInto("A limit", " ")
	b.press("Save")
	b.see("main", "Saved.")
	s.get("notices").Want(t, `{"email":{"events":["held","limit"]}}`)
	b.press("Send me a test email")
	b.see("main", "The last notice did not arrive", "connection refused")
	b.press("Send a test to the chat")
	b.see("main", "The last notice was sent")
	b.look("notices")

	b.press("Stop the emails of")
	b.until("the other person to go", `!document.querySelector("main").innerText.includes("Others who")`)
	kit.Equal(t, "their events", staff.Data(t, api+"notices").Get("email.events"), "[]")
}
