package plans

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// threePrices are the prices of variants 1 to 3. Only the second passes the merchandiser's limit.
const threePrices = `[{"sku":"TOTE-001","price_minor":4100},{"sku":"MUG-001","price_minor":1200},{"sku":"MARK-001","price_minor":1300}]`

// waysToPrice have, by tool, the arguments that take a list of prices.
var waysToPrice = map[string]string{"batch": `{"tool":"update_variant","rows":%s}`, "reprice": `{"prices":%s}`}

// A heldPrices is a call that sets threePrices, and waits for a person.
type heldPrices struct {
	*shop
	t            *testing.T
	agent, owner kit.Client
	tool, id     string
}

func holdPrices(t *testing.T, s *shop, tool string) heldPrices {
	t.Helper()
	h := heldPrices{shop: s, t: t, agent: s.agent(t, "merchandiser"), tool: tool}
	h.owner = h.agent.As(s.SignIn(t, "owner"))
	h.id = kit.ApprovalOf(t, h.repeat())
	return h
}

func onEachTool(t *testing.T, test func(t *testing.T, h heldPrices)) {
	t.Helper()
	for tool := range waysToPrice {
		t.Run(tool, func(t *testing.T) {
			t.Parallel()
			test(t, holdPrices(t, newShop(t), tool))
		})
	}
}

func (h heldPrices) repeat() kit.Reply {
	h.t.Helper()
	return h.agent.Call(h.t, h.tool, jsonf(waysToPrice[h.tool], threePrices))
}

func (h heldPrices) post(verb string, body kit.JSON) kit.Response {
	h.t.Helper()
	return h.owner.Do(h.t, http.MethodPost, approvalsPath+h.id+"/"+verb, body, asJSON)
}

func (h heldPrices) review() kit.JSON {
	h.t.Helper()
	return h.owner.Data(h.t, approvalsPath+h.id+"/review")
}

func (h heldPrices) command(flags ...string) kit.Exit {
	h.t.Helper()
	return h.run(h.t, append([]string{"approvals", "approve", h.id, "--tools", h.home.Tools}, flags...)...)
}

func (h heldPrices) wantPrices(prices ...int) {
	h.t.Helper()
	for i, price := range prices {
		h.wantPrice(h.t, i+1, price)
	}
}

// wantRefused asks for a price again in every way.
func (h heldPrices) wantRefused(row string) {
	h.t.Helper()
	replies := []kit.Reply{h.agent.Call(h.t, "update_variant", kit.JSON(row))}
	for tool, arguments := range waysToPrice {
		replies = append(replies, h.agent.Call(h.t, tool, jsonf(arguments, "["+row+"]")))
	}
	for _, reply := range replies {
		reply.Refused(h.t, "a person denied")
		lacks(h.t, kit.TextOf(reply), "for the trail")
	}
}

// wantOnlyTheFirstMade follows a yes that left out rows 2 and 3.
func (h heldPrices) wantOnlyTheFirstMade() {
	h.t.Helper()
	kit.Contains(h.t, string(h.repeat().OK(h.t)), "left out 2", "MUG-001", "MARK-001")
	// The third price is within every limit, so only the person's no can stop it.
	h.wantRefused(`{"sku":"MARK-001","price_minor":1300}`)
	h.wantRefused(`{"sku":"MUG-001","price_minor":1200}`)
	h.agent.Call(h.t, "my_activity", `{}`).OK(h.t).Want(h.t, `{"approvals":[{"status":"used","rows_left_out":2}]}`)
	for _, near := range []kit.JSON{`{"sku":"MARK-001","price_minor":1301}`, `{"sku":"MARK-001","price_minor":1300,"weight_grams":5}`} {
		h.agent.Call(h.t, "update_variant", near).Refused(h.t, "held for approval", "left a change like this one out of approval "+h.id)
	}
	h.wantPrices(4100, 2400, 1200)
	h.wantEachWritten(h.t, 1, 1)
	h.run(h.t, "approvals", "show", h.id).Want(h.t, 0, "2 (out)", "rows 2 (MUG-001), 3 (MARK-001)")
}

func TestRowsThatAreLeftOutStayAsTheyAre(t *testing.T) {
	t.Parallel()
	for name, approve := range map[string]func(h heldPrices){
		"route": func(h heldPrices) {
			h.post("approve", `{"leave_out":[3,2,2],"note":"for the trail"}`).Body.Want(h.t, `{"data":{"status":"approved","left_out":[2,3]}}`)
		},
		"route and run": func(h heldPrices) {
			body := jsonf(`{"leave_out":[2,3],"run":true,"seen":%s}`, h.review().Get("seen"))
			h.post("approve", body).Body.Want(h.t, `{"data":{"status":"used"}}`)
		},
		"route and run later": func(h heldPrices) {
			h.post("approve", `{"leave_out":[2,3]}`).Want(h.t, http.StatusOK)
			h.post("approve", `{"run":true}`).Body.Want(h.t, `{"data":{"status":"used"}}`)
		},
		"command":         func(h heldPrices) { h.command("--leave-out", "2-3").Want(h.t, 0, "is approved", "2 (MUG-001)") },
		"command and run": func(h heldPrices) { h.command("--leave-out", "2,3", "--run").Want(h.t, 0, "left out 2") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			onEachTool(t, func(_ *testing.T, h heldPrices) {
				approve(h)
				h.wantOnlyTheFirstMade()
			})
		})
	}
}

