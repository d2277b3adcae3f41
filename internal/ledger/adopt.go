package ledger

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// Adopt brings the ledger in line with the tools that are now served. previous
// is nil at the start. It returns warnings for the operator.
func (l *Ledger) Adopt(ctx context.Context, tools, previous *registry.Set) (warnings []string, err error) {
	var changes []statement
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
	if err != nil {
		return nil, err
	}
	// In batches, so that calls never wait long behind them.
	for batch := range slices.Chunk(changes, 500) {
		if err := l.db.Write(ctx, func(tx *db.Tx) error { return execAll(tx, batch) }); err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

type statement struct {
	query string
	args  []any
}

func execAll(tx *db.Tx, statements []statement) error {
	for _, s := range statements {
		if _, err := tx.Exec(s.query, s.args...); err != nil {
			return err
		}
	}
	return nil
}

func toolNamed(tools *registry.Set, name string) *registry.Tool {
	if tools != nil {
		for _, tool := range tools.All() {
			if tool.Name == name {
				return tool
			}
		}
	}
	return nil
}

type storedApproval struct {
	id                      int64
	status                  Status
	tool, toolHash, details string
}

// approvalChanges ends for good the approvals of a tool whose file has changed
// or gone, and fills in the hashes that those of the first form lack.
func approvalChanges(tx *db.Tx, tools, previous *registry.Set) (changes []statement, err error) {
	scan := func(rows *sql.Rows) (a storedApproval, err error) {
		err = rows.Scan(&a.id, &a.status, &a.tool, &a.toolHash, &a.details)
		return a, err
	}
	live, err := db.All(tx, scan, `SELECT id, status, tool, tool_hash, CASE tool_hash WHEN '' THEN details ELSE '' END FROM mcp_approvals
		WHERE store_id = ? AND status IN ('waiting', 'approved', 'denied', 'used') AND expires_at > ? AND binding <> ''`, tx.Store, time.Now())
	for _, a := range live {
		switch tool := toolNamed(tools, a.tool); {
		case tool != nil && a.toolHash == "":
			changes = append(changes, statement{"UPDATE mcp_approvals SET tool_hash = ?, effect_hash = ? WHERE id = ?",
				[]any{toolHash(tool), shownEffectHash(tool, a.details), a.id}})
		case a.status == Denied:
		case tool == nil && toolNamed(previous, a.tool) == nil:
			// Another process on this trail may serve it.
		case tool == nil || toolHash(tool) != a.toolHash:
			// Without its binding, a used one cannot be opened again either.
			changes = append(changes, statement{`UPDATE mcp_approvals SET binding = '',
				status = CASE WHEN status IN ('waiting', 'approved') THEN 'outdated' ELSE status END WHERE id = ?`, []any{a.id}})
		}
	}
	return changes, err
}

// shownEffectHash is "" if the approval kept no request, as with sensitive arguments.
func shownEffectHash(tool *registry.Tool, details string) string {
	decoded, _ := jsonvalue.Decode([]byte(details))
	fields, _ := decoded.(map[string]any)
	request, _ := fields["request"].(map[string]any)
	input, ok := request["input"].(map[string]any)
	if !ok {
		return ""
	}
	return plan.EffectHash(tool.Request.Service.Canonical(input))
}
