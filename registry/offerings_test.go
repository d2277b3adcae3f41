package registry_test

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	orderTool = "{name: order, description: d, service: orders.get, rights: [orders.read], mutating: false, " +
		"arguments: {type: object, required: [id], properties: {id: {type: integer}}}}"
	payTool = "{name: pay, description: d, service: orders.mark_paid, rights: [orders.write], mutating: true, " +
		"arguments: {type: object, required: [id], properties: {id: {type: integer}}}}"
	builtins = "{kind: include, from: builtin}"
)

// folderOf names the files a.yaml, b.yaml and so on.
func folderOf(texts ...string) registry.Options {
	files := fstest.MapFS{}
	for i, text := range texts {
		files[string(rune('a'+i))+".yaml"] = &fstest.MapFile{Data: []byte(text)}
	}
	return registry.Options{Files: files}
}

func loadClean(t testing.TB, source registry.Options) *registry.Set {
	t.Helper()
	set, findings := source.Load(nil)
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	return set.Everything()
}

func TestFindingsInPromptsAndResources(t *testing.T) {
	const (
		prompt   = "kind: prompt\nname: p\ndescription: d\n"
		resource = "kind: resource\nname: r\ndescription: d\n"
		argument = prompt + "text: For {who}.\narguments:\n  "
		byOrder  = resource + "tool: order\nuri: "
		badURI   = "5:6: a uri reads like"
	)
	for text, want := range map[string]string{
		prompt:                                      `1:1: a prompt lacks the field "text"`,
		prompt + "txt: Hi.":                         `4:1: unknown field "txt" in a prompt; did you mean "text"?`,
		prompt + "text: Hi.\ntools: [ordr]":         `5:9: there is no tool "ordr"; did you mean "order"?`,
		prompt + "text: Hi.\ntools: [morning]":      `5:9: there is no tool "morning"`,
		prompt + "text: Hi.\ntools: [get_product]":  "5:9: warning: the built-in tool get_product is not in this folder",
		prompt + "text: Hi.\narguments: [who]":      "5:12: arguments must hold",
		argument + "whom: {description: d}":         `4:7: the text has {who}, which is not one of the arguments; did you mean "whom"?`,
		argument + "what: {description: d}":         "6:3: warning: the text never uses this argument",
		argument + "a-b: {description: d}":          "6:3: an argument's name is one word",
		argument + "who: {required: true}":          `6:8: an argument lacks the field "description"`,
		argument + "who: {description: d, type: x}": `6:25: unknown field "type"`,
		"name: p\ndescription: d\ntext: Hi.":        `1:1: this looks like a prompt; start the file with "kind: prompt"`,

		argument + "who: {description: d, required: true, default: me}": "6:41: a required argument has no default",

		byOrder + "orders/{id}":                     badURI,
		byOrder + "shop://{id}":                     badURI,
		byOrder + "shop://orders/{id}.json":         badURI,
		byOrder + "shop://orders/{+id}":             badURI,
		byOrder + "shop://orders/{id}/{id}":         badURI,
		byOrder + "shop://orders?id={id}":           badURI,
		byOrder + "shop://orders/{ids}":             `5:6: order has no argument "ids"; did you mean "id"?`,
		byOrder + "shop://orders":                   "5:6: order needs the argument id; add {id} to the uri",
		resource + "tool: pay\nuri: shop://p/{id}":  "4:7: pay changes the store, and a resource may only read",
		resource + "tool: [order, x]\nuri: s://a":   `4:15: there is no tool "x"`,
		resource + "tool: []\nuri: shop://a":        "4:7: name the tool that reads this resource",
		resource + "uri: shop://a":                  `1:1: a resource lacks the field "tool"`,
		"name: r\ndescription: d\nuri: shop://a/b/": `1:1: this looks like a resource; start the file with "kind: resource"`,
	} {
		_, findings := folderOf(text, orderTool, payTool).Load(nil)
		testkit.Contains(t, findings.String(), "a.yaml:"+want)
	}
	_, findings := folderOf(prompt+"text: A.", prompt+"text: B.", orderTool, byOrder+"s://o/{id}", byOrder+"s://o/{id}").Load(nil)
	testkit.Contains(t, findings.String(), `b.yaml:2:7: the prompt "p" is taken by`, `e.yaml:2:7: the resource "r" is taken`, `e.yaml:5:6: the uri "s://o/{…}" is taken`)
}

