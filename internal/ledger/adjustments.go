package ledger

import (
	"context"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

// adjustmentFacts are read with each decision, so that an adjustment holds on every replica at once.
type adjustmentFacts struct {
	wanted    bool
	byProfile map[string]measure.Adjustments
}

func (f *adjustmentFacts) need(charges []policy.Charge) { f.wanted = f.wanted || len(charges) > 0 }

func (f *adjustmentFacts) fetch(tx *db.Tx, now time.Time) {
	f.byProfile = map[string]measure.Adjustments{}
	if !f.wanted {
		return
	}
	tx.Fetch(func(row db.Row) error {
		var a measure.Adjustment
		var seconds int64
		err := row.Scan(&a.Profile, &a.Measure, &a.By, &seconds, &a.Approvable, &a.Max, &a.Currency, db.TimeInto(&a.Until), &a.MadeBy, db.TimeInto(&a.MadeAt))
		a.Per = time.Duration(seconds) * time.Second
		f.byProfile[a.Profile] = append(f.byProfile[a.Profile], a)
		return err
	}, `SELECT profile, measure, split, per, approvable, figure, currency, until, made_by, made_at FROM mcp_adjustments
		WHERE store_id = ? AND (NOT ends OR until > ?) ORDER BY made_at`, tx.Store, now)
}

// Adjustments returns those that have not ended, by profile.
func (l *Ledger) Adjustments(ctx context.Context) (map[string]measure.Adjustments, error) {
	facts := adjustmentFacts{wanted: true}
	err := l.db.LookUp(ctx, func(tx *db.Tx) error {
		facts.fetch(tx, time.Now())
		return nil
	})
	return facts.byProfile, err
}

const ofOneLimit = " WHERE store_id = ? AND profile = ? AND measure = ? AND split = ? AND per = ? AND approvable = ?"

func limitValues(tx *db.Tx, profile string, key measure.Key) []any {
	return []any{tx.Store, profile, string(key.Measure), string(key.By), int64(key.Per / time.Second), key.Approvable}
}

// Adjust stores an adjustment. One that ends leaves a lasting one beneath it, and a lasting one replaces both.
func Adjust(tx *db.Tx, a measure.Adjustment) {
	limit, ends := limitValues(tx, a.Profile, a.Key), !a.Until.IsZero()
	if ends {
		tx.Do("DELETE FROM mcp_adjustments"+ofOneLimit+" AND ends", limit...)
	} else {
		tx.Do("DELETE FROM mcp_adjustments"+ofOneLimit, limit...)
	}
	const columns = "store_id profile measure split per approvable ends figure currency until made_by made_at"
	tx.Insert("mcp_adjustments", columns, append(limit, ends, a.Max, string(a.Currency), a.Until, a.MadeBy, a.MadeAt))
}

// Reset gives a limit the figure of its file again.
func Reset(tx *db.Tx, profile string, key measure.Key) {
	tx.Do("DELETE FROM mcp_adjustments"+ofOneLimit, limitValues(tx, profile, key)...)
}
