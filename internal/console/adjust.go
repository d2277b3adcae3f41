package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/replay"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/tooling/powers"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

type limitRequest struct {
	admin.LimitChoice
	// Max is as it was typed, and For a length of time, or "" for good.
	Max     string `json:"max"`
	For     string `json:"for"`
	Preview bool   `json:"preview"`
	Reset   bool   `json:"reset"`
}

// A shownAdjustment is what a figure does, or would do.
type shownAdjustment struct {
	Text   string    `json:"text"`
	Figure string    `json:"figure"`
	Until  time.Time `json:"until,omitzero"`
	YAML   string    `json:"yaml"`
	// Only a preview has the rest. WorstDay has the lines that would be new, and WorstDayWas those that they replace.
	WorstDay    []string  `json:"worst_day"`
	WorstDayWas []string  `json:"worst_day_was"`
	Week        *pastWeek `json:"week,omitempty"`
}

// A pastWeek is the profile's last seven days, judged by the new figure.
type pastWeek struct {
	Was      map[policy.Verdict]int `json:"was"`
	Now      map[policy.Verdict]int `json:"now"`
	Changed  int                    `json:"changed"`
	Examples []pastCall             `json:"examples"`
	// Peak is the most that the limit was asked for.
	Peak     string `json:"peak"`
	Unjudged int    `json:"unjudged"`
}

type pastCall struct {
	Row      int64          `json:"row"`
	At       time.Time      `json:"at"`
	Headline string         `json:"headline"`
	Was      policy.Verdict `json:"was"`
	Now      policy.Verdict `json:"now"`
}

func (c *Console) adjustLimit(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	var body limitRequest
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	asked, err := words.limitAskedFor(r.PathValue("name"), body, viewer)
	if err != nil {
		return err
	}
	var made measure.Adjustment
	switch {
	case body.Reset:
		err = c.Admin.ResetLimit(r.Context(), viewer, asked.Profile, asked.Limit.Key())
	case body.Preview:
		made, err = asked.Adjustment()
	default:
		made, err = c.Admin.AdjustLimit(r.Context(), viewer, asked)
	}
	if err != nil {
		return err
	}
	limit := measure.Adjustments{made}.Apply(asked.Limit, words.currency)
	shown := shownAdjustment{Text: words.limitText(limit), Until: made.Until, YAML: asked.YAML(), WorstDay: []string{}, WorstDayWas: []string{}}
	shown.Figure, _ = limit.Figure(words.currency)
	if body.Preview {
		if err := c.foresee(r.Context(), words, asked.Profile, made, &shown); err != nil {
			return err
		}
	}
	return httpjson.Data(w, shown)
}

func (w wording) limitAskedFor(profile string, body limitRequest, viewer auth.Caller) (asked admin.NewLimit, err error) {
	if asked.Profile, err = w.tools.Profile(profile); err != nil {
		return asked, httpjson.Refuse(http.StatusNotFound, "%v", err)
	}
	if asked.Limit, err = body.In(asked.Profile); err != nil {
		return asked, err
	}
	if err := admin.MayAdjust(viewer, asked.Profile, asked.Limit.Measure); err != nil {
		return asked, err
	}
	asked.Currency, asked.Max = w.currency, asked.Limit.In(w.currency).Max
	switch {
	case body.Reset && (body.Preview || body.Max != "" || body.For != ""):
		return asked, httpjson.Invalid(errors.New("reset goes with none of max, for and preview"))
	case body.Reset:
		return asked, nil
	case asked.Limit.Amounts != nil && w.currency == "":
		return asked, admin.ErrNoCurrency
	}
	if asked.Max, err = asked.Limit.Means().Unit.Read(body.Max, w.currency); err != nil {
		return asked, httpjson.Invalid(err)
	}
	if asked.Lasts, err = registry.ParseDuration(cmp.Or(body.For, "0s")); body.For != "" && (err != nil || asked.Lasts <= 0) {
		return asked, httpjson.Invalid(errors.New("for is a length of time such as 48h; leave it out to adjust the limit for good"))
	}
	return asked, nil
}

// foresee keeps the profile's other adjustments.
func (c *Console) foresee(ctx context.Context, words wording, inFile *registry.Profile, made measure.Adjustment, shown *shownAdjustment) error {
	others := slices.DeleteFunc(slices.Clone(words.adjustments[inFile.Name]), func(a measure.Adjustment) bool { return a.Key == made.Key })
	next := inFile.Adjusted(append(others, made), words.currency)
	before, after := words.worstDay(words.adjusted(inFile)), words.worstDay(next)
	shown.WorstDay, shown.WorstDayWas = linesMissing(after, before), linesMissing(before, after)

	report, err := replay.Run(ctx, c.Admin.Trail.DB(), next, time.Now().Add(-7*measure.Day))
	if err != nil {
		return err
	}
	week := &pastWeek{Was: report.Was, Now: report.Now, Unjudged: report.Unrecorded, Examples: []pastCall{}}
	for _, calls := range []replay.Calls{report.Refused, report.Held, report.LetThrough, report.Eased} {
		week.Changed += calls.Count
		for _, call := range cut(calls.First, window{limit: 3}) {
			week.Examples = append(week.Examples, pastCall{call.Row, call.At, cmp.Or(call.Summary, words.toolTitle(call.Tool)), call.Was, call.Now})
		}
	}
	for _, headroom := range report.Limits {
		if headroom.Limit.Key() == made.Key {
			week.Peak = headroom.Limit.Show(headroom.Peak, words.currency)
		}
	}
	shown.Week = week
	return nil
}

func (w wording) worstDay(p *registry.Profile) []string {
	return powers.ExplainByTitles(w.tools, p, w.currency, w.toolTitle).WorstLines()
}

func linesMissing(lines, from []string) []string {
	missing := []string{}
	for _, line := range lines {
		if !slices.Contains(from, line) {
			missing = append(missing, capital(line))
		}
	}
	return missing
}
