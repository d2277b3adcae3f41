package notices

import (
	"database/sql"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// afternoon returns a zone in which it is about 13:00, so that the digest is due.
func afternoon() string { return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-13) }

func TestEachEventIsEmailedOnce(t *testing.T) {
	t.Parallel()
	inbox, url := startMailServer(t), pgtest.NewDatabase(t)
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true, TimeZone: afternoon()})
	home := store.Home(t)
	home.Env = append(home.Env, "MCPCTL_SMTP="+inbox.url())
	flags := []string{"--db", url, "--public-url", "https://agents.example"}
	server := home.Serve(t, flags...)
	owner := server.As(store.SignIn(t, "owner"))
	secret := act(t, owner, "keys", `{"name":"helper","profile":"support"}`).Get("secret").Text()
	agent := server.As(secret)
	post(t, server.Client, "notices/choose", `{"events":["held"]}`).Want(t, http.StatusForbidden, "takes a person")
	post(t, owner, "notices/choose", `{"events":["gossip"]}`).Want(t, http.StatusBadRequest, "no event")
	act(t, owner, "notices/choose", `{"events":["held","limit"]}`)

	id := approvalIn(t, string(agent.Call(t, "refund_order", `{"order_id":10,"amount_minor":39000}`).JSON))
	held := inbox.await(t, "Approval "+id+" waits")
	kit.Equal(t, "the recipient", held.Get("X-RcptTo"), "owner@example.com")
	kit.Contains(t, held.text, "Refund $390.00", "https://agents.example/x/mcp/console#approvals/"+id)
	act(t, owner, "approvals/"+id+"/approve", "{}")
	agent.Call(t, "refund_order", `{"order_id":10,"amount_minor":39000}`).OK(t)
	agent.Call(t, "refund_order", refund(1000)).OK(t)
	agent.Call(t, "refund_order", refund(500)).OK(t)
	kit.Contains(t, inbox.await(t, "four fifths").text, "support", "$400.00 of $500.00")

	database, err := sql.Open("pgx", url)
	kit.Check(t, err)
	defer database.Close()
	_, err = database.ExecContext(t.Context(), `SELECT set_config('gocommerce.store_id', scope, true) FROM mcp_binding;
		UPDATE mcp_keys SET created_at = now() - interval '88 days', expires_at = now() + interval '2 days';
		UPDATE mcp_audit SET outcome = 'unknown', called_at = now() - interval '1 hour' WHERE id = (SELECT max(id) FROM mcp_audit WHERE kind = 'write');
		INSERT INTO mcp_adjustments SELECT scope, 'support', 'refunded', '', 86400, false, false, 90000, 'USD', NULL, 'user:1', now() FROM mcp_binding`)
	kit.Check(t, err)
	replica := home.Serve(t, flags...)
	act(t, owner, "notices/choose", `{"events":["all"]}`)
	digest := inbox.await(t, "Your agents' day").text
	kit.Contains(t, digest, "Agents made 2 changes", "helper (2)", "came to $405.00", "$900.00", "1 change needs checking.")
	kit.Contains(t, inbox.await(t, "The key of helper expires").text, "#agents/key:helper")
	kit.Contains(t, inbox.await(t, "Check a change").text, "Refund $5.00")

	replica.Stop(t)
	server.Stop(t)
	letters := inbox.letters(t, "")
	kit.Equal(t, "letters", len(letters), len(notice.Events))
	kit.Equal(t, "a letter has the key", strings.Contains(fmt.Sprint(letters), secret), false)
}

func TestTheDigestCountsEachChangeOfAPlan(t *testing.T) {
	t.Parallel()
	inbox := startMailServer(t)
	store := kit.NewStore(t, kit.StoreConfig{MCPModule: true, TimeZone: afternoon()})
	server := store.Home(t).Unrestricted().Serve(t, "--toolsets", "bulk", "--smtp", inbox.url())
	server.Call(t, "batch", `{"tool":"update_product","rows":[{"product_id":1,"title":"One"},{"product_id":2,"title":"Two"}]}`).OK(t)
	act(t, server.As(store.SignIn(t, "owner")), "notices/choose", `{"events":["digest"]}`)
	kit.Contains(t, inbox.await(t, "Your agents' day").text, "Agents made 2 changes", "They moved no money. Nothing waits for you.")
}

func TestNoTextBecomesAHeader(t *testing.T) {
	t.Parallel()
	inbox := startMailServer(t)
	send, err := notice.NewSMTP(inbox.url())
	kit.Check(t, err)
	const lines = "\r\nBcc: other@shop.example\r\n.\r\nRCPT TO:<other@shop.example>"
	kit.Contains(t, fmt.Sprint(send(t.Context(), "owner@shop.example"+lines, "Hello", "")), "cannot be used")
	kit.Check(t, send(t.Context(), "owner@shop.example", "Hello"+lines, "Text"+lines))
	got := inbox.await(t, "Hello")
	kit.Equal(t, "Bcc", got.Get("Bcc"), "")
	kit.Equal(t, "the recipients", got.Get("X-RcptTo"), "owner@shop.example")
	kit.Contains(t, got.text, "Bcc: other@shop.example", "RCPT TO")
}
