package ledger

import (
	"slices"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A runningPlan has one lane, whose outcomes wait for as long as a test takes.
type runningPlan struct {
	t    *testing.T
	lane *Lane
	turn Turn
}

func startPlan(t *testing.T, opts db.Options) *runningPlan {
	l := openLedger(t, opts)
	parent := audit.Row{Tool: "reprice", Caller: "key:a", Profile: "p", Arguments: []byte("{}"), CalledAt: time.Now()}
	must(t, l.db.Write(t.Context(), func(tx *db.Tx) error { return audit.Begin(tx, &parent) }))
	row := audit.Row{Tool: parent.Tool, Caller: parent.Caller, Profile: parent.Profile, Arguments: parent.Arguments, CalledAt: parent.CalledAt, ParentID: parent.ID}
	service := new(registry.Contract)
	service.Idempotent = true
	lane := l.NewLane()
	lane.wait = time.Hour
	return &runningPlan{t: t, lane: lane, turn: Turn{Row: row, Effect: &plan.Effect{Service: service}, PlanID: parent.ID}}
}

func (p *runningPlan) start() Reservation {
	p.t.Helper()
	r, err := p.lane.Start(p.t.Context(), p.turn)
	must(p.t, err)
	return r
}

func (p *runningPlan) makeEffect(outcome audit.Outcome) {
	p.t.Helper()
	row := p.start().Row
	row.Outcome = outcome
	p.lane.Complete(p.t.Context(), row, Ending{Reply: []byte("its reply")})
}

// want compares each effect's outcome and stored reply.
func (p *runningPlan) want(want ...string) {
	p.t.Helper()
	var got []string
	must(p.t, p.lane.ledger.db.Read(p.t.Context(), func(tx *db.Tx) (err error) {
		got, err = db.All(tx, db.ScanOne[string], `SELECT trim(a.outcome || ' ' || coalesce(c.reply, '')) FROM mcp_audit a
			LEFT JOIN mcp_changes c ON c.audit_id = a.id WHERE a.parent_id > 0 ORDER BY a.id`)
		return err
	}))
	if !slices.Equal(got, want) {
		p.t.Errorf("the effects are %q, want %q", got, want)
	}
}

func TestALaneLosesNoOutcome(t *testing.T) {
	const made = "ok its reply"
	cases := map[string]func(*runningPlan){
		"the next effect starts": func(p *runningPlan) {
			p.makeEffect(audit.OK)
			p.want("pending")
			p.start()
			p.want(made, "pending")
		},
		"the next effect is refused": func(p *runningPlan) {
			p.makeEffect(audit.OK)
			must(p.t, p.lane.ledger.SetPaused(p.t.Context(), Everyone, true, audit.Actor{ID: "user:1"}))
			if verdict := p.start().Verdict; verdict != policy.Refuse {
				p.t.Errorf("in a pause, the verdict is %v", verdict)
			}
			p.want(made)
		},
		"the next effect's transaction fails": func(p *runningPlan) {
			p.makeEffect(audit.OK)
			// A row can have only one use of a measure.
			p.turn.Claim.Uses = []policy.Use{{Measure: measure.Changes}, {Measure: measure.Changes}}
			if _, err := p.lane.Start(p.t.Context(), p.turn); err == nil {
				p.t.Error("the transaction went through")
			}
			p.want(made)
		},
		"the next effect is late": func(p *runningPlan) {
			p.lane.wait = 0
			p.makeEffect(audit.OK)
			<-p.lane.waiting.stored
			p.want(made)
			p.start()
			p.want(made, "pending")
		},
		"no effect follows": func(p *runningPlan) {
			p.makeEffect(audit.OK)
			p.lane.Flush(p.t.Context())
			p.want(made)
		},
		"a failure does not wait": func(p *runningPlan) {
			p.makeEffect(audit.Error)
			p.want("error")
			p.makeEffect(audit.Unknown)
			p.want("error", "unknown")
		},
	}
	for database, options := range databases {
		for name, run := range cases {
			t.Run(database+"/"+name, func(t *testing.T) {
				t.Parallel()
				run(startPlan(t, options(t)))
			})
		}
	}
}
