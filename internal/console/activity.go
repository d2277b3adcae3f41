package console

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type shownActivity struct {
	Entries []shownEntry `json:"entries"`
	More    bool         `json:"more"`
	// UpTo keeps later pages from shifting as rows arrive.
	UpTo int64 `json:"up_to"`
	// Bars count all that the filter selects. Only the first page of a bounded period has them.
	Bars []bar `json:"bars,omitempty"`
}

type bar struct {
	From   time.Time              `json:"from"`
	Counts map[admin.Category]int `json:"counts"`
}

// activityFilter reads what the list and the export have in common.
func activityFilter(q *query, viewer auth.Caller, words wording) admin.ActivityFilter {
	categories := []string{"all"}
	for _, category := range admin.Categories {
		categories = append(categories, string(category))
	}
	filter := admin.ActivityFilter{Caller: q.Get("caller"), Parent: q.id("parent"), UpTo: q.id("up_to"), Search: admin.NewSearch(viewer.Caller, q.Get("q"))}
	if show := q.choice("show", categories...); show != "all" {
		filter.Category = admin.Category(show)
	}
	if period := q.choice("period", "all", "today", "7d", "30d"); period != "all" {
		filter.Bars = spans(period, time.Now().In(words.zone()))
		filter.From = filter.Bars[0]
	}
	return filter
}

func (c *Console) listActivity(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	filter, page := activityFilter(q, viewer, words), q.window(25)
	if q.err != nil {
		return q.err
	}
	if filter.Limit, filter.Offset = page.limit, page.offset; page.offset > 0 {
		filter.Bars = nil
	}
	found, err := c.Admin.Activity(r.Context(), filter)
	if err != nil {
		return err
	}
	shown := shownActivity{Entries: []shownEntry{}, More: found.More, UpTo: found.UpTo}
	for _, entry := range found.Entries {
		shown.Entries = append(shown.Entries, words.entry(entry))
	}
	for i, counts := range found.Bars {
		shown.Bars = append(shown.Bars, bar{filter.Bars[i], counts})
	}
	return httpjson.Data(w, shown)
}

func (c *Console) listCallers(w http.ResponseWriter, r *http.Request, _ auth.Caller, words wording) error {
	callers, err := c.Admin.Trail.Callers(r.Context())
	if err != nil {
		return err
	}
	for _, key := range words.keys {
		if key.Status() == auth.Active && !slices.Contains(callers, key.CallerID()) {
			callers = append(callers, key.CallerID())
		}
	}
	actors := []actor{}
	for _, id := range callers {
		actors = append(actors, words.actor(id))
	}
	slices.SortStableFunc(actors, func(a, b actor) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return httpjson.Data(w, actors)
}
