package conformance

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const providerPackage = "node_modules/@openai/agents/package.json"

// A verdict has each library's reason for refusing a tool, or "".
type verdict struct{ Name, OpenAI, Gemini string }

func askProviders(t *testing.T, tools []kit.JSON) (verdicts []verdict) {
	t.Helper()
	var list []json.RawMessage
	for _, tool := range tools {
		list = append(list, json.RawMessage(tool))
	}
	cmd := node(t, "providers.mjs")
	cmd.Stdin, cmd.Stderr = strings.NewReader(string(kit.Encode(t, list))), t.Output()
	out, err := cmd.Output()
	kit.Check(t, err)
	kit.Check(t, json.Unmarshal(out, &verdicts))
	kit.Equal(t, "verdicts", len(verdicts), len(tools))
	return verdicts
}

func TestProvidersTakeEveryBuiltInTool(t *testing.T) {
	t.Parallel()
	needNode(t, providerPackage)
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	tools := kit.Tools(t, home.Stdio(t, "--toolsets", "all")).Items()
	all := kit.JSON(home.Run(t, "list", "--tools", "builtin", "--toolsets", "all", "--json").Stdout).Get("tools").Items()
	kit.Equal(t, "tools that the store can run", len(tools), len(all))
	for _, profile := range []string{"analyst", "support", "merchandiser", "manager"} {
		tools = append(tools, kit.Tools(t, home.Stdio(t, "--profile", profile)).Items()...)
	}
	for _, v := range askProviders(t, tools) {
		want := verdict{Name: v.Name}
		if v.Name == "batch" {
			// A row has the arguments of any tool, so the library must send this one without strict mode.
			want.OpenAI = "Error converting MCP schema to strict mode: object"
		}
		kit.Equal(t, v.Name, v, want)
	}
	t.Logf("%d tools, in %d listings", len(all), len(tools))
}

// Each is the schema of one optional argument. Together they use every keyword that a tool file can.
var probes = map[string]string{
	"annotated":  `{type: string, title: T, description: D, default: a, examples: [a], deprecated: true, readOnly: true, writeOnly: true, $comment: c}`,
	"text":       `{type: string, minLength: 1, maxLength: 9, pattern: a, format: email, contentEncoding: base64, contentMediaType: text/plain}`,
	"number":     `{type: number, minimum: 0, maximum: 9, exclusiveMinimum: 0, exclusiveMaximum: 9, multipleOf: 2}`,
	"list":       `{type: array, items: {type: string}, minItems: 1, maxItems: 2, uniqueItems: true}`,
	"object":     `{type: object, required: [a], properties: {a: {type: string}, b: {type: string}}, minProperties: 1, maxProperties: 2}`,
	"enum":       `{enum: [1, a]}`,
	"const":      `{const: a}`,
	"untyped":    `{}`,
	"own":        `{type: string, x-mine: 1}`,
	"ref":        `{$ref: "#/$defs/word"}`,
	"anyOf":      `{description: D, anyOf: [{type: string}, {type: integer}]}`,
	"anyOfNull":  `{anyOf: [{type: string}, {type: "null"}]}`,
	"anyOfWhole": `{anyOf: [{type: string}, {type: object, required: [a], properties: {a: {type: string}}}]}`,

	"onlyNull":              `{type: "null"}`,
	"anyOfTyped":            `{type: string, anyOf: [{minLength: 3}, {maxLength: 1}]}`,
	"anyOfBounded":          `{minLength: 1, anyOf: [{type: string}, {type: integer}]}`,
	"anyOfOptional":         `{anyOf: [{type: string}, {type: object, properties: {a: {type: string}}}]}`,
	"refToRefused":          `{$ref: "#/$defs/either"}`,
	"oneOf":                 `{oneOf: [{type: string}, {type: integer}]}`,
	"allOf":                 `{allOf: [{type: string}]}`,
	"not":                   `{type: string, not: {const: a}}`,
	"if":                    `{type: string, if: {const: a}}`,
	"then":                  `{type: string, then: {const: a}}`,
	"else":                  `{type: string, else: {const: a}}`,
	"contains":              `{type: array, items: {type: string}, contains: {const: a}}`,
	"minContains":           `{type: array, items: {type: string}, minContains: 1}`,
	"maxContains":           `{type: array, items: {type: string}, maxContains: 1}`,
	"prefixItems":           `{type: array, items: {type: string}, prefixItems: [{type: integer}]}`,
	"unevaluatedItems":      `{type: array, items: {type: string}, unevaluatedItems: false}`,
	"patternProperties":     `{type: object, properties: {a: {type: string}}, patternProperties: {b: {type: string}}}`,
	"propertyNames":         `{type: object, properties: {a: {type: string}}, propertyNames: {maxLength: 1}}`,
	"unevaluatedProperties": `{type: object, properties: {a: {type: string}}, unevaluatedProperties: false}`,
	"dependentRequired":     `{type: object, properties: {a: {type: string}}, dependentRequired: {a: [a]}}`,
	"dependentSchemas":      `{type: object, properties: {a: {type: string}}, dependentSchemas: {a: {required: [a]}}}`,

	"openObject": `{type: object}`,
	"map":        `{type: object, additionalProperties: {type: string}}`,
}

// An open object cannot be written in another way, so a warning would have no cure.
var refusedWithoutWarning = []string{"openObject", "map"}

const probeTool = `name: %s
description: A probe.
service: store.settings
rights: []
mutating: false
arguments:
  type: object
  oneOf: [{required: [x]}, {not: {required: [x]}}]
  $defs: {word: {type: string}, either: {oneOf: [{type: string}, {type: integer}]}}
  properties:
    x: %s
input: {}
result: toJSON(args.x)
`

func TestValidateWarnsOfWhatProvidersRefuse(t *testing.T) {
	t.Parallel()
	needNode(t, providerPackage)
	home := kit.NewStore(t, kit.StoreConfig{}).Home(t)
	home.Tools = filepath.Join(home.Dir, "tools")
	for name, schema := range probes {
		kit.WriteFile(t, filepath.Join(home.Tools, name+".yaml"), fmt.Sprintf(probeTool, name, schema))
	}
	validation := home.Run(t, "validate", "--format", "json", home.Tools)
	validation.Want(t, 0)
	warned := kit.JSON(validation.Stdout).Get("findings").Column("file")
	verdicts := askProviders(t, kit.Tools(t, home.Stdio(t)).Items())
	kit.Equal(t, "probes", len(verdicts), len(probes))
	for _, v := range verdicts {
		t.Logf("%-22s openai: %-5t gemini: %t", v.Name, v.OpenAI == "", v.Gemini == "")
		flagged := slices.Contains(warned, filepath.Join(home.Tools, v.Name+".yaml")) || slices.Contains(refusedWithoutWarning, v.Name)
		if flagged != (v.OpenAI+v.Gemini != "") {
			t.Errorf("%s: flagged is %t, but the libraries say %+v", v.Name, flagged, v)
		}
	}
}
