package console

import (
	"context"
	"net/http"
	"regexp"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/registry"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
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

// A splitLimit is a budget or a limit with a counter for each record.
type splitLimit struct {
	text string
	most int64
	show func(int64) string
	name func(by string) string
	read func(ledger.CounterFilter) ([]ledger.Counter, error)
}

func (c *Console) splitLimits(ctx context.Context, words wording) map[string]splitLimit {
	all := map[string]splitLimit{}
	for _, b := range c.budgets(ctx) {
		read := func(f ledger.CounterFilter) ([]ledger.Counter, error) {
			return c.Ledger.BudgetCounters(ctx, b.Name, b.Per, f)
		}
		all[budgetName(b)] = splitLimit{words.budgetText(b), b.Max, words.budgetFigure(b.Name), bucketName(b), read}
	}
	for _, p := range words.tools.Profiles() {
		for i, limit := range p.Limits {
			if limit.By == measure.ByRecord {
				read := func(f ledger.CounterFilter) ([]ledger.Counter, error) {
					return c.Ledger.LimitCounters(ctx, p.Name, limit, f)
				}
				all[limitName(p, i)] = splitLimit{capital(limit.Describe(words.currency)), limit.In(words.currency).Max, words.figure(limit.Measure), capital, read}
			}
		}
	}
	return all
}

var byID = regexp.MustCompile(`(\w+)[._]id\s*$`)

// bucketName says "Order 6" for a budget that is split by args.order_id. Any other bucket may be an agent's words.
func bucketName(b registry.Budget) func(string) string {
	return func(bucket string) string {
		if _, err := strconv.Atoi(bucket); err == nil && b.By != nil {
			if match := byID.FindStringSubmatch(b.By.Source); match != nil && match[1] != "args" {
				return label(match[1]) + " " + bucket
			}
		}
		return quoted(bucket)
	}
}

func (c *Console) listCounters(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	q := queryOf(r)
	page := q.window(25)
	if q.err != nil {
		return q.err
	}
	words, err := c.wording(r.Context())
	if err != nil {
		return err
	}
	limit, found := c.splitLimits(r.Context(), words)[q.Get("of")]
	if !found {
		return httpjson.Error(http.StatusNotFound, "not_found", "there is no such limit; the limits route names them")
	}
	text, records := search(r.Context(), words.tools, viewer, q.Get("q"))
	counters, err := limit.read(ledger.CounterFilter{Text: text, Records: records, Limit: page.limit + 1, Offset: page.offset})
	if err != nil {
		return c.TrailDown(err)
	}
	shown := shownCounters{Text: limit.text, Counters: []shownCounter{}, More: len(counters) > page.limit}
	for _, counter := range cut(counters, window{limit: page.limit}) {
		shown.Counters = append(shown.Counters, shownCounter{limit.name(counter.By), counter.Row, counter.Summary, useOf(counter.Used, limit.most, limit.show)})
	}
	return httpjson.Data(w, shown)
}
