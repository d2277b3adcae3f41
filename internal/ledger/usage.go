package ledger

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

func recordUses(tx *db.Tx, row audit.Row, uses []policy.Use) error {
	var rows [][]any
	for _, use := range uses {
		var move plan.PriceMove
		if use.Price != nil {
			move = *use.Price
			move.Group = priceGroup(move, use.Record)
		}
		// A level is never summed up.
		folded := 0
		if use.Measure.Unit() == measure.Percent {
			folded = -1
		}
		rows = append(rows, []any{row.ID, tx.Store, row.Profile, row.Caller, string(use.Measure), use.Record, use.Amount,
			move.From, move.To, move.Group, move.New, time.Now(), use.Seq, folded})
	}
	return tx.ExecBatch(insertUsage, nil, rows)
}

const insertUsage = `INSERT INTO mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded)
	VALUES %s`

func priceGroup(move plan.PriceMove, record string) string { return cmp.Or(move.Group, record) }

func tallies(tx *db.Tx, row audit.Row, charges []policy.Charge) (all []policy.Tally, folds []fold, err error) {
	for _, charge := range charges {
		var t policy.Tally
		var loose int64
		switch {
		case charge.Price != nil:
			t, err = priceMoves(tx, row.Profile, priceGroup(*charge.Price, charge.RecordKey), charge.Lookback)
		case charge.IsLevel(), charge.Limit.By == measure.ByRecord && charge.RecordKey == "":
			// Nothing came before: a level stands alone, and so does a new record.
		default:
			t, loose, err = sumUses(tx, row.Profile, charge.Limit, row.Caller, charge.RecordKey)
		}
		if err != nil {
			return nil, nil, err
		}
		if all = append(all, t); loose > crowded && charge.Limit.By != measure.ByRecord {
			folds = append(folds, foldUses(row.Profile, string(charge.Measure), since(charge.Limit.Per)))
		}
	}
	return all, folds, nil
}

// sumUses also counts the rows that could be folded.
func sumUses(tx *db.Tx, profile string, limit measure.Limit, caller, record string) (t policy.Tally, loose int64, err error) {
	index, condition, args := "mcp_usage_sum_idx", "folded >= 0", []any{tx.Store, profile, string(limit.Measure), since(limit.Per)}
	switch limit.By {
	case measure.ByRecord:
		index, condition, args = "mcp_usage_record_idx", "record = ?", append(args, record)
	case measure.ByCaller:
		condition, args = condition+" AND caller = ?", append(args, caller)
	case measure.Shared:
	}
	err = tx.Each(func(rows *sql.Rows) error { return rows.Scan(&t.Used, db.TimeInto(&t.Oldest), &loose) },
		"SELECT coalesce(sum(amount), 0), min(used_at), count(CASE seq WHEN 0 THEN 1 END) FROM mcp_usage"+tx.Hint(index)+
			" WHERE store_id = ? AND profile = ? AND measure = ? AND used_at > ? AND "+condition, args...)
	return t, loose, err
}

func priceMoves(tx *db.Tx, profile, group string, per time.Duration) (t policy.Tally, err error) {
	scan := func(rows *sql.Rows) (use policy.Use, err error) {
		use.Price = &plan.PriceMove{}
		err = rows.Scan(&use.Record, &use.Price.From, &use.Price.To, &use.Price.New, db.TimeInto(&t.Oldest))
		return use, err
	}
	moves, err := db.All(tx, scan, `SELECT record, price_from, price_to, price_new, used_at FROM mcp_usage
		WHERE store_id = ? AND profile = ? AND price_group = ? AND price_group <> '' AND used_at > ? ORDER BY audit_id DESC, seq DESC`, tx.Store, profile, group, since(per))
	t.Moves = moves
	return t, err
}

// Tally returns what counts against a limit that is a sum, and is not split by record.
func (l *Ledger) Tally(ctx context.Context, profile string, limit measure.Limit, caller string) (t policy.Tally, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) (err error) {
		t, _, err = sumUses(tx, profile, limit, caller, "")
		return err
	})
	return t, err
}

// SwapPowers stores each profile's powers, and returns the stored ones that differed.
func (l *Ledger) SwapPowers(ctx context.Context, powers map[string]string) (earlier map[string]string, err error) {
	earlier = map[string]string{}
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		return tx.Each(func(rows *sql.Rows) error {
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
