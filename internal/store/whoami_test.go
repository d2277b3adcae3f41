package store_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
)

func TestWhoAmI(t *testing.T) {
	forbidden := answer(403, `{"error":{"code":"forbidden","message":"no"}}`)
	readable := answer(200, `{"data":{"currency":"USD"}}`)
	for name, c := range map[string]struct {
		me, settings http.HandlerFunc
		// id is the start of the caller's id, and empty for a refusal.
		id  string
		all bool
	}{
		"session":              {answer(200, `{"data":{"superuser":{"id":7,"rights":["orders.read"]}}}`), forbidden, "user:7", false},
		"api key":              {answer(200, `{"data":{"superuser":{"id":0,"rights":["orders.read"]}}}`), forbidden, "storekey:", false},
		"agent key":            {answer(200, `{"data":{"superuser":{"id":0,"role":"agent","rights":["orders.read"]}}}`), forbidden, "storekey:", false},
		"static token":         {forbidden, readable, "token", true},
		"another store's key":  {forbidden, forbidden, "", false},
		"vendor":               {answer(403, `{"error":{"code":"vendor_scope","message":"no"}}`), readable, "", false},
		"not on the team":      {answer(403, `{"error":{"code":"not_a_member","message":"no"}}`), readable, "", false},
		"a proxy's 403":        {answer(403, `Forbidden`), readable, "", false},
		"settings are garbage": {forbidden, answer(200, `{"data":{}}`), "", false},
		"nobody":               {answer(200, `{"data":{}}`), readable, "", false},
	} {
		t.Run(name, func(t *testing.T) {
			mux := http.NewServeMux()
			mux.Handle("GET /api/admin/me", c.me)
			mux.Handle("GET /api/admin/settings", c.settings)
			caller, err := newClient(t, store.Config{Handler: mux}).WhoAmI(store.WithToken(t.Context(), token))
			if (err != nil) != (c.id == "") || !strings.HasPrefix(caller.ID, c.id) || strings.Contains(caller.ID, token) {
				t.Fatalf("got %+v, %v; want id %q", caller, err, c.id)
			}
			if caller.ReadOnly != (name == "agent key") || caller.Has("orders.refund") != c.all || caller.Has("orders.read") != (c.id != "") {
				t.Errorf("wrong rights: %+v", caller)
			}
		})
	}
}
