package week

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// The caps are the bytes of each list of tools in release 52cbbac.
func TestEachProfilesListFitsItsBudget(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	server := s.home.Serve(t)
	for profile, most := range map[string]int{
		"analyst": 12_870, "support": 13_367, "merchandiser": 19_375, "manager": 34_475, "default": 17_586,
	} {
		response := server.As(s.key(t, profile)).Post(t, kit.Request(1, "tools/list", ""))
		response.Want(t, http.StatusOK)
		list := response.Body.Get("result.tools")
		bytes := len(list) - bytesOfTables(t, list.Items())
		t.Logf("%s: %d tools, %d bytes, and %d with the tables", profile, len(list.Items()), bytes, len(list))
		wantExplained(t, profile, list.Items())
		if len(list.Items()) == 0 || bytes > most {
			t.Errorf("%s may have %d bytes", profile, most)
		}
	}
	kit.Equal(t, "tools of a caller without a profile", len(kit.Tools(t, server).Items()), 19)
}

// wantExplained checks that a client which drops the server's instructions misses nothing.
func wantExplained(t *testing.T, profile string, tools []kit.JSON) {
	t.Helper()
	for _, control := range []string{"dry_run", "idempotency_key"} {
		has := func(path string) bool {
			return slices.ContainsFunc(tools, func(tool kit.JSON) bool { return tool.Get("inputSchema.properties."+control+path) != "" })
		}
		kit.Equal(t, profile+" explains "+control, has(".description"), has(""))
	}
	for _, tool := range tools {
		if slices.Contains([]string{"find_order", "get_customer", "list_reviews", "list_carts_to_recover", "query"}, tool.Get("name").Text()) {
			kit.Contains(t, tool.Get("description").Text(), "<untrusted>")
		}
	}
}

// bytesOfTables counts the lines of query's description that list a table, as they are sent.
func bytesOfTables(t *testing.T, tools []kit.JSON) (bytes int) {
	t.Helper()
	for _, tool := range tools {
		if tool.Get("name").Text() != "query" {
			continue
		}
		for _, line := range tableLine.FindAllString(tool.Get("description").Text(), -1) {
			bytes += len(kit.Encode(t, line)) - len(`""`)
		}
	}
	return bytes
}

var tableLine = regexp.MustCompile(`\n\w+\(.*`)

func TestExplainNamesEachGapOnce(t *testing.T) {
	t.Parallel()
	printed := kit.NewHome(t).Run(t, "explain", "manager").Stdout
	kit.Equal(t, "lines on update_group", strings.Count(printed, "through update_group"), 1)
}

func TestAModulesToolsNeedTheModule(t *testing.T) {
	t.Parallel()
	calls := map[string]kit.JSON{
		"list_reviews": `{}`, "moderate_reviews": `{"reviews":[{"id":1,"status":"approved"}]}`,
		"list_contact_messages": `{}`, "answer_contact_message": `{"id":1,"reply":"Hello."}`,
		"list_carts_to_recover": `{}`, "follow_up_carts": `{"remind":[1]}`,
		"translate": `{"language":"es","category":"Bags","title":"Bolsas"}`,
	}
	for name, c := range map[string]struct {
		store kit.StoreConfig
		gone  []string
	}{
		"all":     {},
		"reviews": {kit.StoreConfig{Wrap: rewriting(`"reviews"`, `"faq"`)}, []string{"list_reviews", "moderate_reviews"}},
		"none": {kit.StoreConfig{WithoutModules: true}, []string{
			"list_reviews", "moderate_reviews", "list_contact_messages", "answer_contact_message", "list_carts_to_recover", "follow_up_carts", "translate",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, c.store)
			server := s.home.Serve(t, "--toolsets", "all")
			for _, agent := range []kit.Client{server.Client, server.As(s.key(t, "manager"))} {
				listed := kit.Tools(t, agent).Column("name")
				for tool := range calls {
					kit.Equal(t, tool+" is listed", slices.Contains(listed, tool), !slices.Contains(c.gone, tool))
				}
				for _, tool := range c.gone {
					agent.Call(t, tool, calls[tool]).Fault(t, -32602, "does not have the module")
				}
			}
			kit.Equal(t, "writes", s.Writes(), 0)
			if c.gone != nil {
				s.home.Trail(t, "--tool", "moderate_reviews").Want(t, `[{"reason":"no_module"},{"reason":"no_module"}]`)
			}
			s.home.Run(t, s.home.Args("doctor", "--profile", "manager")...).Want(t, 0, "0 failed")
		})
	}
}