func TestFindingsOnWhatProvidersRefuse(t *testing.T) {
	const head = "name: t\ndescription: d\nservice: store.settings\nrights: []\nmutating: false\ninput: {}\nresult: toJSON(args)\narguments:\n  type: object\n"
	for schema, want := range map[string]string{
		`  properties: {"filter[status]": {type: string}}`:                     `t.yaml:10:16: warning: some model providers refuse every tool of a server that has an argument named "filter[status]"`,
		`  properties: {a: {properties: {größe: {type: string}}}}`:             `t.yaml:10:33: warning: some model providers refuse every tool`,
		`  properties: {` + strings.Repeat("a", 65) + `: {type: string}}`:      `t.yaml:10:16: warning: some model providers refuse every tool`,
		`  properties: {a: {type: string, not: {const: b}}}`:                   "t.yaml:10:34: warning: OpenAI's strict mode refuses not",
		`  properties: {page-size: {type: integer}, not: {type: string}}`:      "",
		"  x-publish: as-written\n  properties: {$top: {oneOf: [{const: 1}]}}": "",
		"output: {type: object, properties: {result: {not: {type: integer}}}}": "",
	} {
		set, findings := loadText(head + schema)
		testkit.Equal(t, schema+" loads", set != nil, true)
		testkit.Equal(t, schema+" has findings", len(findings) > 0, want != "")
		testkit.Contains(t, findings.String(), want)
	}
}

func offeringsOf(set *registry.Set) map[string]string {
	files := map[string]string{}
	for _, p := range set.Prompts() {
		files[p.Name] = p.File
	}
	for _, r := range set.Resources() {
		files[r.URI] = r.File + " " + set.ToolOf(r)
	}
	return files
}

func TestIncludedPromptsAndResources(t *testing.T) {
	const order, shop = "gocommerce://orders/{id}", "gocommerce://shop"
	ownOrder := func(old, with string) string {
		return strings.Replace(strings.Replace(orderTool, "name: order", "name: get_order", 1), old, with, 1)
	}
	for name, c := range map[string]struct {
		files []string
		want  map[string]string
	}{
		"all": {[]string{builtins}, map[string]string{"morning": "builtin/prompts/morning.yaml", shop: "builtin/resources/shop.yaml describe_shop"}},
		"left out by name": {
			[]string{"{kind: include, from: builtin, except: [morning, order]}"},
			map[string]string{"morning": "", order: "", "restock": "builtin/prompts/restock.yaml"},
		},
		"left out with a tool": {
			[]string{"{kind: include, from: builtin, except: [daily_briefing, get_order, describe_shop]}"},
			map[string]string{"morning": "", order: "", shop: "builtin/resources/shop.yaml store_info"},
		},
		"replaced by name": {
			[]string{builtins, "{kind: prompt, name: morning, description: d, text: Hi.}", "{kind: resource, name: shop, description: d, uri: 's://a', tool: store_info}"},
			map[string]string{"morning": "tools/b.yaml", shop: "", "s://a": "tools/c.yaml store_info"},
		},
		"replaced by URI": {
			[]string{builtins, "{kind: resource, name: mine, description: d, uri: 'gocommerce://orders/{number}', tool: get_order}"},
			map[string]string{order: "", "gocommerce://orders/{number}": "tools/b.yaml get_order"},
		},
		"a tool with a resource's name":  {[]string{builtins, orderTool}, map[string]string{order: "builtin/resources/order.yaml get_order"}},
		"its tool is replaced, and fits": {[]string{builtins, ownOrder("", "")}, map[string]string{order: "builtin/resources/order.yaml get_order"}},
		"its tool takes another argument": {
			[]string{builtins, ownOrder("required: [id], properties: {id: {type: integer}}}", "required: [n], properties: {n: {type: integer}}}, input: {id: args.n}")},
			map[string]string{order: ""},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			set, findings := folderOf(c.files...).Load(nil)
			testkit.Check(t, findings.Err())
			got := offeringsOf(set.Everything())
			for offering, want := range c.want {
				testkit.Equal(t, offering, got[offering], want)
			}
		})
	}
}

func TestAProgramsToolMayHaveTheNameOfAnyInAToolset(t *testing.T) {
	var own []service.Tool
	for _, tool := range loadClean(t, registry.Options{}).All() {
		if tool.Toolset != "" {
			own = append(own, service.Tool{Name: tool.Name, Mutating: true, Call: func(context.Context, json.RawMessage) (any, error) { return nil, nil }})
		}
	}
	for _, source := range []registry.Options{{}, folderOf(builtins)} {
		source.GoTools = own
		set, findings := source.Load(nil)
		testkit.Check(t, findings.Err())
		tool, _ := set.Resolve("gocommerce://shop")
		testkit.Equal(t, "the shop's tool", tool, "store_info")
		testkit.Equal(t, "prompts", len(set.Prompts()), 0)
		for _, p := range set.Profiles() {
			testkit.Equal(t, p.Name+" has a tool of the program", slices.ContainsFunc(own, func(g service.Tool) bool { return p.Has(g.Name) }), p.AllTools)
		}
	}
}

