package schema

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

func parse(t *testing.T, text string) object {
	t.Helper()
	v, err := jsonvalue.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v.(object)
}

func compile(t *testing.T, text string) *Schema {
	t.Helper()
	s, problems := New(parse(t, text))
	if s == nil {
		t.Fatalf("%+v", problems)
	}
	return s
}

const (
	byID    = `{"required":["id"],"properties":{"id":{"type":"integer","minimum":1}}}`
	product = `{"properties":{"title":{"type":"string"},"price_minor":{"type":"integer"},"on":{"type":"boolean"},
		"tags":{"type":"array","items":{"type":"string"}},"day":{"type":"string","format":"date"},
		"lines":{"type":"array","items":{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}}}}`
	paged  = `{"properties":{"limit":{"type":"integer","default":50},"note":{"type":["string","null"]}}}`
	either = `{"properties":{"id":{"type":"integer"},"sku":{"type":"string"}},"oneOf":[{"required":["id"]},{"required":["sku"]}]}`
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ schema, args, want string }{
		{byID, `{"id":"12"}`, `{"id":12}`},
		{byID, `{"id":12.0}`, `{"id":12}`},
		{byID, `{"id":"9007199254740993"}`, `{"id":9007199254740993}`},
		{product, `{"title":"12345","tags":"[\"a\",\"b\"]","price_minor":"900"}`, `{"price_minor":900,"tags":["a","b"],"title":"12345"}`},
		{product, `{"title":12345,"on":"false"}`, `{"on":false,"title":"12345"}`},
		{product, `{"title":null,"price_minor":0,"on":false}`, `{"on":false,"price_minor":0}`},
		{product, `{"lines":[{"n":"2"}]}`, `{"lines":[{"n":2}]}`},
		{paged, `{}`, `{"limit":50}`},
		{paged, `{"limit":null,"note":null}`, `{"limit":50,"note":null}`},
		{paged, `{"limit":0}`, `{"limit":0}`},
		{either, `{"id":1,"sku":null}`, `{"id":1}`},
		{`{"additionalProperties":{"type":"integer"}}`, `{"x":"1"}`, `{"x":1}`},
	} {
		args := parse(t, c.args)
		got, err := compile(t, c.schema).ReadObject(args)
		if err != nil || jsonvalue.Show(got) != c.want {
			t.Errorf("Read(%s) = %s, %v; want %s", c.args, jsonvalue.Show(got), err, c.want)
		}
		if jsonvalue.Show(args) != jsonvalue.Show(parse(t, c.args)) {
			t.Errorf("Read changed %s", c.args)
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ schema, args, want string }{
		{byID, `{"id":"10x"}`, `id: must be an integer, not "10x"`},
		{byID, `{"id":"1.5"}`, `id: must be an integer, not "1.5"`},
		{byID, `{"id":""}`, `id: must be an integer, not ""`},
		{byID, `{"id":"012"}`, `id: must be an integer`},
		{byID, `{"id":"null"}`, `id: must be an integer`},
		{byID, `{"id":"1e9999999"}`, `id: must be an integer`},
		{byID, `{"id":true}`, `id: must be an integer`},
		{byID, `{"id":0}`, `id: must be >= 1`},
		{byID, `{"id":null}`, `id: is required and cannot be null`},
		{byID, `{}`, `id: is required`},
		{byID, `{"id":1,"toolCallId":"c1"}`, `unknown argument "toolCallId"; expected one of id`},
		{product, `{"price":null}`, `did you mean "price_minor"?`},
		{product, `{"price_minor":19.99}`, `whole minor units`},
		{product, `{"price_minor":"19.99"}`, `whole minor units`},
		{product, `{"tags":"\"[]\""}`, `tags: must be a list`},
		{product, `{"tags":[null]}`, `tags[0]: must be a string`},
		{product, `{"lines":[{"n":1},{"n":1,"m":1}]}`, `lines[1]: unknown argument "m"`},
		{product, `{"day":"2026-02-30"}`, `day: `},
		{either, `{}`, `give exactly one of id, sku`},
		{either, `{"id":1,"sku":"a"}`, `give exactly one of id, sku`},
		{`{"type":"object"}`, `{"a":1}`, `none is taken`},
	} {
		if _, err := compile(t, c.schema).ReadObject(parse(t, c.args)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("Read(%s): %v; want %q", c.args, err, c.want)
		}
	}
}

func TestPublished(t *testing.T) {
	for doc, want := range map[string]string{
		`{"type":"object"}`: `{"properties":{},"type":"object"}`,
		either:              `{"properties":{"id":{"type":"integer"},"sku":{"type":"string"}},"type":"object"}`,
		`{"allOf":[{"required":["a"],"properties":{"a":{"type":"string"}}}]}`:                                `{"properties":{"a":{"type":"string"}},"required":["a"],"type":"object"}`,
		`{"$defs":{"n":{"type":"integer","title":"N"}},"properties":{"a":{"$ref":"#/$defs/n","title":"A"}}}`: `{"properties":{"a":{"title":"A","type":"integer"}},"type":"object"}`,
		`{"$defs":{"n":{"minimum":5}},"properties":{"a":{"$ref":"#/$defs/n","minimum":1}}}`:                  `{"properties":{"a":{"allOf":[{"minimum":5},{"minimum":1}]}},"type":"object"}`,
		`{"properties":{"$ref":{"type":"string"},"definitions":{"type":"string"}}}`:                          `{"properties":{"$ref":{"type":"string"},"definitions":{"type":"string"}},"type":"object"}`,
	} {
		if got := string(jsonvalue.MustEncode(compile(t, doc).Published())); got != want {
			t.Errorf("%s\n got %s\nwant %s", doc, got, want)
		}
	}
}

func TestValidateSurvivesHugeNumbers(t *testing.T) {
	err := compile(t, byID).Validate(object{"id": json.Number("1e9999999")})
	if err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}
