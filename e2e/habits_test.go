package e2e

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const sendNull = "send null for it"

func TestBlanksOfAStrictClientEraseNothing(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	bound, unrestricted := store.Home(t).Stdio(t, "--profile", "manager"), store.Home(t).Unrestricted().Stdio(t)
	const filled = `{"product_id":1,"title":"New","description":"","status":"active","vendor":"","tags":[],"seo_title":"T","seo_description":"S"}`
	product := func() kit.JSON { return store.Admin.Data(t, "/api/admin/products/1") }

	bound.Call(t, "update_product", filled).Refused(t, "description, tags and vendor are blank", sendNull, "To erase on purpose")
	bound.Call(t, "update_product", `{"product_id":0,"product":"TOTE-001","title":"New","description":"","status":"active","vendor":"","tags":["a"],"seo_title":"T","seo_description":"S","dry_run":null}`).Refused(t, "description and vendor are blank")
	kit.Equal(t, "writes", store.Writes(), 0)

	bound.Call(t, "update_product", `{"product_id":1,"title":"New","description":"D","status":"active","vendor":"V","tags":[]}`).OK(t)
	product().Want(t, `{"description":"D","vendor":"V","tags":[]}`)
	bound.Call(t, "update_product", `{"product_id":1,"title":null,"description":"","status":null,"vendor":"","tags":["a"]}`).OK(t)
	product().Want(t, `{"title":"New","description":"","vendor":"","tags":["a"]}`)
	unrestricted.Call(t, "update_product", filled).Refused(t, "are blank")
}

var blanks = map[string]kit.JSON{"string": `""`, "integer": "0", "number": "0.0", "array": "[]", "object": "{}", "boolean": "false"}

func TestEveryWriterRefusesACallThatIsAllBlanks(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	conn := store.Home(t).Stdio(t, "--profile", "manager")
	ambiguous := 0
	for _, tool := range kit.Tools(t, conn).Items() {
		if tool.Get("annotations.readOnlyHint") == "true" {
			continue
		}
		var fields []string
		for _, name := range propertyNames(t, tool.Get("inputSchema")) {
			if name != "idempotency_key" {
				fields = append(fields, string(jsonf("%q:%s", name, blanks[tool.Get("inputSchema.properties."+name+".type").Text()])))
			}
		}
		reply := conn.Call(t, tool.Get("name").Text(), jsonf("{%s}", strings.Join(fields, ",")))
		reply.Refused(t)
		ambiguous += strings.Count(string(reply.JSON), "every optional argument is given")
	}
	kit.Equal(t, "writes", store.Writes(), 0)
	kit.Equal(t, "several tools found it ambiguous", ambiguous > 5, true)
}

func TestAnUnusedArgumentsErrorSaysToSendNull(t *testing.T) {
	t.Parallel()
	conn := kit.NewStore(t, kit.StoreConfig{}).Home(t).Stdio(t, "--toolsets", "all")
	for _, c := range []struct{ tool, arguments, blank string }{
		{"create_discount", `{"code":"A","value_bp":1000,"value_minor":%s}`, "0"},
		{"update_variant_inventory", `{"variant_id":1,"adjust":5,"set":%s}`, "0"},
		{"update_stock", `{"lines":[{"sku":"MUG-001","adjust":5,"set":%s}]}`, "0"},
		{"reprice", `{"skus":["MUG-001"],"percent":5,"prices":%s}`, "[]"},
		{"list_orders", `{"status":%s}`, `""`},
		{"update_product", `{"product_id":1,"title":"New","idempotency_key":%s}`, `""`},
	} {
		conn.Call(t, c.tool, jsonf(c.arguments, c.blank)).Refused(t, sendNull)
		conn.Call(t, c.tool, jsonf(c.arguments, "null")).OK(t)
	}
}

func TestEveryBuiltInToolIsListedInFull(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	manager := kit.Tools(t, home.Stdio(t, "--profile", "manager"))
	reaches := map[string]kit.JSON{}
	for _, tool := range slices.Concat(manager.Items(), kit.Tools(t, home.Stdio(t, "--toolsets", "all")).Items()) {
		name := tool.Get("name").Text()
		reaches[name] = tool.Get("annotations.openWorldHint")
		kit.Equal(t, name+" has a title and openWorldHint", tool.Get("title") != "" && reaches[name] != "", true)
		wantClosed(t, name, tool.Get("inputSchema"))
	}
	kit.Equal(t, "a read", reaches["get_order"], "false")
	kit.Equal(t, "a write that emails", reaches["refund_order"], "true")
}

