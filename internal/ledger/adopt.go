package ledger

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Adopt brings the ledger in line with the tools that are now served. previous
// is nil at the start. It returns warnings for the operator.
func (l *Ledger) Adopt(ctx context.Context, tools, previous *registry.Set) (warnings []string, err error) {
	if err := l.Upgrade(ctx); err != nil {
		return nil, err
	}
	var changes []func(*db.Tx)
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		approvals, err := approvalChanges(tx, tools, previous)
		if err != nil {
			return err
		}
		buckets, err := bucketChanges(tx, tools)
		if err != nil {
			return err
		}
		changes = slices.Concat(approvals, buckets)
		warnings, err = restartedBudgets(tx, tools, previous)
		return err
	})
	// In batches, so that calls never wait long behind them.
	for batch := range slices.Chunk(changes, 500) {
		if err != nil {
			break
		}
		err = l.db.Write(ctx, func(tx *db.Tx) error {
			for _, change := range batch {
				change(tx)
			}
			return nil
		})
	}
	return warnings, err
}

// approvalChanges ends for good the approvals of a tool whose file has changed
// or gone, and fills in the hashes that those of the first form lack.
func approvalChanges(tx *db.Tx, tools, previous *registry.Set) (changes []func(*db.Tx), err error) {
	visit := func(row db.Row) error {
		var a Approval
		var details string
		err := row.Scan(&a.ID, &a.Status, &a.Tool, &a.toolHash, &details)
		tool, old := tools.Loaded(a.Tool), previous.Loaded(a.Tool)
		switch {
		case tool != nil && a.toolHash == "":
			changes = append(changes, func(tx *db.Tx) {
				tx.Update("mcp_approvals", "id tool_hash effect_hash", []any{a.ID, toolHash(tool), shownEffectHash(tool, details)})
			})
		case a.Status == Denied:
		case tool == nil && old == nil:
			// Another process on this trail may serve it.
		case tool == nil || !a.IsOf(tool) || (old != nil && toolHash(old) != toolHash(tool)):
			changes = append(changes, func(tx *db.Tx) {
				// Without its binding, a used one cannot be opened again either.
				tx.Do("UPDATE mcp_approvals SET binding = '', status = CASE status WHEN 'used' THEN 'used' ELSE 'outdated' END "+
					"WHERE id = ? AND status <> 'denied'", a.ID)
			})
		}
		return err
	}
	err = tx.Each(visit, `SELECT id, status, tool, tool_hash, CASE tool_hash WHEN '' THEN details ELSE '' END FROM mcp_approvals
		WHERE store_id = ? AND status IN ('waiting', 'approved', 'denied', 'used') AND expires_at > ? AND binding <> ''`, tx.Store, time.Now())
	return changes, err
}

// bucketChanges forgets how buckets are spelt once they have become sensitive. Their counters go by hashes.
func bucketChanges(tx *db.Tx, tools *registry.Set) (changes []func(*db.Tx), err error) {
	const spelt = " WHERE store_id = ? AND profile = ? AND record NOT IN ('', ?)"
	for _, tool := range tools.All() {
		for _, b := range tool.Budgets {
			if b.Split == nil || !tool.Reveals(b.Split) {
				continue
			}
			args := []any{tx.Store, string(b.Measure), sentence.Hidden}
			found, err := db.First(tx, db.ScanOne[int64], "SELECT audit_id FROM mcp_usage"+spelt, args...)
			if err != nil {
				return nil, err
			} else if found != nil {
				changes = append(changes, func(tx *db.Tx) {
					tx.Do("UPDATE mcp_usage SET record = ?"+spelt, append([]any{sentence.Hidden}, args...)...)
				})
			}
		}
	}
	return changes, nil
}

// splitsOf returns, for each budget, the sources of its by in the tools that share it.
func splitsOf(tools *registry.Set) map[string][]string {
	splits := map[string][]string{}
	for i := 0; tools != nil && i < len(tools.All()); i++ {
		for _, b := range tools.All()[i].Budgets {
			var source string
			if b.Split != nil {
				source = b.Split.Source
			}
			splits[b.Measure.Budget()] = append(splits[b.Measure.Budget()], source)
		}
	}
	return splits
}

// restartedBudgets warns of counters that an edit has, or may have, set back to 0.
func restartedBudgets(tx *db.Tx, tools, previous *registry.Set) (warnings []string, err error) {
	served, before := splitsOf(tools), splitsOf(previous)
	if len(served) == 0 {
		return nil, nil
	}
	spent, err := spentBudgets(tx)
	gone := slices.DeleteFunc(slices.Clone(spent), func(name string) bool { return served[name] != nil })
	for _, name := range slices.Sorted(maps.Keys(served)) {
		splitsAlike := slices.ContainsFunc(served[name], func(by string) bool { return slices.Contains(before[name], by) })
		switch isSpent := slices.Contains(spent, name); {
		case !isSpent && len(gone) > 0:
			warnings = append(warnings, fmt.Sprintf("the budget %s starts from 0, and no tool names %s any more; "+
				"if you renamed it, put the old name back to keep what was spent", name, strings.Join(gone, " or ")))
		case isSpent && before[name] != nil && !splitsAlike:
			warnings = append(warnings, fmt.Sprintf("the budget %s has another by, so its counters may start from 0", name))
		}
	}
	return warnings, err
}

// spentBudgets steps from scope to scope, which is quick however many rows each has.
func spentBudgets(tx *db.Tx) (names []string, err error) {
	for last := ""; ; {
		next, err := db.First(tx, db.ScanOne[string], "SELECT profile FROM mcp_usage WHERE store_id = ? AND profile > ? ORDER BY profile", tx.Store, last)
		if next == nil {
			return names, err
		}
		if last = *next; measure.Name(last).Budget() != "" {
			names = append(names, measure.Name(last).Budget())
		}
	}
}

// SwapPowers stores each profile's powers, and returns the stored ones that differed.
func (l *Ledger) SwapPowers(ctx context.Context, powers map[string]string) (earlier map[string]string, err error) {
	earlier = map[string]string{}
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows db.Row) error {
			var name, text string
			err := rows.Scan(&name, &text)
			earlier[name] = text
			return err
		}, "SELECT name, powers FROM mcp_profiles WHERE store_id = ?", tx.Store)
	})
	changed := maps.Clone(powers)
	maps.DeleteFunc(changed, func(name, text string) bool { return earlier[name] == text })
	if err != nil || len(changed) == 0 {
		return nil, err
	}
	maps.DeleteFunc(earlier, func(name, _ string) bool { return changed[name] == "" })
	return earlier, l.db.Write(ctx, func(tx *db.Tx) error {
		for name, text := range changed {
			_, err := tx.Exec(`INSERT INTO mcp_profiles (store_id, name, powers) VALUES (?, ?, ?)
				ON CONFLICT (store_id, name) DO UPDATE SET powers = excluded.powers`, tx.Store, name, text)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
