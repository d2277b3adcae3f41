package audit

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

const (
	histogramBars = 24
	// A histogram reads at most this many rows of each kind, the newest.
	histogramRows = 50_000
)

// A Histogram counts calls by outcome over equal spans of time.
type Histogram struct {
	From time.Time         `json:"from"`
	To   time.Time         `json:"to"`
	Bars []map[Outcome]int `json:"bars"`
	// Partial says that older rows were not counted.
	Partial bool `json:"partial"`
}

// Histogram covers the filter's period, by default the 24 hours up to the next full one.
func (t *Trail) Histogram(ctx context.Context, f Filter) (Histogram, error) {
	t.catchUp(ctx)
	f.To = cmp.Or(f.To, time.Now().UTC().Truncate(time.Hour).Add(time.Hour))
	f.From = cmp.Or(f.From, f.To.Add(-histogramBars*time.Hour))
	h := Histogram{From: f.From, To: f.To, Bars: make([]map[Outcome]int, histogramBars)}
	for i := range h.Bars {
		h.Bars[i] = map[Outcome]int{}
	}
	width := max(1, (f.To.UnixMicro()-f.From.UnixMicro())/histogramBars)
	err := t.db.Read(ctx, func(tx *db.Tx) error {
		f, err := f.planned(tx)
		if err != nil {
			return err
		}
		for _, kind := range f.kinds() {
			source, args := f.source(tx, kind)
			seen := 0
			err := tx.Each(func(rows *sql.Rows) error {
				var at time.Time
				var outcome Outcome
				err := rows.Scan(db.TimeInto(&at), &outcome)
				h.Bars[max(0, min(histogramBars-1, (at.UnixMicro()-f.From.UnixMicro())/width))][outcome]++
				seen++
				return err
			}, "SELECT called_at, outcome FROM "+source+" ORDER BY called_at DESC LIMIT ?", append(args, histogramRows)...)
			if err != nil {
				return err
			}
			h.Partial = h.Partial || seen == histogramRows
		}
		return nil
	})
	return h, err
}
