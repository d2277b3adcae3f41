package ledger

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// This file reads what earlier releases stored.

// approvalForm is that of new approvals. Before it, details had their grounds only
// in words and in two kinds of figures, and the customer at the end of the summary.
const approvalForm = 3

func decodeDetails(form int64, stored []byte) (d Details, err error) {
	if err := json.Unmarshal(stored, &d); err != nil || form >= approvalForm {
		return d, err
	}
	var earlier struct {
		Budgets []struct {
			Name, By          string
			Amount, Used, Max int64
		}
		Moves map[int]*policy.Move
	}
	if err := json.Unmarshal(stored, &earlier); err != nil {
		return d, err
	}
	for i := range d.Charges {
		d.Charges[i].Unit, d.Charges[i].Move = measure.Builtin.Of(d.Charges[i].Measure).Unit, earlier.Moves[i]
	}
	for _, b := range earlier.Budgets {
		d.Charges = append(d.Charges, policy.Charge{
			Subject: "the budget " + b.Name, Measure: measure.OfBudget(b.Name), Unit: measure.Count,
			Record: b.By, Amount: b.Amount, Used: b.Used, Max: b.Max,
		})
	}
	// The rules' messages came first, and then one reason for each limit that was passed.
	for _, message := range d.Told[:max(0, len(d.Told)-len(policy.Excesses(d.Charges)))] {
		d.Holds = append(d.Holds, policy.Hold{Kind: policy.ByRule, Text: message})
	}
	d.Summary = strings.TrimSuffix(d.Summary, " ("+d.Customer+")")
	return d, nil
}

// firstFormEffectHash left out one field by name, whatever the service.
func firstFormEffectHash(p *plan.Plan) string {
	input := maps.Clone(p.Input)
	delete(input, "reason")
	return jsonvalue.Hash(p.Tool.Request.Service.Name, input)
}

// firstFormSentHash is for a row whose CallHash stands only for the arguments as they were read.
func firstFormSentHash(row audit.Row) string {
	decoded, _ := jsonvalue.Decode(row.Arguments)
	sent, _ := decoded.(map[string]any)
	delete(sent, registry.ArgKey)
	delete(sent, registry.ArgDryRun)
	return sentHash(row.Tool, sent)
}

// shownEffectHash gives an approval of the first form the hash that it lacks.
// That is "" if it kept no request, as with sensitive arguments.
func shownEffectHash(tool *registry.Tool, details string) string {
	var shown struct {
		Request struct{ Input jsonvalue.Object }
	}
	if json.Unmarshal([]byte(details), &shown) != nil || shown.Request.Input == nil {
		return ""
	}
	return plan.EffectHash(tool.Request.Service, shown.Request.Input)
}

// Upgrade moves what the store's budgets had spent from their own table to that of all limits.
// SQL alone cannot work out their counters' hashes. It writes only if there is something to move.
func (l *Ledger) Upgrade(ctx context.Context) error {
	store, err := l.db.StoreOf(ctx)
	if _, done := l.upgraded.Load(store); done || err != nil {
		return err
	}
	for {
		var left int64
		err := l.db.LookUp(ctx, func(tx *db.Tx) (err error) {
			left, err = tx.Number(`SELECT count(*) FROM (SELECT 1 FROM mcp_spend WHERE store_id = ?
				UNION ALL SELECT 1 FROM mcp_usage WHERE store_id = ? AND seq > 0 AND used_at < ? LIMIT 1) AS old`, tx.Store, tx.Store, time.Now())
			return err
		})
		if err != nil {
			return err
		}
		if left == 0 {
			l.upgraded.Store(store, true)
			return nil
		}
		if err := l.db.Write(ctx, moveSpends); err != nil {
			return err
		}
	}
}

func moveSpends(tx *db.Tx) error {
	const batch, hashedPrefix = 2000, "sha256:"
	var rows [][]any
	var moved set[int64]
	visit := func(row db.Row) error {
		var u use
		var budget string
		var form int64
		if err := row.Scan(&u.row, &budget, &u.Record, &u.Amount, db.TimeInto(&u.at), &form); err != nil {
			return err
		}
		hash, isHashed := strings.CutPrefix(u.Record, hashedPrefix)
		if form == 1 && !isHashed {
			// It is as the agent spelt it.
			u.Record = policy.Bucket(u.Record)
		}
		counter := policy.BudgetCounter(measure.Limit{Measure: measure.OfBudget(budget)}, u.Record)
		if u.Scope, u.Measure = counter.Scope, counter.Measure; isHashed {
			u.Measure, u.Record = measure.Name(hash), sentence.Hidden
		}
		rows = append(rows, u.values(tx.Store, 0, 0))
		moved.add(u.row)
		return nil
	}
	err := tx.Each(visit, `SELECT audit_id, budget, bucket, amount, spent_at, form FROM mcp_spend
		WHERE audit_id IN (SELECT audit_id FROM mcp_spend WHERE store_id = ? LIMIT ?)`, tx.Store, batch)
	tx.Insert("mcp_usage", usageColumns, rows...)
	tx.Do("DELETE FROM mcp_spend WHERE audit_id IN {set}", moved.list())
	// A plan then reserved a row for each effect, which must not count as a use.
	dropDeadReservations(tx)
	return err
}
