package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// countAhead bounds how far past a page rows are counted, which keeps a page
// quick however long the trail is.
const countAhead = 10_000

// A Page is a list of rows in the admin API's envelope.
type Page struct {
	Rows []Row `json:"data"`
	Meta Meta  `json:"meta"`
}

// Meta describes a page.
type Meta struct {
	Total      int `json:"total"`
	Limit      int `json:"limit"`
	Offset     int `json:"offset"`
	Page       int `json:"page"`
	TotalPages int `json:"total_pages"`
	// TotalIsMinimum says that counting stopped, and more rows match.
	TotalIsMinimum bool `json:"total_is_minimum,omitempty"`
}

// List returns a page of rows, newest first.
func (t *Trail) List(ctx context.Context, f Filter) (page Page, err error) {
	t.catchUp(ctx)
	f.Limit = cmp.Or(f.Limit, defaultLimit)
	page.Meta = Meta{Limit: f.Limit, Offset: f.Offset, Page: f.Offset/f.Limit + 1}
	err = t.db.Read(ctx, func(tx *db.Tx) error {
		if f, err = f.planned(tx); err != nil {
			return err
		}
		if page.Rows, err = listRows(tx, f); err != nil {
			return err
		}
		page.Meta.Total, page.Meta.TotalIsMinimum, err = countRows(tx, f)
		return err
	})
	page.Meta.TotalPages = (page.Meta.Total + f.Limit - 1) / f.Limit
	return page, err
}

// Callers returns who has a write on the trail. It steps from one to the next,
// which is quick however many rows each has.
func (t *Trail) Callers(ctx context.Context) (callers []string, err error) {
	const next = "SELECT min(caller) FROM mcp_audit WHERE store_id = ? AND kind = 'write' AND caller > "
	const query = "WITH RECURSIVE found (id) AS (SELECT (" + next + "'') UNION ALL SELECT (" + next + "found.id) FROM found WHERE id IS NOT NULL) " +
		"SELECT id FROM found WHERE id IS NOT NULL"
	err = t.db.Read(ctx, func(tx *db.Tx) (err error) {
		callers, err = db.All(tx, db.ScanOne[string], query, tx.Store, tx.Store)
		return err
	})
	return callers, err
}

// catchUp makes what is shown current. The trail stays readable when it cannot
// be written, so a failure is only logged.
func (t *Trail) catchUp(ctx context.Context) {
	t.flush(ctx)
	if err := t.ExpirePending(ctx); err != nil {
		t.log.Warn("overdue rows were not marked unknown", "error", err)
	}
}

func listRows(tx *db.Tx, f Filter) ([]Row, error) {
	// The plain list is by id, as GoCommerce's is; the others follow their indexes.
	order := " ORDER BY called_at DESC, id DESC"
	if f == (Filter{Limit: f.Limit, Offset: f.Offset}) {
		order = " ORDER BY id DESC"
	}
	return selectRows(tx, f, order, "")
}

// selectRows finds each kind's ids through its index, and only then reads the rows.
func selectRows(tx *db.Tx, f Filter, order, condition string, conditionArgs ...any) ([]Row, error) {
	var parts []string
	var args []any
	for _, kind := range f.kinds() {
		source, values := f.source(tx, kind)
		parts = append(parts, "SELECT * FROM (SELECT id, called_at FROM "+source+condition+order+" LIMIT ?) AS part")
		args = append(slices.Concat(args, values, conditionArgs), f.Offset+f.Limit)
	}
	ids := "SELECT id FROM (" + strings.Join(parts, " UNION ALL ") + ") AS found" + order + " LIMIT ? OFFSET ?"
	return db.All(tx, scanRow, "SELECT "+rowColumns+" FROM mcp_audit WHERE id IN ("+ids+")"+order, append(args, f.Limit, f.Offset)...)
}

func countRows(tx *db.Tx, f Filter) (total int, stopped bool, err error) {
	most := f.Offset + countAhead
	for _, kind := range f.kinds() {
		source, args := f.source(tx, kind)
		n, err := tx.Number("SELECT count(*) FROM (SELECT 1 FROM "+source+" LIMIT ?) AS found", append(args, most+1-total)...)
		if err != nil {
			return 0, false, err
		}
		total += int(n)
	}
	return min(total, most), total > most, nil
}
