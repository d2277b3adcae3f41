package plans

import (
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func lastRow(t *testing.T, agent kit.Client) string {
	t.Helper()
	return agent.Call(t, "my_activity", `{"limit":1}`).OK(t).Get("writes.0.row").Text()
}

// change makes a call, and returns its row.
func change(t *testing.T, agent kit.Client, tool string, arguments kit.JSON) string {
	t.Helper()
	agent.Call(t, tool, arguments).OK(t)
	return lastRow(t, agent)
}

func row(id string) kit.JSON { return jsonf(`{"row":%s}`, id) }

func (s *shop) undoAll(t *testing.T, flags ...string) kit.Exit {
	t.Helper()
	return s.run(t, append([]string{"undo", "--caller", "key:bot", "--since", "1h"}, flags...)...)
}

func TestStockIsUndoneByDifference(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	change(t, agent, "update_stock", `{"lines":[{"sku":"TOTE-001","set":450},{"sku":"MUG-001","adjust":20}]}`)
	plan := change(t, agent, "update_stock", `{"lines":[{"sku":"MARK-001","adjust":10}]}`)
	delivery := s.home.Trail(t, "--parent", plan).Get("0.id").Text()
	s.edit(t, http.MethodPost, "/variants/1/inventory", `{"adjust":-7}`)
	s.edit(t, http.MethodPost, "/variants/2/inventory", `{"adjust":-3}`)
	// Fewer bookmarks are left than were delivered.
	s.edit(t, http.MethodPost, "/variants/3/inventory", `{"adjust":-12}`)
	s.undoAll(t).Want(t, 1, "2 undone, 1 conflict", "conflict   row "+delivery, "stock cannot go below zero")
	s.wantStock(t, 1, 493)
	s.wantStock(t, 2, 77)
	s.wantStock(t, 3, 1)

	s.edit(t, http.MethodPost, "/variants/3/inventory", `{"adjust":12}`)
	s.undoAll(t).Want(t, 0, "1 undone")
	s.wantStock(t, 1, 493)
	s.wantStock(t, 3, 3)
}

func TestAPersonsEditSurvivesEvenIfTheAgentOnceSetTheSameValue(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	change(t, agent, "update_product", `{"product_id":1,"status":"draft","title":"Tote"}`)
	change(t, agent, "update_product", `{"product_id":1,"status":"archived"}`)
	s.edit(t, http.MethodPatch, "/products/1", `{"status":"draft"}`)
	s.undoAll(t).Want(t, 1, "its status has been changed since")
	s.Admin.Data(t, "/api/admin/products/1").Want(t, `{"status":"draft","title":"Canvas Tote Bag"}`)
}

func TestUndoingOneRowLeavesAValueThatWasSetAgainLater(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent := s.agent(t, "manager")
		first := change(t, agent, "update_variant", `{"sku":"TOTE-001","price_minor":4200}`)
		change(t, agent, "reprice", `{"prices":[{"sku":"TOTE-001","price_minor":4400}]}`)
		s.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4200}`)
		s.run(t, "undo", first, "--dry-run").Want(t, 1, "0 to undo, 1 conflict")
		s.run(t, "undo", first).Want(t, 1, "its price has been changed since")
		agent.Call(t, "undo_change", row(first)).OK(t).Want(t, `{"undone":0,"complete":false}`)
		s.wantPrice(t, 1, 4200)
	})
}

func TestAnotherCallersValueSurvivesUntilItsOwnUndo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	other := agent.As(s.newKey(t, "other", "manager"))
	change(t, agent, "update_product", `{"product_id":1,"status":"draft"}`)
	change(t, agent, "reprice", `{"prices":[{"sku":"TOTE-001","price_minor":4200},{"sku":"MUG-001","price_minor":2500}]}`)
	// Another field, and a value that changes nothing, are in no undo's way.
	change(t, other, "update_product", `{"product_id":1,"status":"draft","title":"Tote"}`)
	change(t, other, "update_variant", `{"sku":"TOTE-001","price_minor":4400}`)
	change(t, other, "update_variant", `{"sku":"TOTE-001","price_minor":4200}`)
	s.undoAll(t).Want(t, 1, "2 undone, 1 conflict")
	s.Admin.Data(t, "/api/admin/products/1").Want(t, `{"status":"active","title":"Tote"}`)
	s.wantPrice(t, 1, 4200)
	s.wantPrice(t, 2, 2400)

	s.run(t, "undo", "--caller", "key:other", "--since", "1h")
	s.undoAll(t).Want(t, 0, "1 undone")
	s.wantPrice(t, 1, 4000)
}

func TestAnUndoDoesNotLetTheStoreGuessACarrier(t *testing.T) {
	t.Parallel()
	s := newShop(t, profile("shipper", "tools: [update_order, my_activity]\n"))
	agent, parcel := s.agent(t, "shipper"), func() kit.JSON { return s.Admin.Data(t, "/api/admin/orders/4").Get("fulfillments.0") }
	s.edit(t, http.MethodPatch, "/fulfillments/1", `{"carrier":"dhl"}`)
	before := parcel()
	const renumber = `{"number":"GC-000004","tracking":"NEW1","carrier":"dhl"}`
	s.run(t, "undo", change(t, agent, "update_order", renumber)).Want(t, 0)
	parcel().Want(t, jsonf(`{"tracking":%s,"carrier":"dhl"}`, before.Get("tracking")))

	id := change(t, agent, "update_order", renumber)
	s.edit(t, http.MethodPatch, "/fulfillments/1", `{"carrier":"usps"}`)
	s.run(t, "undo", id).Want(t, 1, "its carrier has been changed since")
	parcel().Want(t, `{"carrier":"usps"}`)
}

func TestWhatHasNoInverseIsSaidToHaveNone(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	change(t, agent, "refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":1}],"restock":true}`)
	change(t, agent, "mark_order_paid", `{"order_id":1}`)
	writes := s.Writes()
	s.undoAll(t, "--dry-run").Want(t, 1, "1 to undo, 1 conflict, 1 permanent")
	kit.Equal(t, "writes", s.Writes(), writes)
	s.undoAll(t).Want(t, 1, "1 undone", "Money that has gone back", "The order stays confirmed", "the return has been refunded")
	s.Admin.Data(t, "/api/admin/orders/1").Want(t, `{"status":"confirmed","payment_status":"pending"}`)
	s.Admin.Data(t, "/api/admin/orders/6").Want(t, `{"refunded":{"amount_minor":4000},"returns":[{"status":"received"}]}`)
}

