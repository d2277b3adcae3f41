package e2e

// A write that has begun is finished, whatever happens around it.

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var smallRefund = kit.ToolCall(1, "refund_order", `{"order_id":6,"amount_minor":500}`)

const refundedOnce = `{"refunded":{"amount_minor":500},"refunds":[{"status":"succeeded"}]}`

func slowStore(t *testing.T) (kit.Gate, *kit.Store, *kit.Home) {
	gate := kit.NewGate(t)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: gate.Wrap})
	return gate, store, store.Home(t)
}

func wantRefunded(t *testing.T, store *kit.Store, home *kit.Home) {
	t.Helper()
	order(t, store.Admin, 6).Want(t, refundedOnce)
	home.Trail(t).Want(t, `[{"tool":"refund_order","outcome":"ok"}]`)
}

// post sends a message on a connection of its own and leaves the answer unread.
func post(t *testing.T, server *kit.Server, message kit.JSON, headers ...string) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(server.URL, "http://"))
	kit.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	kit.Check(t, server.NewRequest(t, http.MethodPost, "/mcp", message, headers...).Write(conn))
	return conn
}

func answer(t *testing.T, conn net.Conn) kit.Reply {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	kit.Check(t, err)
	return kit.Reply{JSON: kit.ReadResponse(t, response).Body}
}

func TestSIGTERMFinishesAWriteOverHTTP(t *testing.T) {
	t.Parallel()
	gate, store, home := slowStore(t)
	server := home.Serve(t)
	idle := post(t, server, ping)
	answer(t, idle).Want(t, `{"result":{}}`)
	busy := post(t, server, smallRefund)
	kit.Await(t, "the write", gate.Arrived)
	server.Trail(t, "").Want(t, `[{"tool":"refund_order","outcome":"pending"}]`)

	server.Terminate()
	// The server hangs up on idle clients once it is stopping.
	_, _ = io.Copy(io.Discard, idle)
	gate.Open()
	answer(t, busy).OK(t).Want(t, refundedOnce)
	server.Wait(t).Want(t, 0)
	wantRefunded(t, store, home)
}

func TestStdioFinishesAWrite(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*kit.Process){"SIGTERM": (*kit.Process).Terminate, "end of input": (*kit.Process).CloseInput} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			gate, store, home := slowStore(t)
			stdio := home.Stdio(t)
			stdio.WriteLine(t, smallRefund)
			kit.Await(t, "the write", gate.Arrived)
			end(stdio.Process)
			stdio.AwaitLog(t, "stopping")
			home.Trail(t).Want(t, `[{"outcome":"pending"}]`)
			gate.Open()
			stdio.Receive(t).OK(t).Want(t, refundedOnce)
			stdio.Wait(t).Want(t, 0)
			wantRefunded(t, store, home)
		})
	}
}

func TestADisconnectDoesNotCancelAWrite(t *testing.T) {
	t.Parallel()
	gate, store, home := slowStore(t)
	server := home.Serve(t)
	conn := post(t, server, smallRefund)
	kit.Await(t, "the write", gate.Arrived)
	kit.Check(t, conn.Close())
	server.AwaitLog(t, "hung up")
	home.Trail(t).Want(t, `[{"outcome":"pending"}]`)
	gate.Open()
	server.Stop(t).Want(t, 0)
	wantRefunded(t, store, home)
}

func TestStdioWritesRunInOrder(t *testing.T) {
	t.Parallel()
	const writes = 10
	gate, store, home := slowStore(t)
	stdio := home.Unrestricted().Stdio(t)
	for i := 1; i <= writes; i++ {
		stdio.WriteLine(t, kit.ToolCall(i, "set_variant_price", jsonf(`{"variant_id":1,"price_minor":%d}`, i)))
	}
	kit.Await(t, "the first write", gate.Arrived)
	// The pong shows that every write has been read, and could have overtaken.
	stdio.Send(t, kit.Request(99, "ping", "")).Want(t, `{"id":99}`)
	kit.Equal(t, "writes at the store", store.Writes(), 1)
	stdio.CloseInput()
	stdio.AwaitLog(t, "stopping")
	gate.Open()
	for i := 1; i <= writes; i++ {
		stdio.Receive(t).Want(t, jsonf(`{"id":%d,"result":{"structuredContent":{"price":{"amount_minor":%[1]d}}}}`, i))
	}
	stdio.Wait(t).Want(t, 0)
	variant(t, store.Admin, 1).Want(t, jsonf(`{"price":{"amount_minor":%d}}`, writes))
}
