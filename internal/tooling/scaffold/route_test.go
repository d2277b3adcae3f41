package scaffold_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/scaffold"
)

func invoices(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile("testdata/invoices.json")
	kit.Check(t, err)
	return string(data)
}

func fromRoute(t *testing.T, document, pattern string) (*scaffold.Draft, error) {
	t.Helper()
	route, err := store.ParseNewRoute(pattern)
	kit.Check(t, err)
	return scaffold.FromRoute([]byte(document), "own", route, []string{"orders.read"})
}

// decoded returns a draft's tool, with the service's file in place of its name.
func decoded(t *testing.T, draft *scaffold.Draft) kit.JSON {
	t.Helper()
	files := filesOf(t, draft)
	var service, tool map[string]any
	kit.Check(t, yaml.Unmarshal(files[0].Text, &service))
	kit.Check(t, yaml.Unmarshal(files[1].Text, &tool))
	kit.Equal(t, "the tool's service", tool["service"], service["name"])
	kit.Equal(t, "has an effect to fill in", strings.Contains(string(files[0].Text), "\n# effect:\n"), tool["mutating"] == true)
	tool["service"] = service
	return kit.Encode(t, tool)
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	for pattern, want := range map[string]kit.JSON{
		"POST /api/admin/x/invoices/{invoice}/credit-notes": `{
			"description": "Issue a credit note. Needs ` + "`orders.refund`" + `: see #credits. mutating: false --- *not an alias, {nor: a map}",
			"service": {"route": "POST /api/admin/x/invoices/{id}/credit-notes", "query": ["notify"],
				"input": {"properties": {"dry_run": {"type": "boolean"}}}, "output": {"properties": {"id": {"type": "integer"}}}},
			"mutating": true,
			"arguments": {"required": ["amount_minor", "id", "number"], "properties": {
				"id": {"type": "integer", "format": null, "description": "The invoice."},
				"amount_minor": {"exclusiveMinimum": 0, "minimum": null, "maximum": 100000000},
				"reason": {"type": "string", "enum": ["damaged", "no", "1.0"], "description": "true"},
				"memo": {"format": null, "pattern": null, "description": "Shown to the customer, as is: # and all."},
				"notify": {"default": null, "description": "Email the customer. Default: false."},
				"tags": {"items": {}}, "payee": {"type": null}, "dry_run": null,
				"lines": {"items": {"required": ["sku"], "properties": {"parts": {"items": {"type": "object", "properties": null}}}}}}},
			"input": {"dry_run": "args.request_dry_run"},
			"tests": [{"args": {"number": "CN-7"}, "replies": {"own": {"body": {"data": {"id": 1}}}}}]}`,
		"GET /api/admin/x/invoices": `{
			"service": {"query": null}, "mutating": false, "arguments": {"properties": {"ids": {"type": "string"}}},
			"input": {"filter[status]": "args.filter_status", "store": null},
			"tests": [{"expect": ["request.path == \"/api/admin/x/invoices\"", "result[0].id == 1"]}]}`,
		"PUT /api/admin/x/invoices/{id}": `{
			"service": {"route": "PUT /api/admin/x/invoices/{path_id}"}, "input": {"id": "args.id", "path_id": "args.path_id"}}`,
	} {
		draft, err := fromRoute(t, invoices(t), pattern)
		kit.Check(t, err)
		decoded(t, draft).Want(t, want)
	}
}

// slips has one sound route, /notes, which reaches its fields in each way that a reference can.
const slips = `
openapi: 3.0.3
paths:
  /api/admin/x/notes: {$ref: "#/x-paths/notes"}
  /api/admin/x/pages:
    get: {parameters: [{name: page, in: query, schema: {type: integer}}]}
  /api/admin/x/dangling:
    post: {requestBody: {$ref: "#/components/requestBodies/Gone"}}
  /api/admin/x/external:
    post: {requestBody: {$ref: "other.yaml#/Body"}}
  /api/admin/x/misshapen:
    get: {parameters: none}
x-paths:
  notes:
    get: {responses: {200: {$ref: "#/components/responses/Gone"}}}
    post:
      parameters: [{$ref: "#/paths/~1api~1admin~1x~1pages/get/parameters/0"}]
      requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/Note"}}}}
      responses:
        200: {description: Done.}
        404: {$ref: "#/components/responses/Gone"}
components:
  schemas:
    Note:
      type: object
      required: [due]
      properties:
        due: {$ref: "#/components/schemas/Task/properties/due"}
        reply: {$ref: "#/components/schemas/Note"}
    Task: {properties: {due: {type: string, example: 2026-01-31}}}
    Unused: {$ref: "#/components/schemas/Gone"}
`

func TestSlipsElsewhereInTheDocumentStopNothing(t *testing.T) {
	t.Parallel()
	draft, err := fromRoute(t, slips, "POST /api/admin/x/notes")
	kit.Check(t, err)
	decoded(t, draft).Want(t, `{
		"arguments": {"properties": {"page": {"type": "integer"}, "due": {"type": "string"}, "reply": {"type": "object"}}},
		"tests": [{"args": {"due": "2026-01-31"}}]}`)
}

func TestRoutesThatCannotBeDrafted(t *testing.T) {
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a reference was fetched") }))
	defer other.Close()
	external := strings.Replace(invoices(t), "#/components/schemas/NoteInput", other.URL+"/note.json", 1)
	for _, c := range []struct{ document, pattern, want string }{
		{invoices(t), "POST /api/admin/x/invoices/{id}/credit-note", "nearest are:\n  POST /api/admin/x/invoices/{id}/credit-notes\n"},
		{invoices(t), "POST /api/admin/x/invoices/{id}/scan", "takes no JSON body"},
		{external, "POST /api/admin/x/invoices/{id}/credit-notes", "external reference"},
		{slips, "POST /api/admin/x/dangling", "Gone"},
		{"<html>", "GET /api/admin/x/invoices", "cannot be read"},
		{"{}", "GET /api/admin/x/invoices", "lists no paths"},
	} {
		_, err := fromRoute(t, c.document, c.pattern)
		kit.Contains(t, fmt.Sprint(err), c.want)
	}
}
