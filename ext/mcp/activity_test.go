package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	gocommerce "github.com/itswadesh/gocommerce/core"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestUndoSearchAndTheMonthInsideAnApp(t *testing.T) {
	in := start(t, gocommerce.Config{DBURL: twoStores(t)}, mcp.New(mcp.Config{}))
	owner := in.operator(t, firstStore, "agent.read", "catalog.read", "catalog.write")
	agent := in.key(t, "agent.dispatch", "catalog.read", "catalog.write")
	call(t, agent, adminRoute, "set_variant_price", `{"variant_id":2,"price_minor":2500}`).OK(t)
	found := owner.Data(t, adminRoute+"/activity?q=mug-001").Get("entries")
	found.Want(t, `[{"headline":"Change the price of MUG-001 from $24.00 to $25.00"}]`)

	all := `{"since":"2020-01-01T00:00:00Z","caller":` + found.Get("0.who.id")
	preview := send(t, owner, adminRoute+"/undo", all+`,"dry_run":true}`).Body.Get("data.preview")
	call(t, agent, adminRoute, "set_variant_price", `{"variant_id":1,"price_minor":4100}`).OK(t)
	send(t, owner, adminRoute+"/undo", all+`,"preview":`+preview+`}`).Body.Want(t, `{"data":{"counts":{"undone":1}}}`)
	owner.Data(t, "/api/admin/products/1").Get("variants.0.price").Want(t, `{"amount_minor":4100}`)
	owner.Data(t, "/api/admin/products/2").Get("variants.0.price").Want(t, `{"amount_minor":2400}`)

	owner.Data(t, adminRoute+"/month").Get("series.0.total").Want(t, `{"amount":2}`)
	owner.Do(t, http.MethodGet, adminRoute+"/export?q=MUG-001", "").Want(t, http.StatusOK, "Undone", "to undo an earlier change")

	neighbour := in.operator(t, secondStore, "agent.read")
	neighbour.Data(t, adminRoute+"/activity?q=mug-001").Want(t, `{"entries":[]}`)
	neighbour.Data(t, adminRoute+"/month").Get("series.0.total").Want(t, `{"amount":0}`)
	testkit.Equal(t, "another store's export has the row", strings.Contains(string(neighbour.Do(t, http.MethodGet, adminRoute+"/export", "").Body), "MUG"), false)
}