func TestTheUndoRouteTakesAPersonWithTheRights(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	id := change(t, agent, "update_variant", `{"sku":"TOTE-001","price_minor":4100}`)
	storeKey, err := s.Shop.NewKey("store.operate", "catalog.read", "catalog.write")
	kit.Check(t, err)
	agentKey := strings.TrimSpace(s.run(t, "keys", "create", "--name", "wide", "--rights", "store.operate,catalog.read,catalog.write").Stdout)
	owner := agent.As(s.SignIn(t, "owner"))
	for _, c := range []kit.Client{
		agent,
		agent.As(agentKey),
		agent.As(storeKey),
		agent.As(s.Admin.Token),
		agent.As(s.Session(t, "store.operate", "catalog.read")),
		agent.As(s.Session(t, "catalog.read", "catalog.write")),
		s.home.Serve(t, "--read-only").As(owner.Token),
		s.home.Serve(t, "--rights", "catalog.read").As(owner.Token),
	} {
		c.Do(t, http.MethodPost, undoPath, row(id), asJSON).Want(t, http.StatusForbidden)
	}
	agent.As("").Do(t, http.MethodPost, undoPath, row(id), asJSON).Want(t, http.StatusUnauthorized)
	for _, body := range []kit.JSON{`{}`, `{"row":-1}`, `{"caller":"key:bot"}`, `{"row":1,"caller":"key:bot"}`, jsonf(`{"row":%s,"dryrun":true}`, id)} {
		owner.Do(t, http.MethodPost, undoPath, body, asJSON).Want(t, http.StatusBadRequest)
	}
	since := func(at time.Time) kit.JSON { return jsonf(`{"caller":"key:bot","since":%q}`, at.Format(time.RFC3339)) }
	owner.Do(t, http.MethodPost, undoPath, since(time.Now().Add(time.Hour)), asJSON).Body.Want(t, `{"data":{"undone":[]}}`)
	owner.Do(t, http.MethodPost, undoPath, dryRun(row(id)), asJSON).Body.Want(t, `{"data":{"undone":[{}]}}`)
	kit.Equal(t, "writes", s.Writes(), 1)

	s.run(t, "keys", "pause", "--all").Want(t, 0)
	owner.Do(t, http.MethodPost, undoPath, since(time.Now().Add(-time.Hour)), asJSON).Body.Want(t, jsonf(`{"data":{"undone":[%s]}}`, row(id)))
	s.wantPrice(t, 1, 4000)
	owner.Do(t, http.MethodPost, undoPath, row(id), asJSON).Want(t, http.StatusConflict, "undone already")
	s.home.Env = append(s.home.Env, "MCPCTL_KEY="+agent.Token)
	kit.Equal(t, "an agent's shell may undo", s.undoAll(t).Code == 0, false)
}

