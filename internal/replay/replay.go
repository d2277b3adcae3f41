// Package replay judges a profile's past calls by other limits. It reads the trail, and nothing else.
package replay

import (
	"context"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A Report says what would have been different.
type Report struct {
	Profile string    `json:"profile"`
	Since   time.Time `json:"since"`
	// Currency is that of the last call, or "".
	Currency money.Currency `json:"currency,omitempty"`
	// Judged counts the calls. One that was held counts once, however often it was repeated.
	Judged int `json:"judged"`
	// Was and Now count them by verdict.
	Was map[policy.Verdict]int `json:"was"`
	Now map[policy.Verdict]int `json:"now"`
	// These have the calls whose verdict is another one now. Eased were refused, and would be held.
	Held       Calls `json:"held"`
	Refused    Calls `json:"refused"`
	LetThrough Calls `json:"let_through"`
	Eased      Calls `json:"eased"`

	Limits      []Headroom `json:"limits"`
	UnusedTools []string   `json:"unused_tools"`

	// Unrecorded counts the writes of earlier releases, which do not say what they asked of their limits.
	Unrecorded int `json:"unrecorded"`
	// Rough counts the calls whose percentages were judged by themselves, because no limit had that period then.
	Rough int `json:"rough"`
}

// Calls has a count, and the first of them.
type Calls struct {
	Count int    `json:"count"`
	First []Call `json:"first"`
}

// mostListed keeps a report small, however long the history is.
const mostListed = 100

// A Call is one whose verdict has changed.
type Call struct {
	Row     int64          `json:"row"`
	At      time.Time      `json:"at"`
	Caller  string         `json:"caller"`
	Tool    string         `json:"tool"`
	Summary string         `json:"summary"`
	Was     policy.Verdict `json:"was"`
	Now     policy.Verdict `json:"now"`
	// Answer is the status of its approval, if it was held.
	Answer string `json:"answer,omitempty"`
	// Over has the largest charge that passes each limit. LacksTool is set instead if the profile has lost the tool.
	Over      []policy.Charge `json:"over,omitempty"`
	LacksTool string          `json:"lacks_tool,omitempty"`
}

// A Headroom is how near the calls came to a limit.
type Headroom struct {
	Limit measure.Limit `json:"limit"`
	// Peak is the most that it was asked for, in its unit. Stopped counts the calls that pass it.
	Peak    int64 `json:"peak"`
	Stopped int   `json:"stopped"`
}

// A replaying goes through the history once, oldest first.
type replaying struct {
	profile *registry.Profile
	report  *Report
	// spent is what the profile did spend, and extra what it would have spent besides, or not.
	spent, extra *counters
	uses         useReader
}

// Run judges the profile's calls since a time by its limits and tools. It takes it that
// a person approves whatever is newly held, and that rules and budgets say what they said.
func Run(ctx context.Context, database *db.DB, profile *registry.Profile, since time.Time) (*Report, error) {
	r := &replaying{profile: profile, spent: newCounters(profile.Limits), extra: newCounters(profile.Limits)}
	r.report = &Report{Profile: profile.Name, Since: since, Was: map[policy.Verdict]int{}, Now: map[policy.Verdict]int{}, Limits: []Headroom{}}
	for _, list := range []*Calls{&r.report.Held, &r.report.Refused, &r.report.LetThrough, &r.report.Eased} {
		list.First = []Call{}
	}
	for _, limit := range profile.Limits {
		r.report.Limits = append(r.report.Limits, Headroom{Limit: limit})
	}
	trail := history{database, profile.Name}
	var err error
	if r.uses, err = trail.usesFor(ctx, profile.Limits, since); err != nil {
		return nil, err
	}
	if err := trail.eachPage(ctx, since, func(page []pastCall) error { return r.judgePage(ctx, page) }); err != nil {
		return nil, err
	}
	r.report.UnusedTools, err = trail.unusedTools(ctx, profile, since)
	return r.report, err
}

func (r *replaying) judgePage(ctx context.Context, page []pastCall) error {
	calls := slices.DeleteFunc(page, func(call pastCall) bool { return call.footprint == nil })
	r.report.Unrecorded += len(page) - len(calls)
	for i, call := range calls {
		err := r.uses.readUpTo(ctx, call.Row, r.spent.add)
		if i == 0 && err == nil {
			err = r.uses.focusOn(ctx, r.spent, calls)
		}
		if err != nil {
			return err
		}
		r.judge(call)
	}
	return nil
}

func (r *replaying) judge(call pastCall) {
	f := call.footprint
	claim, isRough := f.Claim(r.profile.Name, r.profile.Limits)
	if call.LacksTool = r.lacks(call.Tool, f.Target); call.LacksTool != "" {
		claim.Refusal = policy.Refusef(policy.NotInProfile, "the profile does not have %s", call.LacksTool)
	}
	decision := policy.Decide(claim, policy.Facts{Tallies: r.tallies(claim.Charges, call)})
	call.Was, call.Now = f.Verdict, decision.Verdict
	for _, excess := range policy.Excesses(decision.Charges) {
		call.Over = append(call.Over, excess[0])
	}
	r.noteHeadroom(decision.Charges)
	r.noteSpending(call)
	if r.report.add(call.Call); isRough {
		r.report.Rough++
	}
	r.report.Currency = f.Currency
}

// lacks returns the first of the tools that the profile does not have, or "".
func (r *replaying) lacks(tools ...string) string {
	for _, name := range tools {
		// What such a profile has depends on the server's toolsets, which are not known here.
		has := r.profile.Has(name) || (r.profile.AllTools && !slices.Contains(r.profile.Without, name))
		if name != "" && !has {
			return name
		}
	}
	return ""
}

// tallies prefers what a counter is known to have stood at, which includes the writes that were under way.
func (r *replaying) tallies(charges []policy.Charge, call pastCall) []policy.Tally {
	tallies := make([]policy.Tally, len(charges))
	r.spent.moveTo(call.At)
	r.extra.moveTo(call.At)
	for i, c := range charges {
		if c.Counter.Measure == "" {
			continue
		}
		used, isKnown := call.footprint.Used(c)
		if !isKnown {
			used = r.spent.sum(c.Counter, call.Caller)
		}
		tallies[i].Used = max(0, used+r.extra.sum(c.Counter, call.Caller))
	}
	return tallies
}

// noteSpending has later calls judged as if this one had gone as it would now.
func (r *replaying) noteSpending(call pastCall) {
	var sign int64
	switch {
	case call.Now == policy.Refuse && call.hasRun:
		sign = -1
	case call.Now != policy.Refuse && call.Was == policy.Refuse, call.Now == policy.Run && call.Was == policy.Held && !call.hasRun:
		sign = 1
	default:
		return
	}
	for _, sum := range call.footprint.Sums {
		r.extra.add(use{at: call.At, caller: call.Caller, measure: sum.Measure, record: sum.Record, amount: sign * sum.Amount})
	}
}

func (r *replaying) noteHeadroom(charges []policy.Charge) {
	for i := range r.report.Limits {
		h, isStopped := &r.report.Limits[i], false
		for _, c := range charges {
			if c.IsOf(h.Limit) {
				h.Peak, isStopped = max(h.Peak, c.Used+c.Amount), isStopped || c.Over()
			}
		}
		if isStopped {
			h.Stopped++
		}
	}
}

func (r *Report) add(call Call) {
	r.Judged++
	r.Was[call.Was]++
	r.Now[call.Now]++
	var list *Calls
	switch {
	case call.Now == call.Was:
		return
	case call.Now == policy.Run:
		list = &r.LetThrough
	case call.Now == policy.Refuse:
		list = &r.Refused
	case call.Was == policy.Refuse:
		list = &r.Eased
	default:
		list = &r.Held
	}
	if list.Count++; len(list.First) < mostListed {
		list.First = append(list.First, call)
	}
}
