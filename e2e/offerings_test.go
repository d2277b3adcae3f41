package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	internalError    = -32603
	resourceNotFound = -32002

	shopURI, orderURI, productURI = "gocommerce://shop", "gocommerce://orders/{id}", "gocommerce://products/{id}"
)

var everyRevision = []string{"2024-11-05", "2025-03-26", "2025-06-18", olderRevision, newerRevision}

func TestTheSDKGetsPromptsAndResourcesInEveryRevision(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
		home.Flags = append(home.Flags, "--profile", "support")
		dial := via.dialer(t, home)
		for _, revision := range everyRevision {
			t.Run(revision, func(t *testing.T) {
				a := connect(t, dial(t), revision)
				kit.Encode(t, a.InitializeResult().Capabilities).Want(t, `{"prompts":{},"resources":{"subscribe":null}}`)
				wantPrompts(t, a)
				wantResources(t, a)
			})
		}
	})
}

func wantPrompts(t *testing.T, a agent) {
	t.Helper()
	list, err := a.ListPrompts(t.Context(), nil)
	kit.Check(t, err)
	kit.Encode(t, list.Prompts).Want(t, `[{"name":"answer_messages"},
		{"name":"handle_return","title":"Handle a return","arguments":[{"name":"order","required":true}]},{"name":"where_is_my_order"}]`)
	prompt, err := a.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "handle_return", Arguments: map[string]string{"order": "GC-000006"}})
	kit.Check(t, err)
	messages := kit.Encode(t, prompt.Messages)
	messages.Want(t, `[{"role":"user","content":{"type":"text"}}]`)
	kit.Contains(t, string(messages), "from order GC-000006. Read it")
}

func wantResources(t *testing.T, a agent) {
	t.Helper()
	list, err := a.ListResources(t.Context(), nil)
	kit.Check(t, err)
	kit.Encode(t, list.Resources).Want(t, `[{"uri":"`+shopURI+`","mimeType":"application/json"}]`)
	templates, err := a.ListResourceTemplates(t.Context(), nil)
	kit.Check(t, err)
	kit.Encode(t, templates.ResourceTemplates).Want(t, `[{"uriTemplate":"`+orderURI+`"},{"uriTemplate":"`+productURI+`"}]`)
	for uri, want := range map[string]kit.JSON{
		shopURI: `{"currency":"USD"}`, "gocommerce://orders/6": `{"number":"GC-000006"}`, "gocommerce://orders/GC-000006": `{"id":6}`,
		"gocommerce://products/Canvas%20Tote%20Bag": `{"id":1}`, "gocommerce://products/MUG-001": `{"id":2}`,
	} {
		read, err := a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		kit.Check(t, err)
		kit.Equal(t, "uri", read.Contents[0].URI, uri)
		kit.JSON(read.Contents[0].Text).Want(t, want)
	}
}

func ask(t *testing.T, c kit.Conn, method string, params kit.JSON) kit.Reply {
	t.Helper()
	return c.Send(t, kit.Request(1, method, params))
}

func readResource(t *testing.T, c kit.Conn, uri string) kit.Reply {
	t.Helper()
	return ask(t, c, "resources/read", jsonf(`{"uri":%q}`, uri))
}

// wantOffered takes the names of prompts, then the URIs of resources.
func wantOffered(t *testing.T, c kit.Conn, want ...string) {
	t.Helper()
	got := slices.Concat(
		ask(t, c, "prompts/list", "").Get("result.prompts").Column("name"),
		ask(t, c, "resources/list", "").Get("result.resources").Column("uri"),
		ask(t, c, "resources/templates/list", "").Get("result.resourceTemplates").Column("uriTemplate"))
	kit.Equal(t, "prompts and resources", strings.Join(got, " "), strings.Join(want, " "))
}

