package sweep

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/notice"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// digestHour is by the shop's clock.
const digestHour = 8

// Each effect of a plan has a row of its own.
const isNoPlan = "NOT subject IN {set}"

var planSubjects = []string{audit.PlanSubject, audit.UndoSubject}

func (s Sweep) digest(ctx context.Context) ([]notice.Notice, error) {
	local := s.Now.In(s.Zone())
	if local.Hour() < digestHour {
		return nil, nil
	}
	news, err := s.news(ctx, notice.Notice{
		Event: notice.Digest, Cause: local.Format(time.DateOnly), Place: "overview", Until: s.Now.Add(day),
		Headline: "Your agents' day, up to " + local.Format("Monday 2 January") + ".",
	})
	if err != nil || len(news) == 0 {
		return nil, err
	}
	var sentences []string
	for _, word := range []func(context.Context) (string, error){s.changes, s.money, s.waiting} {
		text, err := word(ctx)
		if err != nil {
			return nil, err
		}
		sentences = append(sentences, text)
	}
	news[0].Text = strings.Join(sentences, " ")
	return news, nil
}

func (s Sweep) changes(ctx context.Context) (string, error) {
	tools := s.Admin.Tools(ctx)
	byTool, byAgent, total := map[string]int64{}, map[string]int64{}, int64(0)
	count := func(row db.Row) error {
		var tool, caller string
		var n int64
		err := row.Scan(&tool, &caller, &n)
		if t := tools.Enabled(tool); t != nil {
			tool = cmp.Or(t.Title, tool)
		}
		byTool[tool] += n
		byAgent[strings.TrimPrefix(caller, "key:")] += n
		total += n
		return err
	}
	// A person's acts and undos have no profile.
	err := s.Admin.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		return tx.Each(count, "SELECT tool, caller, count(*) FROM mcp_audit"+tx.Hint("mcp_audit_outcome_idx")+
			" WHERE store_id = ? AND kind = 'write' AND outcome = 'ok' AND called_at > ? AND profile <> '' AND "+isNoPlan+" GROUP BY tool, caller",
			tx.Store, s.Now.Add(-day), planSubjects)
	})
	if total == 0 {
		return "Agents changed nothing in the last 24 hours.", err
	}
	return fmt.Sprintf("Agents made %s in the last 24 hours: %s. By agent: %s.",
		counted(total, "change", "changes"), largest(byTool), largest(byAgent)), err
}

// largest lists the names with the highest counts.
func largest(counts map[string]int64) string {
	const most = 4
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	var items []string
	for _, name := range names[:min(most, len(names))] {
		items = append(items, fmt.Sprintf("%s (%d)", name, counts[name]))
	}
	if len(names) > most {
		items = append(items, counted(int64(len(names)-most), "other", "others"))
	}
	return sentence.List(items)
}

func (s Sweep) money(ctx context.Context) (string, error) {
	adjustments, err := s.Admin.Ledger.Adjustments(ctx)
	if err != nil {
		return "", err
	}
	tools := s.Admin.Tools(ctx)
	// Without a currency, amounts say that they are in minor units.
	shop, _ := tools.Shop(ctx)
	measures := tools.Measures()
	var sentences []string
	for _, profile := range tools.Profiles() {
		limits := profile.Adjusted(adjustments[profile.Name], shop.Currency).Limits
		for _, name := range measures.All() {
			if measures.Of(name).Unit != measure.Money {
				continue
			}
			moved, err := s.Admin.Ledger.Usage(ctx, "", policy.Counter{Scope: profile.Name, Measure: name, Per: day})
			if err != nil {
				return "", err
			}
			if moved[0].Used == 0 {
				continue
			}
			var bounds []string
			for _, limit := range limits {
				if limit.Measure == name && limit.By != measure.ByRecord {
					bounds = append(bounds, limit.Describe(shop.Currency))
				}
			}
			sentences = append(sentences, fmt.Sprintf("Under the profile %s, %s came to %s. %s.",
				profile.Name, measures.Of(name).Noun, shop.Currency.Format(moved[0].Used), allowed(bounds)))
		}
	}
	return cmp.Or(strings.Join(sentences, " "), "They moved no money."), nil
}

func allowed(bounds []string) string {
	if len(bounds) == 0 {
		return "It has no limit on that total"
	}
	return "It allows " + sentence.List(bounds)
}

func (s Sweep) waiting(ctx context.Context) (string, error) {
	standing, err := s.Admin.Standing(ctx)
	var parts []string
	if standing.Waiting > 0 {
		parts = append(parts, counted(standing.Waiting, "request waits", "requests wait")+" for approval.")
	}
	if standing.Unknown > 0 {
		parts = append(parts, counted(standing.Unknown, "change needs", "changes need")+" checking.")
	}
	if standing.Paused != nil {
		parts = append(parts, "All agents are paused.")
	}
	return cmp.Or(strings.Join(parts, " "), "Nothing waits for you."), err
}

func counted(n int64, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