func TestRowsAreLeftOutOnEachDatabase(t *testing.T) {
	t.Parallel()
	onEachDatabase(t, func(t *testing.T, s *shop) {
		h := holdPrices(t, s, "batch")
		h.post("approve", `{"leave_out":[1]}`).Want(t, http.StatusOK)
		h.post("withdraw", "").Want(t, http.StatusOK)
		h.command("--leave-out", "2-3").Want(t, 0)
		h.wantOnlyTheFirstMade()
		kit.Contains(t, string(h.owner.Data(t, "/api/admin/x/mcp/activity?show=changed")), `"left_out_summary":"rows 2 (MUG-001), 3 (MARK-001)"`)
	})
}

func TestTheRowsOfASelectAreLeftOut(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	agent := s.agent(t, "merchandiser")
	const raise = `{"tool":"update_variant","select":"select sku, price_minor + 400 as price_minor from variants where id <= 3 order by id"}`
	id := kit.ApprovalOf(t, agent.Call(t, "batch", raise))
	s.run(t, "approvals", "show", id).Want(t, 0, "from variants", "3 (held)", "the other 2", "--leave-out 3")
	s.run(t, "approvals", "approve", id, "--leave-out", "3").Want(t, 0)
	kit.Contains(t, string(agent.Call(t, "batch", raise).OK(t)), "row 3 (MARK-001)")
	s.wantPrice(t, 2, 2800)
	s.wantEachWritten(t, 2, 1)
}

func TestAnEditOfALeftOutRecordKeepsTheApproval(t *testing.T) {
	t.Parallel()
	onEachTool(t, func(t *testing.T, h heldPrices) {
		h.review().Want(t, `{"choice":{"rows":3,"causes":[2]},"effects":[{"is_cause":true,"row":{"number":2}},{"is_cause":null},{"is_cause":null}]}`)
		h.command("--leave-out", "2").Want(t, 0)
		h.edit(t, http.MethodPatch, "/variants/2", `{"price_minor":2000}`)
		h.review().Want(t, `{"would":"run","changed":0,"earlier":null,"choice":null,
			"effects":[{"row":{"number":2,"left_out":true}},{"row":{"number":1}},{"row":{"number":3}}]}`)
		h.repeat().OK(t)
		h.wantPrices(4100, 2000, 1300)
	})
}

