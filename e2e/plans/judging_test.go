package plans

import (
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

var careful = profile("careful", `tools: [reprice, update_stock, update_products, refund_return, undo_change, my_limits]
limits:
  - {measure: stock_change, max: 100, per: 24h}
  - {measure: price_change, max: 10, per: 7d}
  - {measure: refunded, max: 100.00 USD, per: 24h}
rules:
  - {service: products.update, when: before.id == 1, then: refuse, message: The tote is not yours.}
  - {service: orders.refund, when: before.id == 10, then: refuse, message: That order is in dispute.}
`)

func TestOneEffectTooManyRefusesTheWholePlan(t *testing.T) {
	t.Parallel()
	s := newShop(t, careful)
	agent := s.agent(t, "careful")
	for _, c := range []struct {
		tool      string
		arguments kit.JSON
		want      string
	}{
		{"update_stock", `{"lines":[{"sku":"TOTE-001","adjust":-50},{"sku":"MUG-001","adjust":51}]}`, "101 would pass the limit of 100"},
		{"update_stock", `{"lines":[{"sku":"MUG-001","adjust":1},{"sku":"TOTE-001","set":400}]}`, "101 would pass the limit of 100"},
		{"reprice", `{"prices":[{"sku":"MUG-001","price_minor":2401},{"sku":"TOTE-001","price_minor":4401}]}`, "(TOTE-001)"},
		{"update_products", `{"product_ids":[1,2,3],"status":"draft"}`, "The tote is not yours."},
		// In these two it is the second step, whose amount is not known yet.
		{"refund_return", `{"number":"GC-000006","lines":[{"sku":"TOTE-001","quantity":3}]}`, "$120.00 would pass the limit of $100.00"},
		{"refund_return", `{"number":"GC-000010","lines":[{"sku":"TOTE-001","quantity":1}]}`, "That order is in dispute."},
	} {
		agent.Call(t, c.tool, c.arguments).Refused(t, c.want)
		kit.Equal(t, "writes after "+string(c.arguments), s.Writes(), 0)
	}
}

func TestNeitherSplittingNorUndoingGetsRoundALimit(t *testing.T) {
	t.Parallel()
	s := newShop(t, careful)
	agent := s.agent(t, "careful")
	const rise, delivery = `{"skus":["TOTE-001","MUG-001"],"percent":6}`, `{"lines":[{"sku":"TOTE-001","adjust":30},{"sku":"MUG-001","adjust":30}]}`
	agent.Call(t, "reprice", rise).OK(t)
	agent.Call(t, "reprice", rise).Refused(t, "before agents' earlier changes")

	row := agent.Call(t, "update_stock", delivery).OK(t).Get("row")
	agent.Call(t, "undo_change", jsonf(`{"row":%s}`, row)).Refused(t, "over the limit", "40 is left")
	s.run(t, "undo", string(row)).Want(t, 0, "2 undone")
	s.wantStock(t, 1, 500)
	agent.Call(t, "update_stock", delivery).Refused(t, "over the limit", "40 is left")
}

func TestARunningPlanHoldsAllThatItWillUseAndGivesBackTheRest(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		agent := s.agent(t, "careful")
		var lines []string
		for _, v := range s.variants(t, 50) {
			lines = append(lines, string(jsonf(`{"sku":%q,"adjust":2}`, v.SKU)))
		}
		awaitStall, release := s.stallAfter(t, 0)
		answer := beginCall(t, agent, "update_stock", jsonf(`{"lines":[%s]}`, strings.Join(lines, ",")))
		awaitStall()
		agent.Call(t, "update_stock", `{"lines":[{"sku":"TOTE-001","adjust":1}]}`).Refused(t, "over the limit")
		s.run(t, "keys", "pause", "bot").Want(t, 0)
		release()
		stopped := answer()
		s.run(t, "keys", "resume", "bot").Want(t, 0)

		left := 100 - 2*s.Writes()
		agent.Call(t, "update_stock", jsonf(`{"lines":[{"sku":"TOTE-001","adjust":%d}]}`, left+1)).Refused(t, "over the limit")
		agent.Call(t, "update_stock", `{"lines":[{"sku":"TOTE-001","adjust":1}]}`).OK(t)
		// The rest is judged afresh, and no longer fits.
		writes := s.Writes()
		agent.Call(t, "update_stock", withKey(jsonf(`{"lines":[%s]}`, strings.Join(lines, ",")), keyToCarryOn(t, stopped))).Refused(t, "over the limit")
		kit.Equal(t, "writes", s.Writes(), writes)
	}, careful)
}

func TestALimitThatManyRecordsPassIsSaidOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t, careful)
	variants := s.variants(t, 160)
	server, arguments := s.home.Serve(t), reprice(t, variants, 25)
	for profile, verdict := range map[string]string{"careful": "over the limit", "merchandiser": "held for approval"} {
		reply := server.As(s.newKey(t, profile, profile)).Call(t, "reprice", arguments)
		reply.Refused(t, verdict, "160 changes", variants[0].SKU, variants[1].SKU)
		kit.Equal(t, "times said in "+kit.TextOf(reply), strings.Count(kit.TextOf(reply), "would pass the limit"), 1)
	}
}

const topUp = `
name: top_up
description: Adds as many mugs as there are bookmarks.
rights: [catalog.read, inventory.write]
mutating: true
arguments: {type: object, required: [most], properties: {most: {type: integer}}}
steps:
  - {name: bookmarks, service: inventory.update, input: {id: 3, adjust: 1}}
  - {name: mugs, service: inventory.update, at_most: args.most, input: {id: 2, adjust: steps.bookmarks.stock_on_hand}}
`

func TestAtMostIsJudgedAndEnforced(t *testing.T) {
	t.Parallel()
	s := newShop(t, topUp, profile("stocker", "tools: [top_up]\nlimits: [{measure: stock_change, max: 20, per: 24h}]\n"))
	agent := s.agent(t, "stocker")
	agent.Call(t, "top_up", `{"most":20}`).Refused(t, "21 would pass the limit")
	kit.Equal(t, "writes", s.Writes(), 0)

	stopped := agent.Call(t, "top_up", `{"most":3}`)
	stopped.Refused(t, "1 of 2 changes were made", "adjust came to 4", "0 to 3")
	agent.Call(t, "top_up", `{"most":3}`).Refused(t, "adjust came to 4")
	s.wantStock(t, 3, 4)
	s.wantStock(t, 2, 80)

	agent.Call(t, "top_up", `{"most":18}`).Refused(t, "is unfinished")
	s.undoAll(t).Want(t, 0, "1 undone")

	// Only what was really added counts afterwards: 1, 1 and 4.
	agent.Call(t, "top_up", `{"most":18}`).OK(t)
	s.wantStock(t, 2, 84)
	agent.Call(t, "top_up", `{"most":14}`).Refused(t, "14 is left")
}

const payAndCancel = `
name: pay_and_cancel
description: Marks order 1 as paid, and cancels it.
rights: [orders.write]
mutating: true
steps:
  - {name: paid, service: orders.mark_paid, input: {id: 1}}
  - {name: cancelled, service: orders.cancel, input: {id: 1}}
`

func TestARuleSeesWhatAnEarlierStepHasDone(t *testing.T) {
	t.Parallel()
	s := newShop(t, payAndCancel, profile("clerk", `tools: [pay_and_cancel]
rules: [{service: orders.cancel, when: before.payment_status == "paid", then: approve, message: The customer has paid.}]
`))
	agent := s.agent(t, "clerk")
	agent.Call(t, "pay_and_cancel", `{}`).Refused(t, "1 of 2 changes were made", "The customer has paid.")
	s.Admin.Data(t, "/api/admin/orders/1").Want(t, `{"status":"confirmed"}`)

	s.run(t, "approvals", "approve", kit.ApprovalOf(t, agent.Call(t, "pay_and_cancel", `{}`))).Want(t, 0)
	agent.Call(t, "pay_and_cancel", `{}`).OK(t)
	s.Admin.Data(t, "/api/admin/orders/1").Want(t, `{"status":"cancelled"}`)
	s.wantEachWritten(t, 2, 1)
}

const launch = `
name: launch
description: Creates a draft, and publishes it.
rights: [catalog.write]
mutating: true
steps:
  - {name: draft, service: products.create, input: {title: '"Lantern"', price_minor: 900, status: '"draft"'}}
  - {name: live, service: products.update, input: {id: steps.draft.id, status: '"active"'}}
`

func TestAStepOnARecordFromAnEarlierOneIsJudgedToo(t *testing.T) {
	t.Parallel()
	s := newShop(t, launch, profile("drafter", "tools: [launch]\nrules: [{measure: published, then: approve, message: A person publishes.}]\n"))
	agent := s.agent(t, "drafter")
	agent.Call(t, "launch", `{}`).Refused(t, "A person publishes.")
	s.Admin.Data(t, "/api/admin/products/101").Want(t, `{"status":"draft"}`)
	s.run(t, "approvals", "approve", kit.ApprovalOf(t, agent.Call(t, "launch", `{}`))).Want(t, 0)
	row := agent.Call(t, "launch", `{}`).OK(t).Get("row")
	s.Admin.Data(t, "/api/admin/products/101").Want(t, `{"status":"active"}`)
	s.Admin.Do(t, http.MethodGet, "/api/admin/products/102", "").Want(t, http.StatusNotFound)

	s.run(t, "undo", string(row)).Want(t, 0, "2 undone", "archived, not deleted")
	s.Admin.Data(t, "/api/admin/products/101").Want(t, `{"status":"archived"}`)
}
