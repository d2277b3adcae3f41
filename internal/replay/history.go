package replay

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A history is one profile's part of the trail. It is read a page at a time, each in a short transaction.
type history struct {
	db      *db.DB
	profile string
}

// A pastCall has no footprint if an earlier release made it.
type pastCall struct {
	Call
	footprint *policy.Footprint
	// hasRun says that it spent what it asked for, at once or with its approval.
	hasRun bool
}

// firstRow returns the id before the first write since a time.
func (h history) firstRow(ctx context.Context, since time.Time) (before int64, err error) {
	err = h.db.Read(ctx, func(tx *db.Tx) (err error) {
		const query = "SELECT coalesce(min(id) - 1, 9223372036854775807) FROM mcp_audit"
		before, err = tx.Number(query+tx.Hint("mcp_audit_time_idx")+" WHERE store_id = ? AND kind = 'write' AND called_at >= ?", tx.Store, since)
		return err
	})
	return before, err
}

// Rows of an earlier form stand for the calls that ran by themselves, or were first held.
const selectCalls = `SELECT a.id, a.called_at, a.caller, a.tool, a.summary, a.outcome, a.footprint, coalesce(p.status, '')
	FROM mcp_audit a LEFT JOIN mcp_approvals p ON p.id = a.id
	WHERE a.store_id = ? AND a.kind = 'write' AND a.id > ? AND a.profile = ? AND a.called_at >= ? AND (a.footprint <> '' OR
	(a.form < 3 AND a.parent_id = 0 AND a.outcome IN ('ok', 'partial', 'unknown', 'held') AND a.approval_id IN (0, a.id)))
	ORDER BY a.id LIMIT ?`

func (h history) eachPage(ctx context.Context, since time.Time, visit func([]pastCall) error) error {
	// The footprint of a large plan can be a megabyte.
	const pageRows, pageBytes = 200, 2 << 20
	after, err := h.firstRow(ctx, since)
	for more := true; more && err == nil; {
		var page []pastCall
		var footprints [][]byte
		size := 0
		err = h.db.Read(ctx, func(tx *db.Tx) error {
			page, footprints, size = nil, nil, 0
			return tx.Each(func(row db.Row) error {
				call, footprint, err := scanCall(row)
				if size < pageBytes {
					page, footprints, size = append(page, call), append(footprints, footprint), size+len(footprint)
				}
				return err
			}, selectCalls, tx.Store, after, h.profile, since, pageRows)
		})
		more = len(page) == pageRows || size >= pageBytes
		for i := 0; i < len(page) && err == nil; i++ {
			if after = page[i].Row; len(footprints[i]) > 0 {
				err = json.Unmarshal(footprints[i], &page[i].footprint)
			}
		}
		if err == nil {
			err = visit(page)
		}
	}
	return err
}

func scanCall(row db.Row) (c pastCall, footprint []byte, err error) {
	var outcome audit.Outcome
	err = row.Scan(&c.Row, db.TimeInto(&c.At), &c.Caller, &c.Tool, &c.Summary, &outcome, &footprint, &c.Answer)
	c.hasRun = c.Answer == "used" || (outcome != audit.Held && outcome != audit.Error)
	return c, footprint, err
}

// A useReader gives what the profile has spent, in the order of the trail.
type useReader struct {
	history
	measures []string
	// after is the last row that has been read, and page has what has not been given yet.
	after  int64
	page   []use
	isDone bool
}

// usesFor starts as far back as the limits look.
func (h history) usesFor(ctx context.Context, limits []measure.Limit, since time.Time) (r useReader, err error) {
	start := since
	for _, limit := range limits {
		from := since.Add(-limit.Per)
		if limit.Per == 0 {
			from = time.Unix(0, 0)
		}
		if !limit.Measure.IsLevel() {
			if (span{by: limit.By, per: limit.Per}).isForEachRecordForEver() {
				from = since
			}
			r.measures, start = append(r.measures, string(limit.Measure)), slices.MinFunc([]time.Time{start, from}, time.Time.Compare)
		}
	}
	r.history, r.isDone = h, r.measures == nil
	r.after, err = h.firstRow(ctx, start)
	return r, err
}

// readUpTo visits the uses of the rows before this one.
func (r *useReader) readUpTo(ctx context.Context, row int64, visit func(use)) error {
	for {
		for ; len(r.page) > 0; r.page = r.page[1:] {
			if r.page[0].row >= row {
				return nil
			}
			visit(r.page[0])
		}
		if r.isDone {
			return nil
		}
		if err := r.nextPage(ctx, 2000); err != nil {
			return err
		}
	}
}

func (r *useReader) nextPage(ctx context.Context, pageRows int) error {
	scan := func(row db.Row) (u use, err error) {
		err = row.Scan(&u.row, db.TimeInto(&u.at), &u.caller, &u.record, &u.measure, &u.amount)
		return u, err
	}
	err := r.db.Read(ctx, func(tx *db.Tx) (err error) {
		// Joining text to the profile keeps the database from an index that would have it sort every page.
		r.page, err = db.All(tx, scan, `SELECT audit_id, used_at, caller, record, measure, amount FROM mcp_usage
			WHERE audit_id > ? AND store_id || '' = ? AND profile || '' = ? AND seq = 0 AND measure IN {set} ORDER BY audit_id LIMIT ?`,
			r.after, tx.Store, r.profile, r.measures, pageRows)
		return err
	})
	if r.isDone = len(r.page) < pageRows; !r.isDone {
		// The last row may have more uses than the page had room for.
		last := r.page[len(r.page)-1].row
		if r.page[0].row == last {
			return r.nextPage(ctx, 2*pageRows)
		}
		r.page, r.after = slices.DeleteFunc(r.page, func(u use) bool { return u.row == last }), last-1
	}
	return err
}

// unusedTools returns those of the profile that none of its holders has called.
func (h history) unusedTools(ctx context.Context, profile *registry.Profile, since time.Time) (unused []string, err error) {
	unused = []string{}
	err = h.db.Read(ctx, func(tx *db.Tx) error {
		used, err := db.All(tx, db.ScanOne[string], `SELECT DISTINCT tool FROM mcp_audit
			WHERE store_id = ? AND kind IN ('read', 'write') AND called_at >= ? AND profile = ?`, tx.Store, since, h.profile)
		for _, tool := range profile.Tools {
			if !slices.Contains(used, tool.Name) {
				unused = append(unused, tool.Name)
			}
		}
		return err
	})
	return unused, err
}
