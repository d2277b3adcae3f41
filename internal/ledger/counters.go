package ledger

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A servedBudget is a budget as the tools that share it have it.
type servedBudget struct {
	by        []string
	sensitive bool
}

func (b servedBudget) splitsLike(other servedBudget) bool {
	return len(b.by)+len(other.by) == 0 || slices.ContainsFunc(b.by, func(by string) bool { return slices.Contains(other.by, by) })
}

func budgetsOf(tools *registry.Set) map[string]servedBudget {
	budgets := map[string]servedBudget{}
	if tools == nil {
		return budgets
	}
	for _, tool := range tools.All() {
		for _, b := range tool.Budgets {
			served := budgets[b.Name]
			if b.By != nil {
				served.by = append(served.by, b.By.Source)
				served.sensitive = served.sensitive || tool.Reveals(b.By)
			}
			budgets[b.Name] = served
		}
	}
	return budgets
}

// bucketChanges respells the buckets of the first form, and hashes those that
// have become sensitive, so that what was spent under them still counts.
func bucketChanges(tx *db.Tx, tools *registry.Set) (changes []statement, err error) {
	for name, budget := range budgetsOf(tools) {
		source := tx.Hint("mcp_spend_form_idx") + " WHERE form = 1"
		if budget.sensitive {
			source = " WHERE substr(bucket, 1, 7) <> '" + hashedPrefix + "'"
		}
		buckets, err := db.All(tx, db.ScanOne[string], "SELECT DISTINCT bucket FROM mcp_spend"+source+" AND store_id = ? AND budget = ?", tx.Store, name)
		if err != nil {
			return nil, err
		}
		for _, old := range buckets {
			bucket, hashed := bucketForms(name, policy.Bucket(old))
			if budget.sensitive {
				bucket = hashed
			}
			changes = append(changes, statement{"UPDATE mcp_spend SET bucket = ?, form = ? WHERE store_id = ? AND budget = ? AND bucket = ?",
				[]any{bucket, currentForm, tx.Store, name, old}})
		}
	}
	return changes, nil
}

// restartedBudgets warns of counters that an edit has, or may have, set back to 0.
func restartedBudgets(tx *db.Tx, tools, previous *registry.Set) (warnings []string, err error) {
	served, before := budgetsOf(tools), budgetsOf(previous)
	if len(served) == 0 {
		return nil, nil
	}
	spent, err := spentBudgets(tx)
	gone := slices.DeleteFunc(slices.Clone(spent), func(name string) bool {
		_, stillServed := served[name]
		return stillServed
	})
	for _, name := range slices.Sorted(maps.Keys(served)) {
		old, existed := before[name]
		switch isSpent := slices.Contains(spent, name); {
		case !isSpent && len(gone) > 0:
			warnings = append(warnings, fmt.Sprintf("the budget %s starts from 0, and no tool names %s any more; if you renamed it, put the old name back to keep what was spent",
				name, strings.Join(gone, " or ")))
		case isSpent && existed && !served[name].splitsLike(old):
			warnings = append(warnings, fmt.Sprintf("the budget %s has another by, so its counters may start from 0", name))
		}
	}
	return warnings, err
}

// spentBudgets steps from name to name, which is quick however many rows each has.
func spentBudgets(tx *db.Tx) (names []string, err error) {
	for last := ""; ; {
		next, err := db.First(tx, db.ScanOne[string], "SELECT budget FROM mcp_spend WHERE store_id = ? AND budget > ? ORDER BY budget", tx.Store, last)
		if next == nil {
			return names, err
		}
		last = *next
		names = append(names, last)
	}
}
