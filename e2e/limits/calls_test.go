//go:build linux

package limits

import (
	"io"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// longText defines s20, which is a million characters.
var longText = "let s0 = 'a'; " + series(20, "let s@ = s~ + s~; ")

var runaways = map[string]string{
	"loops":     "let xs = 1..2000; count(xs, count(xs, count(xs, true) > 0) > 0)",
	"range":     "len(1..1000000000)",
	"doubling":  "reduce(1..100, #acc + #acc, 'a')",
	"sharing":   "reduce(1..100, [#acc, #acc], 1)",
	"replacing": longText + "replace(s20, 'a', s20)",
	"joining":   longText + "join(split(s16, ''), s20)",
	"splitting": longText + "split(replace(s20, 'a', 'aaaaaaaaaaaa'), '')",
	"slicing":   longText + "map(1..100000, s20[1:])",
	"trimming":  longText + "trim(replace(s20, 'a', 'é'), s20 + 'é')",
	"matching":  longText + "s20 matches '" + strings.Repeat("a{1000}", 20) + "b'",
	"sorting":   longText + "let t = lower(upper(s20)); sortBy(1..100000, # % 2 == 0 ? s20 : t)",
	"concat":    "let xs = 1..500000; concat(xs" + strings.Repeat(", xs", 500) + ")",
	"median":    "let xs = 1..500000; median(xs" + strings.Repeat(", xs", 500) + ")",
	"indenting": longText + "toJSON(fromJSON(replace(s13, 'a', '[') + replace(s17, 'a', '1,') + '1' + replace(s13, 'a', ']')))",
}

func (c capped) expressions(t *testing.T) {
	tools := map[string]string{}
	for name, source := range runaways {
		tools[name] = result(source)
	}
	server := c.home(t, kit.NewStore(t, kit.StoreConfig{}), tools).Serve(t)
	for name := range runaways {
		t.Run(name, func(t *testing.T) {
			reply := server.Call(t, name, "")
			// Which bound comes first depends on the machine.
			if strings.Contains(string(reply.JSON), "ran for more than 1 s") {
				reply.Refused(t)
			} else {
				reply.Refused(t, "the limit is 4 million values")
			}
			wantAlive(t, server)
		})
	}
}

var badArguments = []struct{ name, value, want string }{
	{"deep", nest(64, "[", "", "]"), tooDeep},
	{"exponent", "1e999999999", numberLimit},
	{"small exponent", "1e-65", numberLimit},
	{"long number", "0." + strings.Repeat("1", 63), numberLimit},
	{"longest number", strings.Repeat("9", 1_000_000), numberLimit},
	{"past 64 bits", "9223372036854775808", "must fit 64 bits"},
	{"exponent in text", `["1e999999999"]`, "must be an integer"},
	{"many faults", "[" + strings.Repeat("0,", 49_000) + "0]", "and more"},
	{"many values", "[" + strings.Repeat("0,", 500_000) + "0]", "more than 50,000 values"},
}

func (c capped) messages(t *testing.T) {
	home := c.home(t, kit.NewStore(t, kit.StoreConfig{}), map[string]string{
		"take": arguments("properties: {n: {type: array, items: {type: integer, minimum: 1}}}") + "\n" + result("args.n"),
	})
	server, stdio := home.Serve(t), home.Stdio(t)
	for transport, conn := range map[string]kit.Conn{"http": server, "stdio": stdio} {
		for _, bad := range badArguments {
			t.Run(transport+" "+bad.name, func(t *testing.T) {
				conn.Call(t, "take", kit.JSON(`{"n":`+bad.value+`}`)).Refused(t, bad.want)
				wantAlive(t, conn)
			})
		}
	}
	large := kit.ToolCall(1, "take", kit.JSON(`{"n":"`+strings.Repeat("x", 1<<20)+`"}`))
	server.Post(t, large).Want(t, http.StatusRequestEntityTooLarge, "limit of 1 MiB")
	stdio.Send(t, large).Fault(t, -32600, "limit of 1 MiB")
	deepest := kit.ToolCall(1, "take", kit.JSON(nest(400_000, "[", "", "]")))
	server.Post(t, deepest).Body.Want(t, `{"error":{"code":-32700}}`)
	stdio.Send(t, deepest).Fault(t, -32700)
	withMeta := func(value string) kit.JSON {
		return kit.JSON(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"take","arguments":{"n":[1]},"_meta":{"a":` + value + `}}}`)
	}
	crowded := withMeta("[" + strings.Repeat("{},", 300_000) + "{}]")
	server.Post(t, crowded).Body.Want(t, `{"error":{"code":-32600}}`)
	stdio.Send(t, crowded).Fault(t, -32600, "limit of 5000 values")
	// A long text, such as a client's icon, is one value.
	stdio.Send(t, withMeta(`"`+strings.Repeat("x", 500_000)+`"`)).OK(t)
	wantAlive(t, server)
	wantAlive(t, stdio)
}

func (c capped) queries(t *testing.T) {
	home := c.home(t, kit.NewStore(t, kit.StoreConfig{}), nil)
	home.Tools = "builtin"
	server := home.Serve(t)
	server.Call(t, "list_orders", kit.JSON(`{"query":"`+strings.Repeat("x", 1_000_000)+`"}`)).Refused(t, "limit of 64 KiB")
}

func (c capped) replies(t *testing.T) {
	bodies := make(chan string, 1)
	store := kit.NewStore(t, kit.StoreConfig{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case body := <-bodies:
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, body) // mcpctl hangs up at its limit
			default:
				next.ServeHTTP(w, r)
			}
		})
	}})
	server := c.home(t, store, map[string]string{"relay": ""}).Serve(t)
	wantAlive(t, server)
	for size, want := range map[int]string{16 << 20: "limit of 16 MiB", 100_000: "limit of 100 KB"} {
		bodies <- `{"data":{"name":"` + strings.Repeat("x", size) + `"}}`
		server.Call(t, "relay", "").Refused(t, want)
		wantAlive(t, server)
	}
}
