package console

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A meter is one limit of a profile or of a tool.
type meter struct {
	Text  string `json:"text"`
	Money bool   `json:"money"`
	// Shared says that the counter is that of all the profile's holders.
	Shared bool `json:"shared,omitempty"`
	// use is missing if there is no one counter.
	*use
	// Counters names it on the counters route, if it has one for each record.
	Counters string `json:"counters,omitempty"`
	// Limit is missing for a tool's budget, which only its file can change.
	Limit *shownLimit `json:"limit,omitempty"`
}

// A shownLimit is what it takes to adjust a profile's limit.
type shownLimit struct {
	Profile   string            `json:"profile"`
	Choice    admin.LimitChoice `json:"choice"`
	Figure    string            `json:"figure"`
	Locked    bool              `json:"locked"`
	MayAdjust bool              `json:"may_adjust"`
	Adjusted  *shownOverlay     `json:"adjusted,omitempty"`
}

type shownOverlay struct {
	InFile     string    `json:"in_file"`
	Afterwards string    `json:"afterwards"`
	Until      time.Time `json:"until,omitzero"`
	By         actor     `json:"by"`
}

func (w wording) shownLimit(viewer auth.Caller, p *registry.Profile, limit measure.Limit) *shownLimit {
	shown := &shownLimit{Profile: p.Name, Choice: admin.ChoiceOf(limit.Key()), Locked: limit.Locked, MayAdjust: admin.MayAdjust(viewer, p, limit.Measure) == nil}
	shown.Figure, _ = limit.Figure(w.currency)
	if o := limit.Overlay; o != nil {
		shown.Adjusted = &shownOverlay{limit.Show(o.InFile, w.currency), limit.Show(o.Afterwards, w.currency), o.Until, w.actor(o.MadeBy)}
	}
	return shown
}

// A use is how much of one counter is gone.
type use struct {
	Used string `json:"used"`
	Max  string `json:"max"`
	Left string `json:"left"`
	// Seconds is the rolling period that it counts, or 0 for ever.
	Seconds int64 `json:"seconds"`
	// Share is from 0 to 1.
	Share float64 `json:"share"`
}

func (w wording) useOf(limit measure.Limit, used int64) *use {
	most := limit.In(w.currency).Max
	return &use{
		Used: limit.Show(used, w.currency), Max: limit.Show(most, w.currency), Left: limit.Show(max(0, most-used), w.currency),
		Seconds: int64(limit.Per / time.Second), Share: min(1, float64(used)/float64(max(1, most))),
	}
}

// A limitSet is the limits of one profile, or with none those of the tools.
type limitSet struct {
	profile string
	limits  []measure.Limit
	inFile  *registry.Profile
}

func (w wording) limitsOf(p *registry.Profile) limitSet {
	return limitSet{p.Name, w.adjusted(p).Limits, p}
}

func (c *Console) limitSets(ctx context.Context, words wording) []limitSet {
	sets := []limitSet{{}}
	for _, budget := range registry.Budgets(c.everyTool(ctx)) {
		sets[0].limits = append(sets[0].limits, budget.Limit)
	}
	for _, p := range c.tools(ctx).Profiles() {
		sets = append(sets, words.limitsOf(p))
	}
	return sets
}

// nameOf returns what the counters route calls a limit.
func (s limitSet) nameOf(index int) string {
	if s.profile == "" {
		return string(s.limits[index].Measure)
	}
	return fmt.Sprintf("profile:%s:%d", s.profile, index)
}

// limitText words a limit. A budget's name is a programmer's, so it is turned into words.
func (w wording) limitText(limit measure.Limit) string {
	if name := limit.Measure.Budget(); name != "" {
		limit.Meaning.Noun = label(name) + ":"
	}
	return capital(limit.Describe(w.currency))
}

// meters returns limits as they bind one caller. With no caller, those for each have no use.
func (c *Console) meters(ctx context.Context, words wording, set limitSet, caller string) ([]meter, error) {
	meters := make([]meter, len(set.limits))
	counters := make([]policy.Counter, len(set.limits))
	for i, limit := range set.limits {
		unit := limit.Means().Unit
		meters[i] = meter{Text: words.limitText(limit), Money: unit == measure.Money}
		if set.inFile != nil {
			meters[i].Limit = words.shownLimit(auth.From(ctx), set.inFile, limit)
		}
		switch {
		case unit == measure.Percent, limit.In(words.currency).Max == 0, limit.By == measure.ByCaller && caller == "":
		case limit.By == measure.ByRecord:
			meters[i].Counters = set.nameOf(i)
		default:
			counters[i] = policy.CounterOf(set.profile, limit)
		}
	}
	tallies, err := c.Admin.Ledger.Usage(ctx, caller, counters...)
	for i, counter := range counters {
		if err == nil && counter.Measure != "" {
			meters[i].use, meters[i].Shared = words.useOf(set.limits[i], tallies[i].Used), set.profile != "" && !counter.ByCaller
		}
	}
	return meters, err
}

// A limitGroup has the meters of a limitSet.
type limitGroup struct {
	Profile string `json:"profile,omitempty"`
	// Agents counts the active keys and grants that have the profile.
	Agents int     `json:"agents"`
	Meters []meter `json:"meters"`
}

func (c *Console) limitGroups(ctx context.Context, words wording) ([]limitGroup, error) {
	groups := []limitGroup{}
	for _, set := range c.limitSets(ctx, words) {
		meters, err := c.meters(ctx, words, set, "")
		if err != nil {
			return nil, err
		}
		group := limitGroup{Profile: set.profile, Meters: meters}
		for _, key := range words.keys {
			if words.profileOf(key) == set.profile && key.Status() == auth.Active {
				group.Agents++
			}
		}
		if len(meters) > 0 {
			groups = append(groups, group)
		}
	}
	return groups, nil
}

func (c *Console) listLimits(w http.ResponseWriter, r *http.Request, _ auth.Caller, words wording) error {
	groups, err := c.limitGroups(r.Context(), words)
	if err != nil {
		return err
	}
	return httpjson.Data(w, groups)
}
