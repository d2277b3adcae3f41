package profiles

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

const busyProfile = `tools: [refund_order, update_variant, reprice, batch, undo_change, my_activity]
limits:
  - {measure: refunded, max: 20 USD, by: record, over: approve}
  - {measure: refunded, max: 45 USD, per: 24h, by: caller, over: approve}
  - {measure: refunded, max: 130 USD, per: 24h}
  - {measure: price_change, max: 10, per: 7d, over: approve}
  - {measure: price_change, max: 25, per: 7d}
  - {measure: changes, max: 4, per: 1h, by: record, over: approve}
  - {measure: changes, max: 45, per: 1h}
`

func randomCall(t *testing.T, random *rand.Rand, agent kit.Client) (tool string, arguments kit.JSON) {
	t.Helper()
	aRefund := func(order int) kit.JSON {
		return jsonf(`{"order_id":%d,"amount_minor":%d}`, order, 1+random.IntN(1500))
	}
	switch random.IntN(7) {
	case 0, 1:
		return "refund_order", aRefund([]int{3, 4, 5, 6, 10}[random.IntN(5)])
	case 2:
		return "batch", jsonf(`{"tool":"refund_order","rows":[%s,%s]}`, aRefund(6), aRefund(10))
	case 3, 4:
		return "update_variant", jsonf(`{"sku":"TOTE-001","price_minor":%d}`, 2700+random.IntN(2600))
	case 5:
		return "reprice", jsonf(`{"skus":["TOTE-001","MARK-001"],"percent":%d}`, random.IntN(31)-15)
	}
	return "undo_change", newestChange(agent.Call(t, "my_activity", "").OK(t), []string{"update_variant", "reprice"}[random.IntN(2)])
}

// makeHistory has two agents call, and a person approve, deny or ignore what is held.
func makeHistory(t *testing.T, random *rand.Rand, home *kit.Home) (halfway time.Time) {
	t.Helper()
	server := home.Serve(t)
	agents := []kit.Client{server.As(newKey(t, home, "one", "busy")), server.As(newKey(t, home, "two", "busy"))}
	for i := range 60 {
		if i == 30 {
			halfway = time.Now()
		}
		agent := agents[random.IntN(len(agents))]
		tool, arguments := randomCall(t, random, agent)
		held := heldAs.FindStringSubmatch(string(agent.Call(t, tool, arguments).JSON))
		if answer := random.IntN(4); held != nil && answer < 3 {
			manage(t, home, "approvals", []string{"approve", "approve", "deny"}[answer], held[1]).Want(t, 0)
			agent.Call(t, tool, arguments)
		}
	}
	return halfway
}

func TestAReplayByUnchangedLimitsGivesTheDecisionsThatWereMade(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			onBothDatabases(t, kit.StoreConfig{}, func(t *testing.T, _ *kit.Store, home *kit.Home) {
				saveProfile(t, home, "busy", busyProfile)
				halfway := makeHistory(t, rand.New(rand.NewPCG(seed, uint64(len(home.Flags)))), home)
				exit := govern(t, home, "replay busy --json --fail-on-wider --fail-on-stricter")
				exit.Want(t, 0)
				report := kit.JSON(exit.Stdout)
				report.Want(t, `{"unrecorded":0,"rough":0,"unused_tools":[]}`)
				kit.Equal(t, "verdicts", report.Get("now"), report.Get("was"))
				kit.Equal(t, "kinds of verdict", len(decode[map[string]int](t, report.Get("was"))), 3)

				// With other periods the counters are added up from the trail, and must come to the same.
				saveProfile(t, home, "busy", strings.NewReplacer("24h", "25h", " 1h", " 2h").Replace(busyProfile))
				govern(t, home, "replay busy --fail-on-wider --fail-on-stricter").Want(t, 0)

				// What was spent before the period still counts.
				since := fmt.Sprint(time.Since(halfway).Milliseconds(), "ms")
				govern(t, home, "replay busy --fail-on-wider --fail-on-stricter --since "+since).Want(t, 0)
			})
		})
	}
}

func TestAReplayShowsWhatALowerAndAHigherLimitWouldDo(t *testing.T) {
	t.Parallel()
	store := kit.NewStore(t, kit.StoreConfig{})
	home := ownFolder(t, store)
	saveProfile(t, home, "clerk", refundsUpTo("10.00"))
	server := home.Serve(t, "--profile", "clerk")
	for _, minor := range []int{400, 500, 300, 100, 200} {
		refund(t, server, minor)
	}
	wantRefunded(t, store, 1000)
	server.Stop(t)
	govern(t, home, "limits set clerk refunded 99").Want(t, 0)
	trail, requests := home.Trail(t), store.Requests()

	for limit, want := range map[string]kit.JSON{
		// Once the second is refused, there is room for the third.
		"7.00":  `{"now":{"run":2,"refuse":3},"refused":{"first":[{"row":2},{"row":4}]},"let_through":{"first":[{"row":3}]}}`,
		"12.00": `{"now":{"run":3,"refuse":2},"refused":{"first":[{"row":4}]},"let_through":{"first":[{"row":3}]}}`,
		"15.00": `{"now":{"run":5},"refused":{"count":0},"let_through":{"count":2},"limits":[{"peak":1500,"stopped":0}]}`,
	} {
		saveProfile(t, home, "clerk", refundsUpTo(limit))
		kit.JSON(govern(t, home, "replay clerk --json").Stdout).Want(t, want)
	}
	saveProfile(t, home, "clerk", refundsUpTo("15.00"))
	govern(t, home, "replay clerk --fail-on-wider").Want(t, 1, "Would be let through: 2", "This store has 1 adjustment", "get_order")
	govern(t, home, "replay clerk --fail-on-stricter").Want(t, 0)
	saveProfile(t, home, "clerk", "tools: [get_order]\n")
	govern(t, home, "replay clerk --fail-on-stricter").Want(t, 1, "Would be refused: 3", "the profile lacks refund_order")
	kit.Equal(t, "requests to the store", store.Requests(), requests)
	kit.Equal(t, "the trail", home.Trail(t), trail)
}
