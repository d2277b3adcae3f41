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

// A taking is one write, as a ledger that never folds would keep it.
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

// note is must inside a transaction, which may run on another goroutine.
func (w *world) note(err error) {
	if err != nil {
		w.t.Error(err)
	}
}

// take leaves the write pending.
func (w *world) take(tx *db.Tx) {
	k := &taking{budget: pick(w, pair), bucket: pick(w, pair), record: pick(w, pair), amount: 1 + w.random.Int64N(1000)}
	// Ages crowd round the ends of the periods, where a fold could change an answer.
	age := float64(cmp.Or(pick(w, periods), time.Minute)) * (0.9 + 0.2*w.random.Float64())
	k.at = time.Now().Add(-time.Duration(age)).Truncate(time.Microsecond)
	k.row = audit.Row{Tool: "gift", Arguments: []byte("{}"), CalledAt: k.at, Caller: pick(w, pair), Profile: "clerk"}
	w.note(audit.Begin(tx, &k.row))
	w.note(reserveSpend(tx, policy.Spend{Budget: k.budget, Bucket: k.bucket, Amount: k.amount, Sensitive: w.random.IntN(4) == 0}, k.row.ID))
	for _, name := range measures {
		w.note(recordUses(tx, k.row, []policy.Use{{Measure: name, Record: k.record, Size: plan.Size{Amount: k.amount}}}))
	}
	for _, backdate := range []string{"UPDATE mcp_spend SET spent_at = ?", "UPDATE mcp_usage SET used_at = ?"} {
		_, err := tx.Exec(backdate+" WHERE audit_id = ?", k.at, k.row.ID)
		w.note(err)
	}
	w.takings = append(w.takings, k)
}

// endSome leaves the others open, to be ended after a fold.
func (w *world) endSome() {
	for _, k := range w.takings {
		switch {
		case w.random.IntN(3) == 0:
		case k.row.Outcome == audit.Pending:
			k.row.Outcome = pick(w, []audit.Outcome{audit.OK, audit.OK, audit.OK, audit.OK, audit.Error, audit.Unknown})
			w.ledger.Complete(w.t.Context(), k.row, Ending{})
		case k.row.Outcome == audit.Unknown:
			k.row.Outcome = pick(w, []audit.Outcome{audit.OK, audit.Error})
			must(w.t, w.ledger.Resolve(w.t.Context(), k.row.ID, k.row.Outcome, audit.Actor{ID: "cli:ann"}))
		}
	}
}

func (w *world) fold(tx *db.Tx, per time.Duration) {
	for _, budget := range pair {
		for _, bucket := range pair {
			plain, hashed := bucketForms(budget, bucket)
			w.note(foldSpends(budget, plain, hashed, since(per))(tx))
		}
	}
	for _, name := range measures {
		w.note(foldUses("clerk", string(name), since(per))(tx))
	}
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
func (w *world) want(what string, per, slack time.Duration, ask func() int64, counts func(*taking) bool) {
	most := w.sum(since(per).Add(-slack), counts)
	got := ask()
	if least := w.sum(since(per), counts); got < least || got > most {
		w.t.Errorf("%s, per %s: got %d, want %d to %d", what, per, got, least, most)
	}
}

func (w *world) check(tx *db.Tx) error {
	for _, per := range periods {
		slack := per / slotsInAnAge
		for _, name := range pair {
			for _, bucket := range pair {
				w.want("a budget", per, slack, func() int64 {
					figures, _, err := used(tx, []policy.Spend{{Budget: name, Bucket: bucket, Per: per}})
					if w.note(err); err != nil {
						return 0
					}
					return figures[0]
				}, func(k *taking) bool { return k.budget == name && k.bucket == bucket })
			}
			tally := func(by measure.Split) func() int64 {
				return func() int64 {
					tally, _, err := sumUses(tx, "clerk", measure.Limit{Measure: pick(w, measures), Per: per, By: by}, name, name)
					w.note(err)
					return tally.Used
				}
			}
			w.want("a shared limit", per, slack, tally(measure.Shared), func(*taking) bool { return true })
			w.want("a limit by caller", per, slack, tally(measure.ByCaller), func(k *taking) bool { return k.row.Caller == name })
			w.want("a limit by record", per, 0, tally(measure.ByRecord), func(k *taking) bool { return k.record == name })
		}
	}
	return nil
}

func TestFoldingKeepsEveryAnswer(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("sqlite/", seed), func(t *testing.T) { foldAtRandom(t, db.Options{}, seed) })
	}
	t.Run("postgres", func(t *testing.T) { foldAtRandom(t, db.Options{URL: pgtest.NewDatabase(t)}, 3) })
}

func foldAtRandom(t *testing.T, opts db.Options, seed uint64) {
	t.Parallel()
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0)), ledger: openLedger(t, opts)}
	for round := range 8 {
		w.write(func(tx *db.Tx) error {
			for range 60 {
				w.take(tx)
			}
			return nil
		})
		w.endSome()
		w.write(w.check)
		w.write(func(tx *db.Tx) error {
			w.fold(tx, periods[(round+1)%len(periods)])
			return w.check(tx)
		})
	}
	w.write(func(tx *db.Tx) error {
		summed, err := tx.Number("SELECT count(*) FROM mcp_usage WHERE folded >= 0 AND measure = 'changes'")
		if int(summed) > len(w.takings)/2 {
			t.Errorf("a limit still adds up %d rows for %d writes", summed, len(w.takings))
		}
		return err
	})
}