func wantClosed(t *testing.T, path string, schema kit.JSON) {
	t.Helper()
	if path == "batch.rows[]" {
		// A row has the arguments of any tool.
		kit.Equal(t, path+": additionalProperties", schema.Get("additionalProperties"), "true")
		return
	}
	if items := schema.Get("items"); items != "" {
		wantClosed(t, path+"[]", items)
	}
	if schema.Get("type") == `"object"` {
		kit.Equal(t, path+": additionalProperties", schema.Get("additionalProperties"), "false")
		for _, name := range propertyNames(t, schema) {
			wantClosed(t, path+"."+name, schema.Get("properties."+name))
		}
	}
}

func TestTheModelReadsCharactersAsThemselves(t *testing.T) {
	t.Parallel()
	const title = "Salt & <Pepper> é"
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		for _, flag := range []string{"--toolsets=all", "--profile=manager"} {
			conn, _ := via.start(t, store.Home(t), flag)
			for _, reply := range []kit.Reply{
				conn.Call(t, "update_product", `{"product_id":1,"title":"`+title+`","dry_run":true}`),
				conn.Call(t, "update_product", `{"product_id":1,"title":"`+title+`","idempotency_key":"k"}`),
				conn.Call(t, "update_product", `{"product_id":1,"title":"`+title+`","idempotency_key":"k"}`),
				conn.Call(t, "get_product", `{"id":1}`),
				conn.Call(t, "query", `{"sql":"select title from products where id = 1"}`),
				conn.Call(t, "get_product", `{"id":"Salt & <Pepper>"}`),
			} {
				kit.Contains(t, reply.Get("result.content.0.text").Text(), title)
			}
			kit.Contains(t, readResource(t, conn, "gocommerce://products/1").Get("result.contents.0.text").Text(), title)
		}
	})
}

func TestResultsStayUnderClientsCaps(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	conn := home.Stdio(t, "--toolsets", "all")
	for _, tool := range kit.Tools(t, conn).Items() {
		name := tool.Get("name").Text()
		if tool.Get("annotations.readOnlyHint") != "true" {
			continue
		}
		for arguments, most := range map[kit.JSON]int{`{}`: 30_000, `{"limit":200}`: 55_000} {
			if size := len(conn.Call(t, name, arguments).Get("result.content.0.text").Text()); size > most {
				t.Errorf("%s %s gives %d bytes", name, arguments, size)
			}
		}
	}
	small := home.Stdio(t, "--max-result", "2000", "--toolsets", "all")
	small.Call(t, "list_orders", "").Refused(t, "over the limit of 2 KB", "smaller limit")
	small.Call(t, "list_orders", `{"limit":2}`).OK(t)
	small.Call(t, "update_product", jsonf(`{"product_id":1,"description":%q}`, strings.Repeat("a", 2000))).OK(t).Want(t, `{"changed":true}`)
	readResource(t, small, "gocommerce://products/1").Fault(t, internalError, "over the limit of 2 KB")
	home.Run(t, home.Args("stdio", "--max-result", "100001")...).Want(t, 1, "from 2000 to 100000")
}

func TestAHeldCallAndItsWebhookCarryTheLink(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		hooks := make(chan kit.JSON, 8)
		webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			hooks <- kit.JSON(body)
		}))
		defer webhook.Close()
		home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
		const refund = `{"order_id":6,"amount_minor":15000}`
		conn, _ := via.start(t, home, "--profile", "support", "--approval-webhook", webhook.URL, "--public-url", "https://agents.example/")
		reply := conn.Call(t, "refund_order", refund)
		link := "https://agents.example/x/mcp/console#approvals/" + held(t, reply)
		reply.Refused(t, "approve it at "+link+" or with")
		conn.Call(t, "refund_order", refund).Refused(t, link)
		hook := kit.Await(t, "the webhook", hooks)
		hook.Want(t, jsonf(`{"approval":{"link":%q,"summary":"Refund $150.00 of GC-000006"}}`, link))

		private, _ := via.start(t, home, "--profile", "support")
		private.Call(t, "refund_order", refund).Refused(t, "approve it in this server's console")
	})
}

func propertyNames(t *testing.T, schema kit.JSON) []string {
	t.Helper()
	var properties map[string]json.RawMessage
	kit.Check(t, json.Unmarshal([]byte(schema.Get("properties")), &properties))
	return slices.Sorted(maps.Keys(properties))
}
