package mcp_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/console"

	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp"
	"github.com/gocommerce-mcp/gocommerce-mcp/ext/mcp/testdata/standin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestGetSaysThatThereIsNoStream(t *testing.T) {
	in := startWith(t, mcp.Config{})
	for _, route := range []string{adminRoute, publicRoute} {
		response := in.Do(t, http.MethodGet, route, "", "Accept: text/event-stream")
		response.Want(t, http.StatusMethodNotAllowed, "send MCP messages with POST")
	}
}

func TestPreflightOnThePublicRoute(t *testing.T) {
	const allowed = "https://admin.example.com"
	browser := startWith(t, mcp.Config{AllowedOrigins: []string{allowed}}).As("")
	response := browser.Do(t, http.MethodOptions, publicRoute, "", "Origin: "+allowed)
	response.Want(t, http.StatusNoContent)
	testkit.Equal(t, "allowed origin", response.Header.Get("Access-Control-Allow-Origin"), allowed)
	browser.Do(t, http.MethodOptions, publicRoute, "", "Origin: https://other.example.com").Want(t, http.StatusForbidden)
}

func TestInnerCallsKeepTheBrand(t *testing.T) {
	in := startWith(t, mcp.Config{Tools: []mcp.Tool{whoAmI}})
	standin.For(in.app).SetBrand(firstStore, in.URL[len("http://"):])
	operator := in.operator(t, firstStore, "agent.dispatch", "orders.read")
	for _, route := range []string{adminRoute, publicRoute} {
		call(t, operator, route, "get_order", `{"id":2}`).OK(t)
		call(t, operator, route, "who_am_i", `{}`).OK(t)
	}

	standin.For(in.app).SetBrand(firstStore, "other.example.com")
	stranger := in.operator(t, firstStore, "agent.dispatch")
	send(t, stranger, publicRoute, listTools).Want(t, http.StatusForbidden, "another brand")
}

func TestConsoleHelpsAnAccountWithoutAPassword(t *testing.T) {
	page := startWith(t, mcp.Config{}).As("").Do(t, http.MethodGet, publicRoute+"/console", "")
	page.Want(t, http.StatusOK, "has no password", "password reset", "has the right agent.read")
}

func TestTheAppMountsEveryRouteOfTheConsole(t *testing.T) {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	testkit.Check(t, json.Unmarshal(mcp.New(mcp.Config{}).OpenAPI(), &document))
	var listed []string
	for path, methods := range document.Paths {
		for method := range methods {
			if strings.HasPrefix(path, adminRoute+"/") {
				listed = append(listed, strings.ToUpper(method)+" "+path)
			}
		}
	}
	slices.Sort(listed)
	testkit.Equal(t, "routes", strings.Join(listed, "\n"), strings.Join(console.Routes(), "\n"))
}

func TestTheConsoleReviewsAndRunsInsideAnApp(t *testing.T) {
	in := startWith(t, mcp.Config{})
	owner := in.operator(t, firstStore, "agent.read", "agent.dispatch", "orders.read", "orders.refund")
	made := send(t, owner, adminRoute+"/keys", `{"name":"helpdesk","profile":"support"}`)
	made.Want(t, http.StatusOK)
	call(t, in.As(made.Body.Get("data.secret").Text()), publicRoute, "refund_order", `{"order_id":6,"amount_minor":15000}`).Refused(t, "held for approval")
	approval := adminRoute + "/approvals/" + string(owner.Data(t, adminRoute+"/approvals").Get("0.id"))
	review := owner.Data(t, approval+"/review")
	review.Want(t, `{"would":"run","fresh":true}`)
	send(t, owner, approval+"/approve", `{"run":true,"seen":`+review.Get("seen")+`}`).Want(t, http.StatusOK, `"status":"used"`)
	testkit.Contains(t, string(owner.Data(t, adminRoute+"/activity?period=today").Get("entries.0.approver.name")), "@")
}
