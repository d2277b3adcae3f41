package e2e

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const unsupportedRevision = -32022

func TestASlashAndHEADAreServed(t *testing.T) {
	t.Parallel()
	_, server := serve(t, kit.StoreConfig{})
	for _, path := range []string{"/mcp/", "/x/mcp/", panelPath + "/"} {
		server.Do(t, http.MethodPost, path, listTools).Want(t, http.StatusOK, "get_order")
		server.As("").Do(t, http.MethodPost, path, listTools).Want(t, http.StatusUnauthorized)
	}
	server.Do(t, http.MethodPost, "/mcp/more", listTools).Want(t, http.StatusNotFound)
	for _, path := range []string{"/health", "/health/ready", "/x/mcp/console", kit.AuditPath} {
		server.Do(t, http.MethodHead, path, "").Want(t, http.StatusOK)
	}
	server.Do(t, http.MethodHead, "/mcp", "", "Accept: text/event-stream").Want(t, http.StatusMethodNotAllowed)
}

func TestAHostedOriginIsToldWhereToSignIn(t *testing.T) {
	t.Parallel()
	_, server := serve(t, kit.StoreConfig{}, "--public-url", "https://agents.example")
	const metadata = `resource_metadata="https://agents.example/.well-known/oauth-protected-resource/mcp"`
	for _, origin := range []string{"https://claude.ai", "https://chatgpt.com"} {
		for _, token := range []string{"", "wrong"} {
			response := server.As(token).Post(t, listTools, "Origin: "+origin)
			response.Want(t, http.StatusUnauthorized)
			challenge := response.Header.Get("WWW-Authenticate")
			kit.Contains(t, challenge, metadata)
			kit.Equal(t, "invalid_token", strings.Contains(challenge, `error="invalid_token"`), token != "")
		}
	}
}

func TestAnErrorWithoutAnIDFollowsItsRevision(t *testing.T) {
	t.Parallel()
	store, server := serve(t, kit.StoreConfig{})
	for _, revision := range everyRevision {
		stdio, id := store.Home(t).Stdio(t), kit.JSON("null")
		if revision >= olderRevision {
			id = ""
		}
		if revision == newerRevision {
			ask(t, stdio, "server/discover", `{`+newerMeta+`}`)
		} else {
			ask(t, stdio, "initialize", jsonf(`{"protocolVersion":%q}`, revision))
		}
		messages := []kit.JSON{`{oops`, "[" + ping + "]", oversized}
		for _, bad := range []string{"true", "null", "1.5", "[1]", "{}"} {
			messages = append(messages, jsonf(`{"jsonrpc":"2.0","id":%s,"method":"tools/call","params":{"name":"mark_order_paid","arguments":{"order_id":2}}}`, bad))
		}
		for _, message := range messages {
			response := server.Post(t, message, "Mcp-Protocol-Version: "+revision)
			kit.Equal(t, "the status is a 4xx", response.Status/100, 4)
			for _, reply := range []kit.JSON{response.Body, stdio.Send(t, message).JSON} {
				reply.Want(t, `{"error":{}}`)
				kit.Equal(t, revision+": the id", reply.Get("id"), id)
			}
		}
	}
	kit.Equal(t, "writes", store.Writes(), 0)
}

func TestNoListTakesACursor(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, via transport) {
		conn, _ := via.start(t, kit.NewStore(t, kit.StoreConfig{}).Home(t))
		for _, method := range []string{"tools/list", "prompts/list", "resources/list", "resources/templates/list"} {
			ask(t, conn, method, `{"cursor":"YQ=="}`).Fault(t, invalidParams, "cursor")
			ask(t, conn, method, `{"cursor":null}`).Want(t, `{"result":{"nextCursor":null}}`)
			ask(t, conn, method, `{"cursor":""}`).Want(t, `{"result":{}}`)
		}
	})
}

func TestAnUnknownRevisionRunsNothing(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := store.Home(t)
	copyTools(t, home)
	server, stdio := home.Serve(t), home.Stdio(t)
	const pay = `"name":"mark_order_paid","arguments":{"order_id":2}`
	for _, revision := range []string{"1999-01-01", "2025-12-01", "2099-01-01", "latest"} {
		header := "Mcp-Protocol-Version: " + revision
		for _, message := range []kit.JSON{kit.Request(1, "tools/call", `{`+pay+`}`), listTools, ping, notification} {
			server.Post(t, message, header).Want(t, http.StatusBadRequest, "not supported")
		}
		stream := server.Do(t, http.MethodGet, "/mcp", "", header, "Accept: text/event-stream")
		kit.Equal(t, revision+": GET is refused", stream.Status/100, 4)
		server.Post(t, kit.Request(1, "initialize", jsonf(`{"protocolVersion":%q}`, revision))).Want(t, http.StatusOK, olderRevision)

		call := kit.Request(1, "tools/call", jsonf(`{%s,%s}`, pay, strings.Replace(newerMeta, newerRevision, revision, 1)))
		response := server.Post(t, call, header, "Mcp-Method: tools/call", "Mcp-Name: mark_order_paid")
		response.Want(t, http.StatusBadRequest)
		for _, reply := range []kit.JSON{response.Body, stdio.Send(t, call).JSON} {
			reply.Want(t, jsonf(`{"id":1,"error":{"code":%d,"data":{"requested":%q}}}`, unsupportedRevision, revision))
		}
		server.Post(t, call).Want(t, http.StatusBadRequest)
	}
	kit.Equal(t, "writes", store.Writes(), 0)
}