func TestAnAgentUndoesOnlyItsOwnChangesAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	other := agent.As(s.newKey(t, "other", "manager"))
	plan := change(t, agent, "update_stock", `{"lines":[{"sku":"TOTE-001","adjust":5},{"sku":"MUG-001","adjust":5}]}`)
	effect := s.home.Trail(t, "--parent", plan).Get("0.id").Text()
	for _, id := range []string{plan, effect, "999"} {
		other.Call(t, "undo_change", row(id)).Refused(t, "not one of your own")
	}
	s.run(t, "keys", "pause", "bot").Want(t, 0)
	agent.Call(t, "undo_change", row(plan)).Refused(t, "paused")
	s.run(t, "keys", "resume", "bot").Want(t, 0)
	kit.Equal(t, "writes", s.Writes(), 2)

	agent.Call(t, "undo_change", row(effect)).OK(t).Want(t, `{"undone":1}`)
	agent.Call(t, "undo_change", row(plan)).OK(t).Want(t, `{"undone":1,"complete":true}`)
	undo := lastRow(t, agent)
	for _, id := range []string{undo, s.home.Trail(t, "--parent", undo).Get("0.id").Text()} {
		agent.Call(t, "undo_change", row(id)).Refused(t, "cannot itself be undone")
	}
	agent.Call(t, "undo_change", row(plan)).Refused(t, "undone already")
	s.undoAll(t).Want(t, 0, "no change to undo")
	s.wantStock(t, 1, 500)
	s.wantEachWritten(t, 2, 2)
}

func TestUndosThatRaceTakeAChangeBackOnce(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent := s.agent(t, "manager")
		owner := s.home.Serve(t).As(s.SignIn(t, "owner"))
		id := change(t, agent, "update_stock", `{"lines":[{"sku":"TOTE-001","adjust":5},{"sku":"MUG-001","adjust":5}]}`)
		first, second, third := begin(t, owner, undoPath, row(id)), beginCall(t, agent, "undo_change", row(id)), begin(t, owner, undoPath, row(id))
		t.Log(first(), second(), third())
		s.wantStock(t, 1, 500)
		s.wantEachWritten(t, 2, 2)
	})
}

func TestAnUndoWithAnUnknownOutcomeIsNotSentAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t, profile("counter", "tools: [update_variant_inventory, my_activity]\n"))
	id := change(t, s.agent(t, "counter"), "update_variant_inventory", `{"variant_id":1,"adjust":5}`)
	s.onWrite(1, loseReply)
	s.run(t, "undo", id).Want(t, 1, "may or may not")
	s.run(t, "undo", id).Want(t, 1, "has been undone already")
	s.wantEachWritten(t, 1, 2)
	s.wantStock(t, 1, 500)
}