func TestFillingAPrompt(t *testing.T) {
	prompt := loadClean(t, folderOf(`{kind: prompt, name: p, description: d, text: '{a}|{b}|{c}|{a} {"x": 1}', arguments: {
		a: {description: d, required: true}, b: {description: d, default: 30}, c: {description: d}}}`)).Prompts()[0]
	for arguments, want := range map[string]string{
		`{"a":" x "}`:                         `x|30||x {"x": 1}`,
		`{"a":"{b}","b":"$1 & <b>","c":null}`: `{b}|$1 & <b>||{b} {"x": 1}`,
		`{"a":7,"b":"","c":true}`:             `7|30|true|7 {"x": 1}`,
		``:                                    "the prompt p needs the argument a",
		`null`:                                "the prompt p needs the argument a",
		`{"a":" "}`:                           "the prompt p needs the argument a",
		`{"a":["x"]}`:                         `the argument "a" must be a string`,
		`{"a":"x","bb":"y"}`:                  `the prompt p has no argument "bb"; did you mean "b"?`,
		`{"a":"` + strings.Repeat("x", 2001) + `"}`: "the argument a is longer than the limit of 2000 bytes",
	} {
		got, err := prompt.Fill(json.RawMessage(arguments))
		if err != nil {
			got = err.Error()
		}
		testkit.Equal(t, arguments, got, want)
	}
}

func TestResolvingAURI(t *testing.T) {
	set := loadClean(t, folderOf(orderTool, "{name: info, description: d, service: store.settings, rights: [], mutating: false}",
		"{kind: resource, name: a, description: d, uri: 's://o.x/{id}', tool: order}", "{kind: resource, name: b, description: d, uri: 's://o.x/latest', tool: info}"))
	for uri, want := range map[string]string{
		"s://o.x/7": `order{"id":"7"}`, "s://o.x/a%2Fb%20c+d": `order{"id":"a/b c+d"}`, "s://o.x/latest": "info{}",
		"s://o.x/": "", "s://o.x/7/": "", "s://o.x/7?a": "", "s://o.x/7#a": "", "s://o.x/%zz": "", "s://oyx/7": "", "xs://o.x/7": "",
	} {
		got, arguments := set.Resolve(uri)
		if got != "" {
			got += string(jsonvalue.MustEncode(arguments))
		}
		testkit.Equal(t, uri, got, want)
	}
}

// FuzzOfferings loads a prompt or a resource beside two tools, and then uses it.
func FuzzOfferings(f *testing.F) {
	for _, input := range []string{"7", "a/b?c#d", "%zz", "{id}", "shop://orders/7", `{"id":7}`} {
		f.Add("kind: prompt\nname: p\ndescription: d\ntools: [order, pay]\narguments: {id: {description: d, required: true}}\ntext: See {id}.", input)
		f.Add("kind: resource\nname: r\ndescription: d\nuri: shop://orders/{id}\ntool: [order]", input)
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		set, findings := folderOf(text, orderTool, payTool).Load(nil)
		if (set == nil) != (findings.Err() != nil) {
			t.Fatalf("loaded = %t with the findings:\n%s", set != nil, findings)
		}
		if set == nil {
			return
		}
		for _, p := range set.Prompts() {
			wantFilled(t, p, input)
		}
		for _, r := range set.Resources() {
			wantRoundTrip(t, set, r, input)
		}
		if tool, _ := set.Resolve(input); tool != "" && set.Tool(tool).Mutating {
			t.Errorf("%q resolves to the writer %s", input, tool)
		}
	})
}

func wantFilled(t *testing.T, p *registry.Prompt, input string) {
	t.Helper()
	if text, err := p.Fill(json.RawMessage(input)); err != nil && text != "" {
		t.Errorf("%q gave both %q and %v", input, text, err)
	}
	value, arguments, want := "<"+strings.ToValidUTF8(jsonvalue.Clip(input, 100), "")+">", map[string]string{}, []string{}
	for _, a := range p.Arguments {
		arguments[a.Name], want = value, append(want, "{"+a.Name+"}", value)
	}
	got, err := p.Fill(jsonvalue.MustEncode(arguments))
	testkit.Check(t, err)
	testkit.Equal(t, "the text", got, strings.NewReplacer(want...).Replace(p.Text))
}

func wantRoundTrip(t *testing.T, set *registry.Set, r *registry.Resource, value string) {
	t.Helper()
	if value == "" {
		return
	}
	tool, arguments := set.Resolve(strings.Replace(r.URI, "{id}", url.PathEscape(value), 1))
	if tool != "order" || len(arguments) != 1 || arguments["id"] != value {
		t.Errorf("%s with %q resolves to %s %v", r.URI, value, tool, arguments)
	}
}
