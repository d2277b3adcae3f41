package e2e

// What becomes of a write whose caller has given up, or is no longer let in.

import (
	"net"
	"net/http"
	"path/filepath"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestRevokingAKeyStopsItsQueueAndItsStreams(t *testing.T) {
	t.Parallel()
	const refunds = 15
	gate := kit.NewGate(t)
	lookups := make(chan struct{}, 100*refunds)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(next http.Handler) http.Handler {
		return gate.Wrap(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/admin/orders/10" {
				lookups <- struct{}{}
			}
			next.ServeHTTP(w, r)
		}))
	}})
	home := store.Home(t)
	home.Tools = "tools"
	const policy = "lookups: {order: {service: orders.get, input: {id: args.order_id}}}\n" +
		"guards: [{require: len(order.refunds) < 99, message: too many}]"
	kit.WriteFile(t, filepath.Join(home.Dir, home.Tools, "refund.yaml"), refundTool("refund", policy))
	server := home.Serve(t)
	agent := *server
	agent.Token = makeKey(t, home, "support", "orders.read,orders.refund")
	streamEnds := openStreams(t, agent.Client)

	first := post(t, &agent, kit.ToolCall(1, "refund", keyed(0)))
	kit.Await(t, "the first refund", gate.Arrived)
	var queue []net.Conn
	for i := 1; i < refunds; i++ {
		queue = append(queue, post(t, &agent, kit.ToolCall(1, "refund", keyed(i))))
	}
	// A call that has read the order is past the check of its key.
	for range refunds {
		kit.Await(t, "a lookup", lookups)
	}
	for _, end := range streamEnds {
		kit.Equal(t, "streams that ended while the key was good", len(end), 0)
	}
	home.Run(t, append([]string{"keys", "revoke", "support"}, home.Flags...)...).Want(t, 0)
	gate.Open()

	answer(t, first).OK(t)
	for _, conn := range queue {
		answer(t, conn).Refused(t, "revoked")
	}
	kit.Equal(t, "writes at the store", store.Writes(), 1)
	kit.Equal(t, "refused rows", len(server.Trail(t, "tool=refund&outcome=error").Items()), refunds-1)
	for _, end := range streamEnds {
		kit.Check(t, kit.Await(t, "the stream's end", end))
	}
}

func TestARepeatGetsTheAnswerThatWasNeverDelivered(t *testing.T) {
	t.Parallel()
	for revision, call := range map[string]struct {
		message kit.JSON
		headers []string
	}{
		olderRevision: {message: smallRefund},
		newerRevision: {
			kit.Request(1, "tools/call", `{"name":"refund_order","arguments":{"order_id":6,"amount_minor":500},`+newerMeta+`}`),
			[]string{"Mcp-Protocol-Version: " + newerRevision, "Mcp-Method: tools/call", "Mcp-Name: refund_order"},
		},
	} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			gate, store, home := slowStore(t)
			server := home.Serve(t)
			send := func() net.Conn { return post(t, server, call.message, call.headers...) }
			conn := send()
			kit.Await(t, "the write", gate.Arrived)
			kit.Check(t, conn.Close())
			server.AwaitLog(t, "hung up")
			gate.Open()
			server.AwaitLog(t, "outcome=ok")

			answer(t, send()).OK(t).Want(t, refundedOnce)
			kit.Equal(t, "writes at the store", store.Writes(), 1)
			server.Trail(t, "").Want(t, `[{"outcome":"replayed","reason":"row_1"},{"id":1,"outcome":"ok"}]`)

			// The client has its answer now, so it means a second refund.
			answer(t, send()).OK(t).Want(t, `{"refunded":{"amount_minor":1000}}`)
		})
	}
}

func TestACancelledWriteThatWaitsDoesNotRun(t *testing.T) {
	t.Parallel()
	gate, store, home := slowStore(t)
	stdio := home.Stdio(t)
	stdio.WriteLine(t, smallRefund)
	kit.Await(t, "the first write", gate.Arrived)
	stdio.WriteLine(t, kit.ToolCall(2, "refund_order", `{"order_id":6,"amount_minor":700}`))
	stdio.WriteLine(t, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	// The pong shows that the cancellation has been read.
	stdio.Send(t, kit.Request(3, "ping", "")).Want(t, `{"id":3}`)
	gate.Open()

	stdio.Receive(t).OK(t).Want(t, refundedOnce)
	stdio.CloseInput()
	exit := stdio.Wait(t)
	exit.Want(t, 0)
	kit.Equal(t, "the answer to the cancelled call", exit.Stdout, "")
	kit.Equal(t, "writes at the store", store.Writes(), 1)
	home.Trail(t).Want(t, `[{"arguments":{"amount_minor":700},"outcome":"error","reason":"cancelled"},{"outcome":"ok"}]`)
}