func TestAnEditOfAKeptRecordEndsTheApproval(t *testing.T) {
	t.Parallel()
	onEachTool(t, func(t *testing.T, h heldPrices) {
		h.command("--leave-out", "3").Want(t, 0)
		h.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4050}`)
		next := h
		next.id = kit.ApprovalOf(t, h.repeat())
		h.review().Want(t, `{"approval":{"status":"outdated"}}`)
		h.wantPrices(4050, 2400, 1200)

		// The no to the third row outlasts the yes to the others.
		next.command().Want(t, 0)
		kit.Contains(t, string(h.repeat().OK(t)), "left out 1", "MARK-001")
		h.wantPrices(4100, 1200, 1200)
	})
}

func TestWithdrawingBringsTheRowsBack(t *testing.T) {
	t.Parallel()
	onEachTool(t, func(t *testing.T, h heldPrices) {
		h.command("--leave-out", "2").Want(t, 0)
		h.post("approve", `{"leave_out":[3],"run":true}`).Want(t, http.StatusConflict)
		h.post("withdraw", "").Body.Want(t, `{"data":{"status":"waiting","left_out":null}}`)
		kit.Equal(t, "the repeat's approval", kit.ApprovalOf(t, h.repeat()), h.id)
		h.command().Want(t, 0)
		lacks(t, string(h.repeat().OK(t)), "left out")
		h.wantPrices(4100, 1200, 1300)
	})
}

func TestADenialAfterAPartialYesCoversEveryRow(t *testing.T) {
	t.Parallel()
	onEachTool(t, func(t *testing.T, h heldPrices) {
		h.command("--leave-out", "3").Want(t, 0)
		h.post("deny", "").Body.Want(t, `{"data":{"status":"denied","left_out_summary":null}}`)
		h.repeat().Refused(t, "a person denied")
		h.wantRefused(`{"sku":"TOTE-001","price_minor":4100}`)
		h.wantRefused(`{"sku":"MARK-001","price_minor":1300}`)
		kit.Equal(t, "writes", h.Writes(), 0)
	})
}

func TestABadChoiceApprovesNothing(t *testing.T) {
	t.Parallel()
	onEachTool(t, func(t *testing.T, h heldPrices) {
		for body, want := range map[kit.JSON]string{
			`{"leave_out":[2,4],"run":true}`: "has no row 4",
			`{"leave_out":[0]}`:              "has no row 0",
			`{"leave_out":[1,2,3]}`:          "leaves out every row",
			`{"leave_out":"2"}`:              "leave_out",
		} {
			response := h.post("approve", body)
			response.Want(t, http.StatusBadRequest)
			kit.Contains(t, string(response.Body), want)
		}
		h.post("deny", `{"leave_out":[2]}`).Want(t, http.StatusBadRequest)
		h.command("--leave-out", "2-4", "--run").Want(t, 1, "has no row 4")
		h.command("--leave-out", "1-3").Want(t, 1, "leaves out every row")
		h.command("--leave-out", "").Want(t, 2, "has no number")

		seen := h.review().Get("seen")
		h.edit(t, http.MethodPatch, "/variants/1", `{"price_minor":4100}`)
		h.post("approve", jsonf(`{"leave_out":[2],"run":true,"seen":%s}`, seen)).Body.Want(t, `{"error":{"code":"stale"}}`)
		h.owner.Data(t, approvalsPath+h.id).Want(t, `{"status":"waiting","left_out":null}`)
		h.wantPrices(4100, 2400, 1200)
	})
}

const movePrice = `name: move_price
description: Take an amount off one price, and put it on another.
rights: [catalog.read, catalog.write]
mutating: true
arguments: {type: object, properties: {}}
steps:
  - {name: cut, service: variants.update, input: {id: 1, product_id: 1, price_minor: 2000}}
  - {name: raise, service: variants.update, input: {id: 2, product_id: 2, price_minor: 4400}}
`

func TestStepsThatBelongTogetherAreApprovedTogether(t *testing.T) {
	t.Parallel()
	s := newShop(t, movePrice, profile("mover", "tools: [move_price]\nlimits:\n  - {measure: price_change, max: 20, over: approve}\n"))
	agent := s.agent(t, "mover")
	h := heldPrices{shop: s, t: t, owner: agent.As(s.SignIn(t, "owner")), id: kit.ApprovalOf(t, agent.Call(t, "move_price", `{}`))}
	h.review().Want(t, `{"choice":null,"effects":[{"row":null},{"row":null}]}`)
	h.post("approve", `{"leave_out":[1]}`).Want(t, http.StatusConflict)
	h.command("--leave-out", "2", "--run").Want(t, 1, "belong together")
	h.review().Want(t, `{"approval":{"status":"waiting"}}`)
	kit.Equal(t, "writes", s.Writes(), 0)
}

func TestTheCommandsStayReadableForThousandsOfRows(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	var rows []string
	for i := range 2100 {
		// The first hundred are within the limit on discounts.
		rows = append(rows, fmt.Sprintf(`{"code":"FAIR-%d","value_bp":%d}`, i+1, 1000+min(i/100, 1)*4000))
	}
	agent := s.agent(t, "merchandiser")
	id := kit.ApprovalOf(t, agent.Call(t, "batch", jsonf(`{"tool":"create_discount","rows":[%s]}`, strings.Join(rows, ","))))
	wantReadable := func(exit kit.Exit, mostLines int, parts ...string) {
		t.Helper()
		exit.Want(t, 0, append(parts, "2100 rows of create_discount")...)
		lines := strings.Split(exit.Stdout, "\n")
		kit.Equal(t, fmt.Sprint(len(lines), " lines are few enough"), len(lines) <= mostLines, true)
		for _, line := range lines {
			if len(line) > 1200 {
				t.Fatalf("a line has %d bytes: %.1500s", len(line), line)
			}
		}
	}
	wantReadable(s.run(t, "approvals", "list"), 3)
	wantReadable(s.run(t, "approvals", "show", id), 2120, "101 (held)", `"value_bp":5000`, "the other 100", "--leave-out 101-2100")
	wantReadable(s.run(t, "approvals", "approve", id, "--leave-out", "101-2100"), 3, "rows 101", "and 1980 more")

	// The console sends every number.
	var numbers []string
	for number := 101; number <= 2100; number++ {
		numbers = append(numbers, fmt.Sprint(number))
	}
	owner := agent.As(s.SignIn(t, "owner"))
	owner.Do(t, http.MethodPost, approvalsPath+id+"/withdraw", "", asJSON).Want(t, http.StatusOK)
	owner.Do(t, http.MethodPost, approvalsPath+id+"/approve", jsonf(`{"leave_out":[%s]}`, strings.Join(numbers, ",")), asJSON).Want(t, http.StatusOK)
}
