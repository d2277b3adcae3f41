//go:build linux

package operating

import (
	"io"
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func useDatabase(home *kit.Home, store *kit.Store, database string) {
	home.Flags = []string{"--store", store.URL, "--db", database}
}

// connect names the store, without which row security shows no row.
func connect(t *testing.T, database string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), database)
	kit.Check(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	_, err = conn.Exec(t.Context(), "SET gocommerce.store_id = 'default'")
	kit.Check(t, err)
	return conn
}

func TestPostgreSQL(t *testing.T) {
	t.Parallel()
	postgres := pgtest.Start(t)
	t.Run("a role that only reads", func(t *testing.T) { readAsAReader(t, postgres) })
	t.Run("behind PgBouncer", func(t *testing.T) { spendThroughPgBouncer(t, postgres) })
	t.Run("far away", func(t *testing.T) { readFromFarAway(t, postgres) })
}

func readAsAReader(t *testing.T, postgres *pgtest.Server) {
	store, database := kit.NewStore(t, kit.StoreConfig{}), postgres.NewDatabase(t)
	home := store.Home(t)
	useDatabase(home, store, database)
	server := home.Serve(t)
	bot := server.As(newKey(t, home, "bot", "--profile", "support"))
	bot.Call(t, "refund_order", `{"order_id":6,"amount_minor":15000}`).Refused(t, "held for approval 2")
	server.Stop(t).Want(t, 0)
	// Somebody who could write would tidy these up: an overdue row, and one of GoCommerce's own module.
	_, err := connect(t, database).Exec(t.Context(), `INSERT INTO mcp_audit (tool, arguments, outcome, caller, deadline, called_at)
		VALUES ('overdue', '{}', 'pending', 'token', now() - interval '1 hour', now()), ('of_the_module', '{}', 'ok', '', NULL, now())`)
	kit.Check(t, err)

	useDatabase(home, store, postgres.NewReader(t, database))
	manage(t, home, "audit", "verify").Want(t, 0, "2 write rows")
	manage(t, home, "audit", "list").Want(t, 0, "refund_order", "overdue")
	manage(t, home, "audit", "export").Want(t, 0, "refund_order", "of_the_module")
	manage(t, home, "approvals", "list", "--all").Want(t, 0, "key:bot")
	manage(t, home, "approvals", "show", "2").Want(t, 0, "150.00")
	manage(t, home, "keys", "list").Want(t, 0, "bot", "support")
	manage(t, home, "grants", "list", "--json").Want(t, 0, "[]")
	manage(t, home, "keys", "revoke", "bot").Want(t, 1, "permission denied")
}

// Both counters never renew, and are long enough to be folded on the way.
func spendThroughPgBouncer(t *testing.T, postgres *pgtest.Server) {
	const (
		tool = `{name: gift, description: d, service: inventory.update, rights: [inventory.write], mutating: true,
  arguments: {type: object, required: [id], properties: {id: {type: integer}}}, input: {id: args.id, adjust: "5"},
  budgets: [{name: gifts, amount: 1, max: 170}]}`
		profile = "{kind: profile, name: giver, description: d, tools: [gift], limits: [{measure: changes, max: 150}]}"
	)
	store, database := kit.NewStore(t, kit.StoreConfig{}), postgres.NewDatabase(t)
	home := ownFolder(t, store, tool, profile)
	useDatabase(home, store, postgres.Bounce(t, database))
	first, second := home.Serve(t), home.Serve(t)
	key := newKey(t, home, "bot", "--profile", "giver")
	give := func(i int) kit.JSON { return jsonf(`{"id":%d,"idempotency_key":"gift-%d"}`, 1+i%100, i) }

	done := make(chan answers, 1)
	go func() { done <- crowd(t, first.As(key), 80, 8, "gift", give) }()
	given := crowd(t, second.As(key), 80, 8, "gift", func(i int) kit.JSON { return give(80 + i) }).count(t, "over the limit")
	kit.Equal(t, "gifts under the limit", given+kit.Await(t, "the other replica", done).count(t, "over the limit"), 150)
	kit.Equal(t, "gifts under the rest of the budget", crowd(t, first.Client, 30, 8, "gift", give).count(t, "over budget"), 20)
	kit.Equal(t, "reads", crowd(t, second.Client, 60, 20, "get_order", always(`{"id":1}`)).count(t, ""), 60)
	second.Stop(t).Want(t, 0)

	kit.Equal(t, "writes at the store", store.Writes(), 170)
	kit.Equal(t, "rows of reads", rowsOf(t, home, "--kind", "read"), 60)
	manage(t, home, "audit", "verify").Want(t, 0, "191 write rows")
	var spends, uses int
	kit.Check(t, connect(t, database).QueryRow(t.Context(),
		"SELECT (SELECT count(*) FROM mcp_spend), (SELECT count(*) FROM mcp_usage WHERE measure = 'changes' AND folded >= 0)").Scan(&spends, &uses))
	if spends > 128 || uses > 128 {
		t.Errorf("the budget adds up %d rows and the limit %d, so they were not folded", spends, uses)
	}
}

// Row by row, these reads would need 40 s of round trips, and a transaction has 10.
func readFromFarAway(t *testing.T, postgres *pgtest.Server) {
	const reads = 2000
	store, database := kit.NewStore(t, kit.StoreConfig{}), postgres.NewDatabase(t)
	home := store.Home(t)
	useDatabase(home, store, database)
	home.Serve(t).Stop(t).Want(t, 0)
	useDatabase(home, store, delayed(t, database, 20*time.Millisecond))
	server := home.Serve(t, "--rate", "0")
	// A refused read has a row like any other, and comes faster than the store could answer.
	crowd(t, server.Client, reads, 16, "get_order", always(`{}`)).count(t, "is required")
	exit := server.Stop(t)
	exit.Want(t, 0)
	lacks(t, exit.Stderr, "dropped")
	useDatabase(home, store, database)
	kit.Equal(t, "rows of reads", rowsOf(t, home, "--kind", "read"), reads)
}

// delayed returns the URL of a proxy that holds back each reply of the database.
func delayed(t *testing.T, database string, delay time.Duration) string {
	t.Helper()
	address, err := url.Parse(database)
	kit.Check(t, err)
	l, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, l.Close()) })
	relay := func(client net.Conn, host string) {
		defer client.Close()
		server, err := new(net.Dialer).DialContext(t.Context(), "tcp", host)
		if err != nil {
			return
		}
		go func() {
			defer server.Close()
			_, _ = io.Copy(server, client)
		}()
		_, _ = io.Copy(slowWriter{client, delay}, server)
	}
	go func(host string) {
		for client, err := l.Accept(); err == nil; client, err = l.Accept() {
			go relay(client, host)
		}
	}(address.Host)
	address.Host = l.Addr().String()
	return address.String()
}

type slowWriter struct {
	to    io.Writer
	delay time.Duration
}

func (w slowWriter) Write(p []byte) (int, error) {
	time.Sleep(w.delay)
	return w.to.Write(p)
}
