package console

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type shownCounters struct {
	Text     string         `json:"text"`
	Counters []shownCounter `json:"counters"`
	More     bool           `json:"more"`
}

type shownCounter struct {
	By string `json:"by"`
	// Row and Last are of the last write that counted.
	Row  int64  `json:"row"`
	Last string `json:"last"`
	*use
}

func (c *Console) findSplitLimit(ctx context.Context, words wording, name string) (profile string, limit measure.Limit, err error) {
	for _, set := range c.limitSets(ctx, words) {
		for i, limit := range set.limits {
			if limit.By == measure.ByRecord && set.nameOf(i) == name {
				return set.profile, limit, nil
			}
		}
	}
	return "", limit, httpjson.Refuse(http.StatusNotFound, "there is no such limit; the limits route names them")
}

// counterName calls a record as people do, also for a budget that is split by its id. Any other bucket may be an agent's words.
func counterName(limit measure.Limit, counter admin.Counter) string {
	name := counter.Record
	if limit.Measure.Budget() != "" {
		if _, err := strconv.Atoi(counter.Bucket); err != nil || limit.Meaning.Record == measure.AnyValue {
			return quoted(counter.Bucket)
		}
		name = strings.ReplaceAll(limit.Meaning.Record, "_", " ") + " " + counter.Bucket
	}
	for _, record := range counter.Records {
		if at := strings.LastIndex(name, " "); record.Name == name && record.Label != "" && at > 0 {
			return capital(name[:at]) + " " + record.Label
		}
	}
	return capital(name)
}

func (c *Console) listCounters(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	q := queryOf(r)
	page := q.window(25)
	if q.err != nil {
		return q.err
	}
	profile, limit, err := c.findSplitLimit(r.Context(), words, q.Get("of"))
	if err != nil {
		return err
	}
	counters, err := c.Admin.Counters(r.Context(), profile, limit, admin.NewSearch(viewer.Caller, q.Get("q")), page.limit+1, page.offset)
	if err != nil {
		return err
	}
	shown := shownCounters{Text: words.limitText(limit), Counters: []shownCounter{}, More: len(counters) > page.limit}
	for _, counter := range cut(counters, window{limit: page.limit}) {
		shown.Counters = append(shown.Counters, shownCounter{counterName(limit, counter), counter.Row, counter.Summary, words.useOf(limit, counter.Used)})
	}
	return httpjson.Data(w, shown)
}
