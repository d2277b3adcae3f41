package week

import (
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	mostCalls     = 50
	mostBytes     = 50_000
	mostApprovals = 2
	panel         = "https://shop.example.com"
)

// A week is an agent on the official SDK's client, and the shop's owner, who approves and checks.
type week struct {
	session *mcp.ClientSession
	owner   kit.Client
	zone    *time.Location
	// price is how the shop writes 4,500 minor units.
	price string
	// today and order are what earlier jobs have learnt.
	today time.Time
	order string

	calls, bytes, approvals int
}

func startWeek(t *testing.T, currency, zone string) *week {
	t.Helper()
	home := kit.NewHome(t, "--sandbox")
	server := home.Serve(t, "--currency", currency, "--timezone", zone, "--panel-url", panel)
	key := home.Run(t, "keys", "create", "--sandbox", "--name", "week", "--profile", "manager")
	key.Want(t, 0)
	signIn := server.As("").Do(t, http.MethodPost, "/api/admin/auth-with-password", `{"identity":"owner@example.com","password":"sandbox"}`, asJSON)
	signIn.Want(t, http.StatusOK)

	w := &week{owner: server.As(signIn.Body.Get("data.token").Text())}
	var err error
	w.zone, err = time.LoadLocation(zone)
	kit.Check(t, err)
	transport := &mcp.StreamableClientTransport{Endpoint: server.URL + "/mcp", HTTPClient: &http.Client{Transport: kit.Bearer(strings.TrimSpace(key.Stdout))}}
	w.session, err = mcp.NewClient(&mcp.Implementation{Name: "week", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	kit.Check(t, err)
	t.Cleanup(func() { kit.Check(t, w.session.Close()) })
	return w
}

var held = regexp.MustCompile(`held for approval (\d+)`)

// call counts a held call and its repeat as two.
func (w *week) call(t *testing.T, tool string, arguments kit.JSON) kit.JSON {
	t.Helper()
	reply := w.try(t, tool, arguments)
	if id := held.FindStringSubmatch(kit.TextOf(reply)); id != nil {
		w.approvals++
		w.owner.Do(t, http.MethodPost, "/api/admin/x/mcp/approvals/"+id[1]+"/approve", `{}`, asJSON).Want(t, http.StatusOK)
		reply = w.try(t, tool, arguments)
	}
	return reply.OK(t)
}

func (w *week) try(t *testing.T, tool string, arguments kit.JSON) kit.Reply {
	t.Helper()
	result, err := w.session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	kit.Check(t, err)
	reply := kit.Reply{JSON: kit.Encode(t, map[string]*mcp.CallToolResult{"result": result})}
	w.calls++
	w.bytes += len(kit.TextOf(reply))
	return reply
}

// store reads the admin API. What it gives is checked, and never goes into a call.
func (w *week) store(t *testing.T, path string) kit.JSON {
	t.Helper()
	return w.owner.Data(t, "/api/admin"+path)
}

func (w *week) storedOrder(t *testing.T, number string) kit.JSON {
	t.Helper()
	return row(t, w.store(t, "/orders?q="+number), "number", number)
}

func (w *week) storedProduct(t *testing.T, title string) kit.JSON {
	t.Helper()
	return w.store(t, "/products/"+row(t, w.store(t, "/products?limit=200"), "title", title).Get("id").Text())
}

// day is a date in the shop, counted from the briefing's.
func (w *week) day(offset int) string { return w.today.AddDate(0, 0, offset).Format(time.DateOnly) }

func (w *week) midnight(offset int) string { return w.today.AddDate(0, 0, offset).Format(time.RFC3339) }

func between(from, to string) string { return url.Values{"from": {from}, "to": {to}}.Encode() }

func TestAWeeksWorkTakesFewCallsAndLittleText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ currency, zone, price string }{
		{"USD", "UTC", "$45.00"},
		{"JPY", "Asia/Tokyo", "¥4,500"},
		{"KWD", "Asia/Kuwait", "4.500 KWD"},
	} {
		t.Run(c.currency, func(t *testing.T) {
			t.Parallel()
			w := startWeek(t, c.currency, c.zone)
			w.price = c.price
			for _, job := range []func(*testing.T){
				w.briefing,
				w.whereIsMyOrder, w.customerHistory, w.groups,
				w.phoneOrder, w.changeLines, w.checkPayment, w.cancelUnpaid, w.takeBackParcel,
				w.launch, w.addSize, w.editVariant, w.curate,
				w.weekendSale, w.datedCode,
				w.count, w.reorder, w.numbers,
				w.reviews, w.contactMessages, w.abandonedCarts,
			} {
				job(t)
			}
			t.Logf("%d calls, %d bytes of result text, %d approvals", w.calls, w.bytes, w.approvals)
			if w.calls > mostCalls || w.bytes > mostBytes || w.approvals > mostApprovals {
				t.Errorf("the week may take %d calls, %d bytes and %d approvals", mostCalls, mostBytes, mostApprovals)
			}
		})
	}
}
