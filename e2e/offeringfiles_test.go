package e2e

import (
	"bufio"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const (
	helloPrompt  = "kind: prompt\nname: hello\ndescription: Greet.\ntools: [say]\ntext: Hello.\n"
	saidResource = "kind: resource\nname: said\ndescription: What is said.\nuri: test://said\ntool: say\n"
)

// listenFor opens a stream, and returns a function that gives its next message. Without
// lists it is the stream of the older revision, which cannot choose.
func (via transport) listenFor(t *testing.T, home *kit.Home, lists string) (next func() kit.JSON, process *kit.Process) {
	t.Helper()
	request := kit.Request(7, "subscriptions/listen", jsonf(`{"notifications":{%s},%s}`, lists, newerMeta))
	if via == overStdio {
		if lists == "" {
			request = kit.Request(7, "initialize", `{"protocolVersion":"`+olderRevision+`"}`)
		}
		s := home.Stdio(t, "--no-watch")
		s.Send(t, request)
		return func() kit.JSON { return s.Receive(t).JSON }, s.Process
	}
	const accept = "Accept: application/json, text/event-stream"
	s := home.Serve(t, "--no-watch")
	r := s.NewRequest(t, http.MethodPost, "/mcp", request, accept, "Mcp-Protocol-Version: "+newerRevision, "Mcp-Method: subscriptions/listen")
	if lists == "" {
		r = s.NewRequest(t, http.MethodGet, "/mcp", "", accept, "Mcp-Protocol-Version: "+olderRevision)
	}
	response, err := http.DefaultClient.Do(r)
	kit.Check(t, err)
	events := make(chan kit.JSON, 64)
	go func() {
		defer response.Body.Close()
		defer close(events)
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if data, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				events <- kit.JSON(data)
			}
		}
	}()
	next = func() kit.JSON { return kit.Await(t, "an event", events) }
	if lists != "" {
		next().Want(t, `{"method":"notifications/subscriptions/acknowledged"}`)
	}
	return next, s.Process
}

func TestAListenerHearsOnlyOfTheListsThatItAskedFor(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		store := kit.NewStore(t, kit.StoreConfig{})
		for lists, want := range map[string]string{
			``:                          "tools prompts resources",
			`"toolsListChanged":true`:   "tools",
			`"promptsListChanged":true`: "prompts",
			`"resourcesListChanged":true,"toolsListChanged":true,"promptsListChanged":false`: "tools resources",
		} {
			home, dir := oneToolHome(t, store)
			next, process := via.listenFor(t, home, lists)
			saveByRename(t, filepath.Join(dir, "hello.yaml"), helloPrompt)
			saveByRename(t, filepath.Join(dir, "said.yaml"), saidResource)
			// Anything unasked for in one round would come before the next round's first.
			for round := range 2 {
				saveByRename(t, filepath.Join(dir, "say.yaml"), saying("say", string(jsonf("%d", round))))
				process.Hangup(t)
				for list := range strings.FieldsSeq(want) {
					message := next()
					kit.Equal(t, lists, message.Get("method").Text(), "notifications/"+list+"/list_changed")
					kit.Equal(t, "it names the subscription", strings.Contains(string(message), `subscriptionId":7`), lists != "")
				}
			}
		}
	})
}

func TestPromptsAndResourcesAreReloaded(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		home, dir := oneToolHome(t, kit.NewStore(t, kit.StoreConfig{}))
		conn, process := via.start(t, home, "--no-watch")
		save := func(file, text, log string) string {
			saveByRename(t, filepath.Join(dir, file), text)
			process.Hangup(t)
			return process.AwaitLog(t, log)
		}
		for method, list := range map[string]string{"prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates"} {
			kit.Equal(t, method, ask(t, conn, method, "").Get("result."+list), "[]")
		}
		save("hello.yaml", helloPrompt, reloaded)
		save("said.yaml", saidResource, reloaded)
		wantOffered(t, conn, "hello", "test://said")
		readResource(t, conn, "test://said").Want(t, `{"result":{"contents":[{"text":"1"}]}}`)

		kit.Contains(t, save("hello.yaml", strings.Replace(helloPrompt, "Hello.", "Hello {who}.", 1), "reload refused"), "hello.yaml:5:7")
		ask(t, conn, "prompts/get", `{"name":"hello"}`).Want(t, `{"result":{"messages":[{"content":{"text":"Hello."}}]}}`)
		save("hello.yaml", strings.Replace(helloPrompt, "Hello.", "Good day.", 1), reloaded)
		ask(t, conn, "prompts/get", `{"name":"hello"}`).Want(t, `{"result":{"messages":[{"content":{"text":"Good day."}}]}}`)
	})
}

func TestTheCommandsKnowPromptsAndResources(t *testing.T) {
	t.Parallel()
	home := kit.NewHome(t)
	home.Run(t, "init", "full").Want(t, 0)
	home.Run(t, "validate", "--strict", "full").Want(t, 0, "tools, 6 profiles, 12 prompts and 3 resources in full, 0 warnings")
	home.Run(t, "new", "order", "--service", "orders.get", "--tools", "full").Want(t, 0)
	home.Run(t, "new", "restock", "--from", "morning", "--tools", "full").Want(t, 2, "is taken by")

	home.Run(t, "init", "--minimal").Want(t, 0)
	home.Run(t, "new", "morning", "--from", "morning").Want(t, 0, "tools.d/prompts/morning.yaml")
	home.Run(t, "new", "evening", "--from", "morning").Want(t, 0, "tools.d/evening.yaml")
	home.Run(t, "new", "purchase", "--from", "order").Want(t, 0)
	home.Run(t, "new", "x", "--from", "mornin").Want(t, 2, `did you mean "morning"?`)
	home.Run(t, "validate", "--strict").Want(t, 0, "13 prompts and 3 resources")

	home.Run(t, "explain", "support", "--tools", "builtin").Want(t, 0,
		"\nPrompts\n  answer_messages handle_return where_is_my_order\n", "\nResources\n  "+orderURI+" "+productURI+" "+shopURI+"\n")
	kit.JSON(home.Run(t, "explain", "merchandiser", "--tools", "builtin", "--json").Stdout).Get("resources").Want(t, `["`+productURI+`","`+shopURI+`"]`)

	write := func(name, text string) { kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", name), text) }
	write("include.yaml", "{kind: include, from: builtin, except: [handle_return, product]}")
	write("where.yaml", "{kind: prompt, name: where_is_my_order, description: d, tools: [find_order], text: Guess.}")
	write("shop.yaml", "{kind: resource, name: shop, description: d, uri: '"+shopURI+"', tool: store_info}")
	home.Run(t, "diff", "builtin", "tools.d").Want(t, 0, "neutral   manager: gains the prompt evening", "support: loses the prompt handle_return",
		"support: loses the resource "+productURI, "support: the prompt where_is_my_order has changed", "the resource "+shopURI+" has changed")
}
