package ledger

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/pgtest"
)

func TestMain(m *testing.M) {
	defer pgtest.Stop()
	m.Run()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	periods = []time.Duration{0, time.Hour, 24 * time.Hour, 30 * 24 * time.Hour}
	pair    = []string{"a", "b"}
	// A profile's uses are in both, so that one row has two.
	measures = []measure.Name{measure.Changes, measure.Offers}
)

// A taking is one write, as a ledger that never compacts would keep it.
type taking struct {
	row                    audit.Row
	budget, bucket, record string
	amount                 int64
	at                     time.Time
}

// A world is a ledger beside a plain list of what was taken.
type world struct {
	t       *testing.T
	random  *rand.Rand
	ledger  *Ledger
	takings []*taking
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) write(op func(*db.Tx) error) { must(w.t, w.ledger.db.Write(w.t.Context(), op)) }

func budgetCounter(name, bucket string, per time.Duration) policy.Counter {
	return policy.BudgetCounter(measure.Limit{Measure: measure.OfBudget(name), Per: per}, bucket)
}

// take leaves the write pending.
func (w *world) take() {
	k := &taking{budget: pick(w, pair), bucket: pick(w, pair), record: pick(w, pair), amount: 1 + w.random.Int64N(1000)}
	// Ages crowd round the ends of the periods, where compacting could change an answer.
	age := float64(cmp.Or(pick(w, periods), time.Minute)) * (0.9 + 0.2*w.random.Float64())
	k.at = time.Now().Add(-time.Duration(age)).Truncate(time.Microsecond)
	k.row = audit.Row{Tool: "gift", Arguments: []byte("{}"), CalledAt: k.at, Caller: pick(w, pair), Profile: "clerk"}
	must(w.t, w.ledger.submit(w.t.Context(), k))
	w.takings = append(w.takings, k)
}

func (*taking) need(g *group) { g.newRows++ }

func (k *taking) apply(g *group) {
	g.rows.Begin(&k.row)
	g.now = k.at
	size, budget := plan.Size{Amount: k.amount}, budgetCounter(k.budget, k.bucket, 0)
	g.usage.add(g, k.row, policy.Use{Scope: budget.Scope, Measure: budget.Measure, Record: k.bucket, Size: size})
	for _, name := range measures {
		g.usage.add(g, k.row, policy.Use{Scope: "clerk", Measure: name, Record: k.record, Size: size})
	}
}

// endSome leaves the others open, to be ended after the compacting.
func (w *world) endSome() {
	for _, k := range w.takings {
		switch {
		case w.random.IntN(3) == 0:
		case k.row.Outcome == audit.Pending:
			k.row.Outcome = pick(w, []audit.Outcome{audit.OK, audit.OK, audit.OK, audit.OK, audit.Error, audit.Unknown})
			w.ledger.Complete(w.t.Context(), Ending{Row: k.row})
		case k.row.Outcome == audit.Unknown:
			k.row.Outcome = pick(w, []audit.Outcome{audit.OK, audit.Error})
			must(w.t, w.ledger.Resolve(w.t.Context(), k.row.ID, k.row.Outcome, audit.Actor{ID: "cli:ann"}))
		}
	}
}

func (w *world) compact(per time.Duration) {
	var crowded usageFacts
	for i, name := range pair {
		crowded.crowded = append(crowded.crowded,
			keyOf(budgetCounter(name, pair[0], per)), keyOf(budgetCounter(name, pair[1], per)),
			keyOf(policy.Counter{Scope: "clerk", Measure: measures[i], Per: per}))
	}
	w.write(func(tx *db.Tx) error { return crowded.compact(tx, time.Now()) })
}

func (w *world) sum(from time.Time, counts func(*taking) bool) (sum int64) {
	for _, k := range w.takings {
		if k.row.Outcome != audit.Error && k.at.After(from) && counts(k) {
			sum += k.amount
		}
	}
	return sum
}

// want allows an amount to count for slack too long, and never for too short.
func (w *world) want(caller string, counter policy.Counter, slack time.Duration, counts func(*taking) bool) {
	most := w.sum(since(time.Now(), counter.Per).Add(-slack), counts)
	tallies, err := w.ledger.Usage(w.t.Context(), caller, counter)
	must(w.t, err)
	if got, least := tallies[0].Used, w.sum(since(time.Now(), counter.Per), counts); got < least || got > most {
		w.t.Errorf("%+v: got %d, want %d to %d", counter, got, least, most)
	}
}

func (w *world) check() {
	for _, per := range periods {
		slack := per / slotsInAnAge
		for _, name := range pair {
			for _, bucket := range pair {
				w.want(name, budgetCounter(name, bucket, per), slack, func(k *taking) bool { return k.budget == name && k.bucket == bucket })
			}
			shared := policy.Counter{Scope: "clerk", Measure: pick(w, measures), Per: per}
			byCaller, byRecord := shared, shared
			byCaller.ByCaller, byRecord.Record = true, name
			w.want(name, shared, slack, func(*taking) bool { return true })
			w.want(name, byCaller, slack, func(k *taking) bool { return k.row.Caller == name })
			w.want(name, byRecord, 0, func(k *taking) bool { return k.record == name })
		}
	}
}

func TestCompactingKeepsEveryAnswer(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("sqlite/", seed), func(t *testing.T) { compactAtRandom(t, db.Options{}, seed) })
	}
	t.Run("postgres", func(t *testing.T) { compactAtRandom(t, db.Options{URL: pgtest.NewDatabase(t)}, 3) })
}

func compactAtRandom(t *testing.T, opts db.Options, seed uint64) {
	t.Parallel()
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), ledger: openLedger(t, opts)}
	for round := range 8 {
		for range 60 {
			w.take()
		}
		w.endSome()
		w.check()
		w.compact(periods[(round+1)%len(periods)])
		w.check()
	}
	w.write(func(tx *db.Tx) error {
		summed, err := tx.Number("SELECT count(*) FROM mcp_usage WHERE folded >= 0 AND measure = 'changes'")
		if int(summed) > len(w.takings)/2 {
			t.Errorf("a limit still adds up %d rows for %d writes", summed, len(w.takings))
		}
		return err
	})
}