func TestAmountsAreDescribedInTheShopsCurrency(t *testing.T) {
	t.Parallel()
	for currency, example := range map[string]string{"JPY": "¥1,999", "KWD": "1.999 KWD"} {
		t.Run(currency, func(t *testing.T) {
			t.Parallel()
			s := newShop(t, kit.StoreConfig{Currency: currency})
			server := s.home.Serve(t, "--toolsets", "all")
			for _, agent := range []kit.Client{server.Client, server.As(s.key(t, "manager"))} {
				listed := string(kit.Tools(t, agent))
				kit.Contains(t, listed, "1999 is "+example)
				lacks(t, listed, "19.99", "$1", "$5", "{money", "cents")
				agent.Call(t, "refund_order", `{"order_id":6,"amount_minor":19.5}`).Refused(t, example)
			}
			hello := server.Send(t, kit.Request(1, "initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}`))
			kit.Contains(t, hello.Get("result.instructions").Text(), "minor units")
			lacks(t, string(hello.JSON), "19.99")
		})
	}
}

func TestOrdersTakeANumberAndVariantsASKU(t *testing.T) {
	t.Parallel()
	server := newShop(t, kit.StoreConfig{}).home.Serve(t, "--toolsets", "all")
	for _, tool := range kit.Tools(t, server).Items() {
		for id, name := range map[string]string{"order_id": "number", "variant_id": "sku"} {
			if properties := tool.Get("inputSchema.properties"); properties.Get(id) != "" && properties.Get(name) == "" {
				t.Errorf("%s takes %s, but no %s", tool.Get("name"), id, name)
			}
		}
	}
	server.Call(t, "get_order", `{"id":"GC-000042"}`).OK(t).Want(t, `{"id":42}`)
	server.Call(t, "set_variant_price", `{"sku":"mug-001","price_minor":2500}`).OK(t).Want(t, `{"id":2}`)
	server.Call(t, "mark_order_paid", `{"order_id":0,"number":"#GC-000002"}`).OK(t).Want(t, `{"id":2,"payment_status":"paid"}`)
	server.Call(t, "mark_order_paid", `{"order_id":1,"number":"GC-000002"}`).Refused(t, "not both")
	server.Call(t, "mark_order_paid", `{}`).Refused(t, "order_id: is required, or number in its place")
	server.Call(t, "mark_order_paid", `{"number":"GC-00000"}`).Refused(t, "no order has the number")
}

func TestANameNeedsItsFindersRightsAndAnIDDoesNot(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	agent := s.home.Serve(t).As(s.Session(t, "store.operate", "orders.write"))
	agent.Call(t, "mark_order_paid", `{"number":"GC-000002"}`).Refused(t, "lacks the right orders.read", "give order_id instead")
	kit.Equal(t, "writes", s.Writes(), 0)
	agent.Call(t, "mark_order_paid", `{"order_id":2}`).OK(t).Want(t, `{"payment_status":"paid"}`)
}

func TestANameCountsAsItsID(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{},
		passing("refund", "orders.refund", "orders.refund", true, "id: {type: integer}, amount_minor: {type: integer}")+
			"find: {id: orders.find}\nsensitive: [id]\nbudgets: [{name: each, amount: 'args.amount_minor ?? 0', max: 100, by: 'args.id ?? 0'}]\n")
	server := s.home.Serve(t)
	server.Call(t, "refund", `{"id":6,"amount_minor":60}`).OK(t)
	server.Call(t, "refund", `{"number":"GC-000006","amount_minor":60}`).Refused(t, "each")
	server.Call(t, "refund", `{"number":"GC-000003","amount_minor":60}`).OK(t)
	lacks(t, string(server.Trail(t, "")), "GC-00000")
}

func TestLinksNeedThePanelsAddress(t *testing.T) {
	t.Parallel()
	s := newShop(t, kit.StoreConfig{})
	call := func(flags ...string) kit.Exit {
		return s.home.Run(t, s.home.Args("call", append(flags, "--profile", "manager", "find_order", `{"number":"GC-000005"}`)...)...)
	}
	plain := call()
	plain.Want(t, 0, "GC-000005")
	lacks(t, plain.Stdout, `"link"`)
	for _, given := range []string{panel + "/", panel + "/dash", strings.ToUpper(panel)} {
		call("--panel-url", given).Want(t, 0, `"link": "`+panel+`/dash/orders/5"`)
	}
	refused := call("--panel-url", "https://ann:secret@shop.example.com")
	kit.Contains(t, refused.Stderr, "the panel's URL")
	lacks(t, refused.Stdout+refused.Stderr, "secret@", "GC-000005")
}