func TestACallerIsOfferedOnlyWhatItsToolsCanDo(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		for flags, want := range map[string][]string{
			"--disable get_product":                 {shopURI, orderURI},
			"--toolsets all --read-only":            {"month_end", "morning", "restock", "weekly_numbers", "where_is_my_order", shopURI, orderURI, productURI},
			"--profile support --read-only":         {"where_is_my_order", shopURI, orderURI, productURI},
			"--toolsets all --rights catalog.write": {shopURI},
		} {
			conn, _ := via.start(t, store.Home(t), strings.Fields(flags)...)
			wantOffered(t, conn, want...)
			ask(t, conn, "prompts/get", `{"name":"handle_return","arguments":{"order":"6"}}`).Fault(t, invalidParams, "unknown prompt")
		}
	})
}

func TestAPromptNeedsItsToolsModules(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{WithoutModules: true})
	conn := store.Home(t).Stdio(t, "--profile", "support")
	wantOffered(t, conn, "handle_return", "where_is_my_order", shopURI, orderURI, productURI)
	ask(t, conn, "prompts/get", `{"name":"answer_messages"}`).Fault(t, invalidParams, "unknown prompt")
}

func TestReadingAResourceIsACallOfItsTool(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	server := home.Serve(t)
	keyOf := func(name string, flags ...string) kit.Client {
		exit := home.Run(t, slices.Concat([]string{"keys", "create", "--name", name, "--tools", "builtin"}, flags, home.Flags)...)
		exit.Want(t, 0)
		return server.As(strings.TrimSpace(exit.Stdout))
	}
	support, catalogue := keyOf("support", "--profile", "support"), keyOf("catalogue", "--rights", "catalog.read")
	const uri = "gocommerce://orders/6"

	text := readResource(t, support, uri).Get("result.contents.0.text").Text()
	kit.Equal(t, "the resource", kit.JSON(text), support.Call(t, "get_order", `{"id":6}`).OK(t))
	kit.Contains(t, kit.JSON(text).Get("email").Text(), "•••")
	kit.Equal(t, "it has the true email", strings.Contains(text, order(t, store.Admin, 6).Get("email").Text()), false)

	wantOffered(t, catalogue, shopURI, productURI)
	readResource(t, catalogue, uri).Fault(t, invalidRequest, "orders.read")
	readResource(t, keyOf("shelf", "--profile", "merchandiser"), uri).Fault(t, resourceNotFound, "the profile merchandiser does not have it")
	server.As("").Post(t, kit.Request(1, "resources/read", `{"uri":"`+uri+`"}`)).Want(t, http.StatusUnauthorized)
	server.Post(t, kit.Request(1, "resources/read", `{"uri":"`+uri+`",`+newerMeta+`}`),
		"Mcp-Protocol-Version: "+newerRevision, "Mcp-Method: resources/read", "Mcp-Name: "+uri).Want(t, http.StatusOK, "GC-000006")

	server.Stop(t).Want(t, 0)
	home.Trail(t, "--kind", "all", "--tool", "get_order").Want(t, `[
		{"caller":"token","outcome":"ok","client":"e2e/1"},
		{"caller":"key:shelf","reason":"not_in_profile"},
		{"caller":"key:catalogue","reason":"missing_right"},
		{"caller":"key:support","outcome":"ok"},
		{"caller":"key:support","outcome":"ok","profile":"support","arguments":{"id":"6"}}]`)
}

func TestAResourceOfAFailingStoreIsNotMissing(t *testing.T) {
	t.Parallel()
	failing := func(store http.Handler) http.Handler {
		mux := http.NewServeMux()
		mux.Handle("/", store)
		mux.HandleFunc("/api/admin/orders", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		mux.HandleFunc("/api/admin/orders/", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
		return mux
	}
	conn := kit.NewStore(t, kit.StoreConfig{Wrap: failing}).Home(t).Stdio(t)
	readResource(t, conn, "gocommerce://orders/6").Fault(t, internalError)
	readResource(t, conn, "gocommerce://orders/GC-000006").Fault(t, internalError)
	for _, uri := range []string{"gocommerce://orders/0", "gocommerce://products/99999", "gocommerce://products/nothing", "gocommerce://orders", ""} {
		reply := readResource(t, conn, uri)
		reply.Fault(t, resourceNotFound)
		kit.Equal(t, "the error's uri", reply.Get("error.data.uri").Text(), uri)
	}
}
