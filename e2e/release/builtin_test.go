package release

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	kit "github.com/gocommerce-mcp/gocommerce-mcp/internal/testing/testkit"
)

func TestUpgradeKeepsRows(t *testing.T) {
	onEachCopy(t, func(t *testing.T, u *upgraded) {
		stored := readPacked(t, u.folder, "export.jsonl.gz")
		rows := slices.Collect(strings.Lines(u.do(t, "audit", "export")))
		// Later rows are the copy's own, such as that of its move to another store.
		wantRows(t, strings.Join(rows[:min(len(rows), strings.Count(stored, "\n"))], ""), stored)
	})
}

// Each case finds the very edge of what is left, so it fails if spending was lost or counted twice.
func TestUpgradeKeepsWhatWasSpent(t *testing.T) {
	onEachCopy(t, func(t *testing.T, u *upgraded) {
		for _, c := range []struct {
			name, key, tool, arguments string
			within, past               int
			// What the call would get on each side of the edge.
			before, after string
		}{
			{"a budget with by", "clerk", "goodwill", `"id":3,"amount_minor":%d`, 800, 801, "run", "hold"},
			{"another counter of it", "clerk", "goodwill", `"id":4,"amount_minor":%d`, 1500, 1501, "run", "hold"},
			{"a budget without by", "clerk", "goodwill", `"id":12,"amount_minor":%d`, 4300, 4301, "hold", "refuse"},
			{"a sensitive by", "clerk", "redeem", `"id":12,"voucher":"GIFT-7731","amount_minor":%d`, 300, 301, "run", "refuse"},
			{"an unused counter of it", "clerk", "redeem", `"id":12,"voucher":"GIFT-7732","amount_minor":%d`, 1000, 1001, "run", "refuse"},
			{"a folded budget, and one that has renewed", "desk", "receive", `"id":11,"units":%d`, 65, 66, "run", "refuse"},
			{"a limit by record", "desk", "refund_order", `"order_id":3,"amount_minor":%d`, 1000, 1001, "run", "refuse"},
			{"a limit on a sum", "desk", "refund_order", `"order_id":12,"amount_minor":%d`, 3500, 3501, "run", "refuse"},
			{"a folded limit by caller", "desk", "update_variant_inventory", `"variant_id":2,"adjust":%d`, 165, 166, "run", "refuse"},
			// The price is 34.00 now, but the 20 % are measured from 40.00.
			{"a price's baseline", "desk", "set_variant_price", `"variant_id":1,"price_minor":%d`, 3200, 3199, "run", "refuse"},
		} {
			for amount, want := range map[int]string{c.within: c.before, c.past: c.after} {
				got := would(t, u.holder(c.key), c.tool, fmt.Sprintf(c.arguments, amount))
				kit.Equal(t, fmt.Sprintf("%s, at %d", c.name, amount), got, want)
			}
		}
	})
}

// would returns the verdict of a dry run with these members in its arguments.
func would(t *testing.T, agent kit.Client, tool, members string) string {
	t.Helper()
	return agent.Call(t, tool, kit.JSON(`{"dry_run":true,`+members+`}`)).OK(t).Get("would").Text()
}
