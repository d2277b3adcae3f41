package sandbox

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestTheDocumentDescribesEveryRoute(t *testing.T) {
	t.Parallel()
	var doc struct {
		Paths map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal(openAPI(), &doc); err != nil {
		t.Fatal(err)
	}
	for _, rt := range routes {
		op := string(doc.Paths[rt.path][strings.ToLower(rt.method)])
		if op == "" || strings.Contains(op, "adminToken") == rt.access.public || strings.Count(op, `"in":"path"`) != strings.Count(rt.path, "{") {
			t.Errorf("%s %s: %s", rt.method, rt.path, op)
		}
	}
	for _, c := range []struct{ method, path, want string }{
		{"get", "/api/admin/orders", `"in":"query","name":"payment_status"`},
		{"patch", "/api/admin/variants/{id}", `"cost_minor":{"minimum":0,"nullable":true,"type":"integer"}`},
		{"post", "/api/admin/discounts", `"required":["title","kind"]`},
	} {
		if op := string(doc.Paths[c.path][c.method]); !strings.Contains(op, c.want) {
			t.Errorf("%s %s lacks %s: %s", c.method, c.path, c.want, op)
		}
	}
}
