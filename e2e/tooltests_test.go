package e2e

import (
	"path/filepath"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

// restockTool ends on line 8, so its first case starts on line 10.
const restockTool = `name: restock
description: Add stock.
service: inventory.update
rights: [inventory.write]
mutating: true
arguments: {type: object, required: [n], properties: {n: {type: integer}}}
input: {id: "1", adjust: args.n}
result: "{stock: data.stock_on_hand}"
`

func runToolTests(t *testing.T, text string, flags ...string) kit.Exit {
	t.Helper()
	home := kit.NewHome(t)
	kit.WriteFile(t, filepath.Join(home.Dir, "tools.d", "restock.yaml"), text)
	return home.Run(t, append([]string{"test"}, flags...)...)
}

func TestToolTestsThatPass(t *testing.T) {
	t.Parallel()
	runToolTests(t, restockTool+`tests:
  - {name: first, args: {n: 1}, expect: result.stock == 501}
  - {name: the first left nothing behind, args: {n: 2}, expect: result.stock == 502}
  - name: setup runs first
    setup: [{args: {n: 10}}, {tool: restock, args: {n: 20}}]
    args: {n: 1}
    expect: result.stock == 531
  - name: a canned reply stands in
    args: {n: 3}
    reply: {body: {data: {stock_on_hand: 7}}}
    expect: [result.stock == 7, request.body.adjust == 3]
  - name: a canned refusal
    args: {n: 1}
    reply: {status: 409, body: {error: {code: conflict, message: Counting today}}}
    error: Counting today
  - name: rights bind the call and not its setup
    setup: [{args: {n: 10}}]
    rights: [inventory.read]
    args: {n: 1}
    error: inventory.write
`, "-v").Want(t, 0, "ok   restock: setup runs first", "6 passed, 0 failed")
}

func TestAFailingToolTestSaysWhereAndWhat(t *testing.T) {
	t.Parallel()
	const text = restockTool + `tests:
  - name: wrong value
    args: {n: 1}
    expect:
      - result.stock > 0
      - result.stock == 9
  - {name: no refusal, args: {n: 2}, error: conflict}
  - {name: other refusal, args: {}, error: conflict}
  - {name: refused, rights: [], args: {n: 1}, expect: result.stock == 501}
  - name: bad setup
    setup: [{tool: missing}]
    error: missing
  - {name: fine, args: {n: 1}, expect: result.stock == 501}
`
	runToolTests(t, text).Want(t, 1,
		"tools.d/restock.yaml:14: FAIL restock: wrong value\n  expected  result.stock == 9\n  actual    result = {\"stock\":501}\n",
		":15: FAIL restock: no refusal\n  expected  an error containing \"conflict\"\n  actual    result = {\"stock\":502}\n",
		":16: FAIL restock: other refusal",
		":17: FAIL restock: refused\n  expected  result.stock == 501\n  actual    error: ",
		":19: FAIL restock: bad setup\n  expected  the setup call of missing to succeed",
		"1 passed, 5 failed")
	runToolTests(t, text, "--run", "fine").Want(t, 0, "1 passed, 0 failed")
	runToolTests(t, text, "--run", "matches nothing").Want(t, 1, "no test ran")
}

func TestNoToolTestAtAllIsAFailure(t *testing.T) {
	t.Parallel()
	runToolTests(t, restockTool).Want(t, 1, "Without tests: restock", "no test ran")
}
