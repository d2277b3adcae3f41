// Package modeltest drives a server with random acts of agents, people and a
// failing store, and judges every refund that reaches the store.
package modeltest

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

var (
	seeds = flag.Uint64("seeds", 6, "how many runs to make on each database")
	steps = flag.Int("steps", 200, "how many acts each run has")
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

// orders are paid by card, and are worth more than a run refunds.
var orders = []int{3, 4, 6, 10, 12}

type agent struct {
	name, secret string
	revoked      bool
}

// An intent is one refund that an agent wants, however often it asks.
type intent struct {
	refund
	agent     *agent
	tool, key string
	// answered says that the agent has seen a success.
	answered, paid, denied bool
	// approvedUpTo is the highest total for the order that an approver was shown.
	approvedUpTo int64
}

type model struct {
	*world
	random  *rand.Rand
	agents  []*agent
	intents []*intent
	amounts []int
	// refunded is what each order has lost, or will.
	refunded map[int]int64
	history  []string
	// seen counts the situations that the run got into.
	seen map[string]int
}

// situations are what the runs must get into, or they show too little.
var situations = []string{
	"paid", "paid past the budget", "repeated after payment", "denied",
	"revoked during a call", "revoked during a read", "settled as ok", "settled as error", "left in doubt",
}

func TestNoRetryQueueOrApprovalMovesExtraMoney(t *testing.T) {
	for name, newDatabase := range map[string]func(testing.TB) string{"sqlite": func(testing.TB) string { return "" }, "postgres": pgtest.NewDatabase} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			seen := map[string]int{}
			for seed := range *seeds {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { run(newWorld(t, newDatabase(t)), seed, seen) })
			}
			t.Log(seen)
			for _, situation := range situations {
				if seen[situation] == 0 && len(seen) > 0 {
					t.Errorf("no run got as far as %q", situation)
				}
			}
		})
	}
}

func run(w *world, seed uint64, seen map[string]int) {
	m := &model{world: w, random: rand.New(rand.NewPCG(seed, 0)), refunded: map[int]int64{}, seen: seen}
	m.amounts = m.random.Perm(500)
	m.store.arrived = m.judge
	m.agents = []*agent{m.newAgent(), m.newAgent()}
	acts := []func(){
		m.callAnew, m.callAnew, m.callAnew, m.repeat, m.repeat, m.repeat, m.repeat, m.repeat, m.callTogether,
		m.decide, m.decide, m.decide, m.decide, m.decide, m.passDeadlines, m.passDeadlines, m.upset,
	}
	for step := 0; step < *steps && len(m.amounts) > 10 && !m.t.Failed(); step++ {
		pick(m, acts)()
	}
	m.judgeTrail()
	if m.t.Failed() {
		m.t.Log("the last acts:\n" + strings.Join(m.history[max(0, len(m.history)-30):], "\n"))
	}
}

// judge holds the three promises against a refund that has reached the store.
func (m *model) judge(r refund, paid bool) {
	i := m.intentOf(r.amount)
	if i.agent.revoked {
		m.t.Errorf("started after a revocation: %+v", *i)
	}
	if !paid {
		return
	}
	if i.paid {
		m.t.Errorf("paid twice: %+v", *i)
	}
	i.paid = true
	m.seen["paid"]++
	m.refunded[r.order] += r.amount
	total := m.refunded[r.order]
	if i.denied || (r.amount > largeRefund && i.approvedUpTo == 0) {
		m.t.Errorf("paid without a person's yes: %+v", *i)
	}
	if total > orderBudget {
		m.seen["paid past the budget"]++
	}
	if total > max(orderBudget, i.approvedUpTo) {
		m.t.Errorf("passed the budget, to %d, without an approval that showed it: %+v", total, *i)
	}
}

// judgeTrail holds what the trail says of each intent against what the store did.
func (m *model) judgeTrail() {
	made, open := map[int64]int{}, map[int64]int{}
	for _, row := range m.refundRows() {
		switch row.outcome {
		case audit.OK:
			made[row.amount]++
		case audit.Unknown, audit.Pending:
			open[row.amount]++
			m.seen["left in doubt"]++
		}
		if row.resolvedBy == audit.Server.ID {
			m.seen["settled as "+row.outcome]++
		}
	}
	for _, i := range m.intents {
		if ok := made[i.amount]; ok > 1 || (ok == 1 && !i.paid) || (i.paid && ok+open[i.amount] == 0) {
			m.t.Errorf("the trail has %d rows that are ok and %d in doubt for %+v", ok, open[i.amount], *i)
		}
	}
}

func (m *model) intentOf(amount int64) *intent {
	return m.intents[slices.IndexFunc(m.intents, func(i *intent) bool { return i.amount == amount })]
}

func pick[T any](m *model, choices []T) T { return choices[m.random.IntN(len(choices))] }

func (m *model) note(format string, args ...any) {
	m.history = append(m.history, fmt.Sprintf(format, args...))
}

var operator = audit.Actor{ID: "cli:ann", Transport: "cli"}

func (m *model) newAgent() *agent {
	a := &agent{name: fmt.Sprint("agent", m.random.Int64())}
	var err error
	a.secret, err = m.admin.Keyring.CreateKey(m.t.Context(), auth.Key{Name: a.name, Rights: []string{"orders.read", "orders.refund"}, ExpiresAt: time.Now().Add(time.Hour)}, operator)
	testkit.Check(m.t, err)
	return a
}