func TestAnAgentsUndoOfWhatAPersonApprovedIsHeld(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "merchandiser")
	s.run(t, "approvals", "approve", kit.ApprovalOf(t, agent.Call(t, "reprice", steepRise))).Want(t, 0)
	plan := change(t, agent, "reprice", steepRise)
	for _, id := range []string{s.home.Trail(t, "--parent", plan).Get("0.id").Text(), plan} {
		agent.Call(t, "undo_change", row(id)).Refused(t, "a person approved the change")
	}
	s.wantPrice(t, 1, 5000)
	id := kit.ApprovalOf(t, agent.Call(t, "undo_change", row(plan)))
	s.run(t, "approvals", "show", id).Want(t, 0, "from $50.00 to $40.00")
	agent.As(s.Session(t, "store.operate")).Do(t, http.MethodPost, approvalsPath+id+"/approve", `{}`, asJSON).Want(t, http.StatusForbidden, "catalog.write")
	s.run(t, "approvals", "approve", id, "--run", "--tools", s.home.Tools).Want(t, 0)
	s.wantPrice(t, 1, 4000)
	agent.Call(t, "undo_change", row(plan)).OK(t).Want(t, `{"undone":2}`)
}

func TestAnAgentsUndoNeedsTheOriginalTool(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "manager")
	id := change(t, agent, "reprice", `{"skus":["TOTE-001"],"percent":5}`)
	s.home.Serve(t, "--disable", "reprice").As(agent.Token).Call(t, "undo_change", row(id)).Refused(t, "ask a person")
	s.wantPrice(t, 1, 4200)
}

func TestAnUndoRestoresWhatItsAgentCannotSee(t *testing.T) {
	t.Parallel()
	s := newShop(t, profile("clerk", "tools: [update_order, undo_change, my_activity]\nmask: [email, phone, name, address]\n"))
	agent, before := s.agent(t, "clerk"), s.Admin.Data(t, "/api/admin/orders/3")
	id := change(t, agent, "update_order", `{"number":"GC-000003","email":"new@example.org","address":{"line1":"1 Road","city":"Leeds","postal_code":"LS1","country":"GB"}}`)
	told := agent.Call(t, "undo_change", dryRun(row(id))).OK(t) + agent.Call(t, "undo_change", row(id)).OK(t) + agent.Call(t, "my_activity", `{}`).OK(t)
	lacks(t, string(told), before.Get("email").Text(), before.Get("address.line1").Text())
	s.Admin.Data(t, "/api/admin/orders/3").Want(t, jsonf(`{"email":%s,"address":%s}`, before.Get("email"), before.Get("address")))
}

const setReference = `
name: set_reference
description: Sets the payment reference of order 3.
service: orders.update
rights: [orders.write]
mutating: true
sensitive: [reference]
arguments: {type: object, required: [reference], properties: {reference: {type: string}}}
input: {id: 3, payment_reference: args.reference}
result: data.id
`

// setName has no steps, because a stored plan keeps the whole order that it looked up.
const setName = `{name: set_name, description: Sets an order's name., service: orders.update,
  rights: [orders.write], mutating: true,
  arguments: {type: object, required: [id, name], properties: {id: {type: integer}, name: {type: string}}}}`

func TestASensitiveCallKeepsNoBeforeImage(t *testing.T) {
	t.Parallel()
	s := newShop(t, setReference, setName, profile("clerk", "tools: [set_reference, set_name, my_activity]\n"))
	agent := s.agent(t, "clerk")
	agent.Call(t, "set_reference", dryRun(`{"reference":"hush-one"}`)).OK(t).Want(t, `{"undoable":false}`)
	change(t, agent, "set_reference", `{"reference":"hush-one"}`)
	change(t, agent, "set_reference", `{"reference":"hush-two"}`)
	change(t, agent, "set_name", `{"id":3,"name":"Ava"}`)
	s.undoAll(t).Want(t, 1, "1 undone", "2 permanent", "sensitive")

	data, stored := os.DirFS(s.home.Data), ""
	kit.Check(t, fs.WalkDir(data, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(data, path)
		stored += string(content)
		return err
	}))
	kit.Equal(t, "the trail was read", strings.Contains(stored, "set_reference"), true)
	kit.Equal(t, "a sensitive value is stored", strings.Contains(stored, "hush-"), false)
}
