package registry_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/big"
	"os"
	"path"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/toolfile"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

func addToolFiles(f *testing.F, dir string) {
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".yaml" {
			return err
		}
		data, err := fs.ReadFile(files, name)
		f.Add(string(data))
		return err
	})
	if err != nil {
		f.Fatal(err)
	}
}

func FuzzLoad(f *testing.F) {
	addToolFiles(f, "../tools.d")
	addToolFiles(f, "../examples")
	f.Add("a: &a {b: 1}\nc: {<<: *a}\n? d")
	f.Fuzz(func(t *testing.T, text string) {
		set, findings := loadText(text)
		if (set == nil) != (findings.Err() != nil) {
			t.Fatalf("loaded = %t with the findings:\n%s", set != nil, findings)
		}
		for _, at := range findings {
			wantInside(t, text, at)
		}
		if set == nil {
			return
		}
		for _, tool := range set.All() {
			wantObjectSchema(t, tool.Listing(new(registry.Profile), "").InputSchema)
			if output := tool.OutputSchema(); output != nil {
				wantObjectSchema(t, output)
			}
		}
	})
}

func wantInside(t *testing.T, text string, at toolfile.Finding) {
	t.Helper()
	lines := strings.Split(toolfile.Parse("", []byte(text)).Text, "\n")
	if at.Line < 1 || at.Line > len(lines) || at.Column < 1 || at.Column > utf8.RuneCountInString(lines[at.Line-1])+1 {
		t.Errorf("outside the file: %s", at)
	}
}

func wantObjectSchema(t *testing.T, published json.RawMessage) {
	t.Helper()
	v, err := jsonvalue.Decode(published)
	doc, _ := v.(map[string]any)
	if err != nil || doc["type"] != "object" {
		t.Fatalf("published %s: %v", published, err)
	}
	if _, problems := schema.New(doc); len(problems) > 0 {
		t.Errorf("published %s: %+v", published, problems)
	}
}

// FuzzArguments reads arguments against the schemas of the built-in tools.
func FuzzArguments(f *testing.F) {
	set, _ := registry.Options{}.Load(nil)
	published := make([]*schema.Schema, len(set.All()))
	for i, tool := range set.All() {
		doc, _ := jsonvalue.Decode(tool.Listing(new(registry.Profile), "").InputSchema)
		published[i], _ = schema.New(doc.(map[string]any))
		for _, c := range tool.Cases {
			f.Add(uint8(i), string(c.Arguments))
		}
		f.Add(uint8(i), `{"order_id":"9007199254740993.0"}`)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		i := int(which) % len(set.All())
		arguments := set.All()[i].Arguments
		v, _ := jsonvalue.Parse([]byte(text))
		sent, isObject := v.(map[string]any)
		if !isObject {
			return
		}
		before := string(jsonvalue.MustEncode(sent))
		args, err := arguments.ReadObject(sent)
		repeated, repeatedErr := arguments.ReadObject(sent)
		if after := string(jsonvalue.MustEncode(sent)); after != before {
			t.Errorf("reading changed %s to %s", before, after)
		}
		if fmt.Sprint(err) != fmt.Sprint(repeatedErr) || !reflect.DeepEqual(args, repeated) {
			t.Fatalf("first %v, %v; then %v, %v", args, err, repeated, repeatedErr)
		}
		if err != nil {
			return
		}
		if err := published[i].Validate(args); err != nil {
			t.Errorf("accepted %v against the published schema: %v", args, err)
		}
		if again, err := arguments.ReadObject(args); err != nil || !reflect.DeepEqual(again, args) {
			t.Errorf("%v read again is %v, %v", args, again, err)
		}
		wantExactIntegers(t, text, args)
	})
}

func wantExactIntegers(t *testing.T, text string, args map[string]any) {
	t.Helper()
	var written map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &written); err != nil {
		t.Fatalf("accepted %s: %v", text, err)
	}
	for name, raw := range written {
		n, isInt := args[name].(int)
		if !isInt || string(raw) == "null" {
			continue
		}
		digits := string(raw)
		_ = json.Unmarshal(raw, &digits) // only a quoted number changes
		if exact, ok := new(big.Rat).SetString(strings.TrimSpace(digits)); !ok || exact.Cmp(big.NewRat(int64(n), 1)) != 0 {
			t.Errorf("%s was read as %d", raw, n)
		}
	}
}

// FuzzRefund follows arguments to the wire, where no amount means all the money.
func FuzzRefund(f *testing.F) {
	set, _ := registry.Options{}.Load(nil)
	tool := set.Tool("refund_order")
	endpoint := tool.Request.Service.Route
	for _, amount := range []string{"500", "null", "0", `"0"`, `"5e2"`, `"null"`, "0.4", `""`, `1,"reason":"x"`} {
		f.Add(`{"order_id":3,"amount_minor":` + amount + "}")
	}
	f.Add(`{"order_id":3}`)
	f.Fuzz(func(t *testing.T, text string) {
		v, _ := jsonvalue.Parse([]byte(text))
		sent, _ := v.(map[string]any)
		args, err := tool.Arguments.ReadObject(sent)
		if err != nil {
			return
		}
		input, err := tool.Request.Build(expression.Scope{"args": args}, sent)
		if err != nil {
			return
		}
		request, err := endpoint.Request(input)
		if err != nil {
			t.Fatalf("%v was built and cannot be sent: %v", input, err)
		}
		var body struct {
			Amount int `json:"amount_minor"`
		}
		err = json.Unmarshal(request.Body, &body)
		want, _ := args["amount_minor"].(int)
		if _, given := sent["amount_minor"]; err != nil || given != (body.Amount > 0) || body.Amount != want {
			t.Errorf("%s sent %s (%v)", text, request.Body, err)
		}
		if want := fmt.Sprintf("/orders/%d/", args["order_id"]); !strings.Contains(request.Target, want) {
			t.Errorf("%s went to %s", text, request.Target)
		}
	})
}