func (m *model) revoke(a *agent) {
	if err := m.admin.Keyring.RevokeKey(m.t.Context(), a.name, operator); err != nil {
		m.t.Error(err)
	}
	a.revoked = true
	m.seen["revoked during a call"]++
}

func (m *model) newIntent(order int, tool string) *intent {
	at := m.random.IntN(len(m.agents))
	if m.agents[at].revoked {
		m.agents[at] = m.newAgent()
	}
	i := &intent{refund: refund{order, int64(100 + m.amounts[0])}, agent: m.agents[at], tool: tool}
	m.amounts = m.amounts[1:]
	if m.random.IntN(2) == 0 {
		i.key = fmt.Sprint("intent-", i.amount)
	}
	m.intents = append(m.intents, i)
	return i
}

func (i *intent) arguments() map[string]any {
	arguments := map[string]any{"id": i.order, "amount_minor": i.amount}
	if i.key != "" {
		arguments["idempotency_key"] = i.key
	}
	return arguments
}

func (m *model) callAnew() {
	m.attempt(m.newIntent(pick(m, orders), pick(m, []string{"blind", "careful"})))
}

// repeat asks again for something recent. Without a key, an agent that has seen
// a success and asks again means a second refund, so it does not.
func (m *model) repeat() {
	open := slices.DeleteFunc(slices.Clone(m.intents), func(i *intent) bool { return i.answered && i.key == "" })
	if len(open) > 0 {
		m.attempt(pick(m, open[max(0, len(open)-5):]))
	}
}

// attempt makes one call, during which anything may go wrong. Then the agent often tries again.
func (m *model) attempt(i *intent) {
	ctx, hangUp := context.WithCancel(m.t.Context())
	defer hangUp()
	arguments := i.arguments()
	if i.key == "" && m.random.IntN(3) == 0 {
		arguments["reason"] = fmt.Sprint("try ", len(m.history))
	}
	mishap := m.random.IntN(24)
	switch mishap {
	case 0, 1, 2, 3:
		m.store.onWrite = hangUp
	case 4:
		m.store.onRead = hangUp
	case 5:
		m.store.onRead = func() {
			m.revoke(i.agent)
			m.seen["revoked during a read"]++
		}
	case 6, 7, 8, 9, 10, 11:
		m.store.fault = pick(m, []fault{refusedByStore, askedToWait, answerLost, landsLate, requestLost, gatewayTimesOut})
	}
	if i.paid {
		m.seen["repeated after payment"]++
	}
	m.note("%s %v, mishap %d %s", i.tool, arguments, mishap, m.store.fault)
	i.answered = m.call(ctx, i.agent.secret, i.tool, arguments) || i.answered
	m.store.onRead, m.store.onWrite, m.store.fault = nil, nil, noFault
	if mishap <= 11 && !i.answered && m.random.IntN(3) > 0 {
		m.attempt(i)
	}
}

// callTogether queues refunds on one order. Those with a key are sent twice.
func (m *model) callTogether() {
	order := pick(m, orders)
	queue := []*intent{m.newIntent(order, "careful"), m.newIntent(order, "careful"), m.newIntent(order, "careful")}
	if m.random.IntN(3) == 0 {
		m.store.onWrite = func() { m.revoke(queue[0].agent) }
	}
	var calls sync.WaitGroup
	for _, i := range queue {
		m.note("together %v", i.arguments())
		calls.Go(func() { i.answered = m.call(m.t.Context(), i.agent.secret, i.tool, i.arguments()) })
		if i.key != "" {
			calls.Go(func() { m.call(m.t.Context(), i.agent.secret, i.tool, i.arguments()) })
		}
	}
	calls.Wait()
	m.store.onWrite = nil
}

// decide answers a recent approval, mostly with a yes. Its agent may come back at once.
func (m *model) decide() {
	waiting, _, err := m.admin.Approvals(m.t.Context(), admin.ApprovalFilter{Waiting: true})
	testkit.Check(m.t, err)
	if len(waiting) > 0 {
		a := pick(m, waiting[:min(3, len(waiting))])
		approve := m.random.IntN(5) > 0
		owner := auth.Caller{Caller: service.Caller{ID: "user:1", Kind: service.KindUser, AllRights: true}}
		_, err := m.admin.Answer(m.t.Context(), owner, admin.Answer{ID: a.ID, Approve: approve})
		testkit.Check(m.t, err)
		shown := a.Charges[0]
		m.note("approve %t: %+v", approve, shown)
		if i := m.intentOf(shown.Amount); approve {
			i.approvedUpTo = max(i.approvedUpTo, shown.Used+shown.Amount)
		} else {
			i.denied = true
			m.seen["denied"]++
		}
		if i := m.intentOf(shown.Amount); !i.answered && m.random.IntN(2) == 0 {
			m.attempt(i)
		}
	}
}

// upset edits the tools and reloads them, or restarts the server, or both.
func (m *model) upset() {
	edition := m.random.IntN(3)
	m.writeTools(edition)
	if m.random.IntN(2) == 0 {
		m.note("reload edition %d", edition)
		testkit.Check(m.t, m.server.Reload())
		return
	}
	m.note("restart with edition %d", edition)
	testkit.Check(m.t, m.server.Close())
	m.start()
}
