package e2e

import (
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const archiveProduct = `name: archive_product
description: Take a product off sale.
service: products.update
rights: [catalog.write]
mutating: true
arguments:
  type: object
  required: [product_id]
  properties:
    product_id: {type: integer, minimum: 1}
input:
  id: args.product_id
  status: '"archived"'
result: |
  {id: data.id, status: data.status}
`

func TestATwentiethToolIsOneFile(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	copyTools(t, home)
	server := home.Serve(t)
	wantNames(t, kit.Tools(t, server), allTools...)
	server.Stop(t).Want(t, 0)

	addTool(t, home, "archive_product.yaml", archiveProduct)
	addTool(t, home, ".archive_product.yaml.swp", "\x00an editor's scratch")
	addTool(t, home, "archive_product.yaml~", archiveProduct)
	server = home.Serve(t)
	kit.Contains(t, server.Banner, "20 tools", "archive_product")
	wantNames(t, kit.Tools(t, server), append([]string{"archive_product"}, allTools...)...)
	server.Call(t, "archive_product", `{"product_id":2}`).OK(t).Want(t, `{"id":2,"status":"archived"}`)
	store.Admin.Data(t, "/api/admin/products/2").Want(t, `{"status":"archived"}`)
	server.Trail(t, "").Want(t, `[{"tool":"archive_product","outcome":"ok"}]`)
}

func TestABadToolFileStopsTheStart(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	copyTools(t, home)
	addTool(t, home, "bad.yaml", strings.Replace(archiveProduct, "data.status", "data.staus", 1))
	for _, args := range [][]string{home.Args("serve", "--listen=127.0.0.1:0"), home.Args("stdio")} {
		exit := home.Run(t, args...)
		exit.Want(t, 1, "bad.yaml:15:", "staus", "status")
		kit.Equal(t, "standard output", exit.Stdout, "")
	}
	home.Run(t, "validate", home.Tools).Want(t, 1, "bad.yaml:15:")
}

const echoArguments = `name: echo
description: Answer with the arguments.
service: store.settings
rights: []
mutating: false
arguments:
  type: object
  $defs:
    count: {type: integer, minimum: 1}
  anyOf: [{required: [units]}, {required: [gift]}]
  properties:
    units: {$ref: "#/$defs/count"}
    gift: {type: boolean, default: true}
input: {}
result: args
`

func TestSchemasArePublishedPlainAndStillEnforced(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	copyTools(t, home)
	addTool(t, home, "echo.yaml", echoArguments)
	server := home.Serve(t)

	schemas := map[string]kit.JSON{}
	for _, tool := range kit.Tools(t, server).Items() {
		name, schema := tool.Get("name").Text(), tool.Get("inputSchema")
		schemas[name] = schema
		schema.Want(t, `{"type":"object","properties":{},"anyOf":null,"oneOf":null,"allOf":null}`)
		kit.Equal(t, name+" has a $ref", strings.Contains(string(schema), "$ref"), false)
	}
	// Each fits the other only if they are equal, whatever the order of keys.
	kit.JSON(`{"type":"object","properties":{},"additionalProperties":false}`).Want(t, schemas["store_info"])
	schemas["echo"].Want(t, `{"properties":{"units":{"type":"integer","minimum":1}}}`)

	server.Call(t, "echo", `{"units":0}`).Refused(t, "units")
	server.Call(t, "echo", `{"units":2}`).OK(t).Want(t, `{"units":2,"gift":true}`)
	server.Call(t, "echo", `{"gift":false}`).OK(t).Want(t, `{"gift":false}`)
}

func TestStructuredContentIsAlwaysAnObject(t *testing.T) {
	t.Parallel()
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	copyTools(t, home)
	cases := []struct {
		name, result string
		want         kit.JSON
	}{
		{"a_list", "data.languages", `["en","es"]`},
		{"a_number", "len(data.languages)", `2`},
		{"nothing", "nil", `null`},
	}
	for _, c := range cases {
		addTool(t, home, c.name+".yaml",
			"name: "+c.name+"\ndescription: A bare value.\nservice: store.settings\nrights: []\nmutating: false\nresult: "+c.result+"\n")
	}
	server := home.Serve(t)
	for _, c := range cases {
		reply := server.Call(t, c.name, `{}`)
		kit.Equal(t, c.name+" as text", reply.OK(t), c.want)
		kit.Equal(t, c.name+" structured", reply.Get("result.structuredContent"), `{"result":`+c.want+`}`)
	}
}
