package dispatcher

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A selected row has a fault just if it has a NULL. Its values stay as they are, but for flags and JSON text.
func FuzzSelectedValues(f *testing.F) {
	f.Add(`{"id":7,"name":"[1]","active":1,"lines":"[{\"sku\":\"A\"}]"}`)
	f.Add(`{"id":1,"name":"null","active":2,"lines":"null"}`)
	f.Add(`{"id":9007199254740993,"name":"a\nb","active":0,"lines":"{"}`)
	f.Add(`{"id":null,"name":1.5,"active":"1","lines":0}`)
	doc, _ := jsonvalue.ParseObject([]byte(`{"type":"object","properties":{
		"id":{"type":"integer"},"name":{"type":"string"},"active":{"type":"boolean"},"lines":{"type":"array","items":{"type":"string"}}}}`))
	arguments, problems := schema.New(doc)
	if len(problems) > 0 {
		f.Fatal(problems)
	}
	columns := []string{"id", "name", "active", "lines"}
	f.Fuzz(func(t *testing.T, text string) {
		var selected jsonvalue.Object
		if json.Unmarshal([]byte(text), &selected) != nil || selected == nil {
			return
		}
		row := selection{columns, []jsonvalue.Object{maps.Clone(selected)}}.asArguments(arguments.Type(""))[0]
		hasNull := false
		for _, name := range columns {
			was, is := selected[name], row.sent[name]
			hasNull = hasNull || was == nil || is == nil
			_, wasText := was.(string)
			isFlag := name == "active" && ((was == 0 && is == false) || (was == 1 && is == true))
			if !jsonvalue.Equal(was, is) && !isFlag && (name != "lines" || !wasText) {
				t.Errorf("%s was %v, and is %v", name, was, is)
			}
		}
		if hasNull != (row.fault != nil) {
			t.Errorf("the arguments are %v, with the fault %v", row.sent, row.fault)
		}
	})
}
