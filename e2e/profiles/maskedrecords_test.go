package profiles

import (
	"bytes"
	"maps"
	"net/http"
	"net/http/httptest"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestAReplayObeysAMaskThatWasAddedSince(t *testing.T) {
	t.Parallel()
	store := markedStore(t, kit.StoreConfig{})
	home := ownFolder(t, store)
	server, agent := serveDiscreetly(t, home, allTools()+"mask: [cost]\n")
	const refund = `{"order_id":6,"amount_minor":1,"idempotency_key":"k"}`
	agent.Client.Call(t, "refund_order", refund).OK(t).Want(t, `{"email":"`+markedEmail+`"}`)

	saveProfile(t, home, "discreet", allTools()+"mask: "+allClasses+"\n")
	reload(t, server)
	agent.Call(t, "refund_order", refund).OK(t).Want(t, `{"changed":true}`)
	agent.Call(t, "my_activity", "").OK(t)
	kit.Equal(t, "writes", store.Writes(), 1)
}

const findOrders = `name: find_orders
description: Find orders.
service: orders.list
rights: [orders.read]
mutating: false
arguments:
  type: object
  properties: {q: {type: string}, email: {type: string}, sort: {type: string}, limit: {type: integer}, offset: {type: integer}}
result: '{meta: meta, ids: map(data, #.id)}'
`

func TestASearchCannotSpellOutAMark(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		home := ownFolder(t, markedStore(t, kit.StoreConfig{}))
		save(t, home, "find_orders", findOrders)
		server, agent := serveDiscreetly(t, home, "tools: [find_orders, list_orders, list_customers]\n"+conceal)
		searches := map[string]string{"find_orders": "q", "list_orders": "query", "list_customers": "query"}
		if hides(conceal) {
			// A customer has nothing else to be found by.
			agent.Call(t, "list_customers", `{"query":"zebr"}`).Refused(t, cannotBeSearched)
			delete(searches, "list_customers")
		}
		for tool, argument := range searches {
			for _, page := range []string{`"limit":20`, `"limit":1`, `"limit":1,"offset":3`} {
				search := func(c kit.Conn, text string) kit.JSON {
					return c.Call(t, tool, jsonf(`{%q:%q,%s}`, argument, text, page)).OK(t)
				}
				for _, part := range []string{"zebr", "@quokka", "ursula w", markedEmail[1:]} {
					kit.Equal(t, tool+": a right guess, "+part, search(agent, part), search(agent, "a wrong guess"))
					if search(server, part) == search(server, "a wrong guess") {
						t.Errorf("%s does not find %q even without a profile", tool, part)
					}
				}
			}
		}
		for _, key := range []string{"email", "name"} {
			agent.Call(t, "find_orders", jsonf(`{"sort":%q}`, key)).Refused(t, "cannot be sorted")
		}
		agent.Call(t, "find_orders", `{"sort":"total"}`).OK(t)

		if hides(conceal) {
			agent.Call(t, "find_orders", `{"q":"`+markedEmail+`"}`).OK(t).Want(t, `{"meta":{"total":0}}`)
			agent.Call(t, "list_orders", `{"email":"`+markedEmail+`"}`).Refused(t, cannotBeSearched)
			agent.Call(t, "list_customers", `{"query":"`+markedName+`"}`).Refused(t, cannotBeSearched)
			return
		}
		agent.Call(t, "find_orders", `{"email":"zebra"}`).OK(t).Want(t, `{"meta":{"total":0}}`)
		agent.Call(t, "find_orders", `{"q":"`+markedEmail+`","limit":2,"offset":2}`).OK(t).Want(t, `{"meta":{"total":7},"ids":[5,4]}`)
		agent.Call(t, "list_orders", `{"email":"`+markedEmail+`"}`).OK(t).Want(t, `{"total":7}`)
		agent.Call(t, "list_customers", `{"query":"`+markedName+`"}`).OK(t).Want(t, `{"total":1}`)
	})
}

func TestAMaskedValueCannotBeWrittenBack(t *testing.T) {
	t.Parallel()
	store := markedStore(t, kit.StoreConfig{})
	_, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"mask: "+allClasses+"\n")
	seen := agent.Call(t, "get_order", `{"id":3}`).OK(t)
	for _, field := range []string{"phone", "name", "address"} {
		agent.Call(t, "update_order", jsonf(`{"number":"GC-000003",%q:%s}`, field, seen.Get(field))).Refused(t, "masked value")
	}
	agent.Call(t, "update_order", jsonf(`{"number":"GC-000003","email":%s}`, seen.Get("email"))).Refused(t)
	kit.Equal(t, "writes", store.Writes(), 0)
}

const setMetadata = `name: set_metadata
description: Replace an order's metadata.
service: orders.update
rights: [orders.write]
mutating: true
arguments: {type: object, required: [id, metadata], properties: {id: {type: integer}, metadata: {type: object}}}
`

func TestWhatTheAgentCannotSeeSurvivesAReplacement(t *testing.T) {
	t.Parallel()
	eachConcealment(t, func(t *testing.T, conceal string) {
		store := markedStore(t, kit.StoreConfig{})
		home := ownFolder(t, store)
		save(t, home, "set_metadata", setMetadata)
		_, agent := serveDiscreetly(t, home, "tools: [set_metadata, update_order]\n"+conceal)

		agent.Call(t, "update_order", `{"number":"GC-000003","address":{"line1":"1 New Road","city":"Leeds","postal_code":"LS1","country":"GB"}}`).OK(t)
		agent.Call(t, "set_metadata", `{"id":3,"metadata":{"gift":true},"dry_run":true}`).OK(t)
		agent.Call(t, "set_metadata", `{"id":3,"metadata":{"gift":true}}`).OK(t)
		agent.Call(t, "update_order", `{"number":"GC-000003","note":"Called."}`).OK(t)
		store.Admin.Data(t, "/api/admin/orders/3").Want(t, `{
			"address":{"name":"Narwhalia Ng","phone":"+15550177002","line1":"1 New Road","line2":null},
			"metadata":{"gift":true,"notes":"note-capybara\nCalled.","crm":{"tags":["order-tapir"]}}}`)
	})
}

// addFields plays a newer store, whose orders and lines have fields that the catalogue lacks.
func addFields(store http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		store.ServeHTTP(answer, r)
		body := bytes.ReplaceAll(answer.Body.Bytes(), []byte(`"payment_status":`), []byte(`"passport":"novel-1","payment_status":`))
		body = bytes.ReplaceAll(body, []byte(`"unit_price":`), []byte(`"engraving":{"text":"novel-2"},"unit_price":`))
		maps.Copy(w.Header(), answer.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(answer.Code)
		_, _ = w.Write(body)
	})
}

func TestUnknownFieldsAreDroppedUnderAnyMask(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{Wrap: addFields})
	server, agent := serveDiscreetly(t, ownFolder(t, store), allTools()+"hide: [cost]\n")
	kit.Contains(t, string(server.Call(t, "get_order", `{"id":3}`).OK(t)), "novel-1", "novel-2")
	lacks(t, string(agent.Call(t, "get_order", `{"id":3}`).OK(t)), "novel", "passport", "engraving")
	lacks(t, string(agent.Call(t, "refund_order", `{"order_id":3,"amount_minor":1}`).OK(t)), "novel", "passport", "engraving")
}
