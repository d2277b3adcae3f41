package dispatcher_test

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/dispatcher"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

func giftTool(budget, more string) string {
	return `{name: gift, description: d, service: probe, rights: [], mutating: true, ` + more + `
  arguments: {type: object, required: [email], properties: {email: {type: string}}}, budgets: [{` + budget + `, amount: 1, max: 1}]}`
}

func TestOneCounterForEverySpellingOfABy(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, replying("{}"), giftTool("name: gifts, by: args.email", ""))
	b.expect("gift", `{"email":"ava@example.com"}`, succeeded, "")
	for _, email := range []string{"AVA@Example.com", " ava@example.com ", `ava@example.com\u00a0`, `a\u200bva@example.com`, `a\u2800va@example.com`, "ａｖａ@example.com"} {
		b.expect("gift", `{"email":"`+email+`"}`, refused, "over budget")
	}
	b.expect("gift", `{"email":"eva@example.com"}`, succeeded, "")
}

func TestABudgetsPeriodRolls(t *testing.T) {
	const call = `{"email":"a"}`
	b := newBench(t, dispatcher.Config{}, replying("{}"), giftTool("name: gifts", ""))
	b.expect("gift", call, succeeded, "")
	b.alter("UPDATE mcp_usage SET used_at = ?", time.Now().Add(-61*time.Minute))
	b.expect("gift", call, refused, "over budget")
	b.reload(giftTool("name: gifts, per: 1h", ""))
	b.expect("gift", call, succeeded, "")
	b.expect("gift", call, refused, "over budget")
}

func TestARenamedBudgetIsWarnedOf(t *testing.T) {
	const warning = "the budget presents starts from 0, and no tool names gifts any more"
	b := newBench(t, dispatcher.Config{}, replying("{}"), giftTool("name: gifts", ""))
	b.expect("gift", `{"email":"a"}`, succeeded, "")
	b.reload(giftTool("name: gifts", "title: Edited,"))
	if strings.Contains(b.log.String(), "WARN") {
		t.Errorf("an edit that keeps the name logged %s", &b.log)
	}
	b.reload(giftTool("name: presents", ""))
	var atStart bytes.Buffer
	_, err := dispatcher.New(t.Context(), b.load([]string{giftTool("name: presents", "")}),
		dispatcher.Config{Trail: b.trail, Logger: slog.New(slog.NewTextHandler(&atStart, nil))})
	must(t, err)
	if !strings.Contains(b.log.String(), warning) || !strings.Contains(atStart.String(), warning) {
		t.Errorf("the reload logged %s, and the start %s", &b.log, &atStart)
	}
}

func TestASensitiveByIsStoredHashedAndShownMasked(t *testing.T) {
	b := newBench(t, dispatcher.Config{}, replying("{}"), giftTool("name: gifts, by: args.email", ""))
	b.expect("gift", `{"email":"ava@example.com"}`, succeeded, "")
	b.reload(giftTool("name: gifts, by: args.email", "sensitive: [email],"))
	b.expect("gift", `{"email":"ava@example.com"}`, refused, "gifts for [redacted]")
	b.expect("gift", `{"email":"eva@example.com"}`, succeeded, "")
	must(t, b.trail.DB().Read(t.Context(), func(tx *db.Tx) error {
		buckets, err := db.All(tx, db.ScanOne[string], "SELECT record || measure FROM mcp_usage WHERE profile <> 'unrestricted'")
		if len(buckets) != 2 || strings.Contains(strings.Join(buckets, ""), "example") {
			t.Errorf("stored: %q", buckets)
		}
		return err
	}))
	uses, err := b.admin.Counters(t.Context(), "", measure.Limit{Measure: measure.OfBudget("gifts")}, admin.Search{}, 10, 0)
	if err != nil || len(uses) != 2 || uses[0].Bucket != "[redacted]" {
		t.Errorf("shown: %v, %v", uses, err)
	}
}
