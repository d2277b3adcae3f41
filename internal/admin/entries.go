package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

// An Entry is a row of the trail as a list needs it: without its arguments, and with what became of it.
type Entry struct {
	ID                           int64
	At                           time.Time
	Tool, Caller                 string
	Outcome                      audit.Outcome
	Category                     Category
	Reason, Detail, Summary      string
	Values                       audit.Values
	ParentID, Undoes, ApprovalID int64
	ApprovedBy, ResolvedBy       string
	Records                      []audit.Record
	// Customer is only for a viewer who SeesCustomers.
	Customer string
	// Verdict is what became of a held call's approval.
	Verdict Verdict
	// Act has the arguments of a person's act, and ActOn and ActOnValues are of the row that it names.
	Act         json.RawMessage
	ActOn       string
	ActOnValues audit.Values
	// IsPlan marks the call of a plan or an undo.
	IsPlan bool
	// LeftOut names the parts of the plan that its approver said no to.
	LeftOut string
	// Changes is of the row itself, or of its plan's effects.
	Changes ChangeCounts
}

// ChangeCounts say how many writes were made, are in doubt, have been undone, and still could be.
type ChangeCounts struct{ Made, Unknown, Undone, Undoable int }

const (
	joinChanges = " FROM mcp_audit a LEFT JOIN mcp_changes c ON c.audit_id = a.id LEFT JOIN mcp_audit u ON u.id = c.undone_by WHERE "

	isMade     = "CASE WHEN a.outcome = 'ok' THEN 1 ELSE 0 END"
	isUnknown  = "CASE WHEN a.outcome = 'unknown' THEN 1 ELSE 0 END"
	isUndone   = "CASE WHEN u.outcome = 'ok' THEN 1 ELSE 0 END"
	isUndoable = "CASE WHEN a.outcome = 'ok' AND c.reversal <> '' AND c.undone_by = 0 THEN 1 ELSE 0 END"

	selectEntries = `SELECT a.id, a.called_at, a.tool, a.caller, a.outcome, ` + categoryOf + `, a.reason, coalesce(a.detail, ''), a.summary, a.parts,
		a.parent_id, a.undoes, a.approval_id, a.approved_by, a.resolved_by, a.records, a.customer,
		CASE WHEN a.tool LIKE '%.%' AND a.parent_id = 0 THEN CAST(a.arguments AS text) ELSE '' END, ` +
		isPlanCall + ", " + isMade + ", " + isUnknown + ", " + isUndone + ", " + isUndoable + joinChanges
)

func scanEntry(rows db.Row) (e Entry, err error) {
	var act, values, records string
	err = rows.Scan(&e.ID, db.TimeInto(&e.At), &e.Tool, &e.Caller, &e.Outcome, &e.Category, &e.Reason, &e.Detail, &e.Summary, &values,
		&e.ParentID, &e.Undoes, &e.ApprovalID, &e.ApprovedBy, &e.ResolvedBy, &records, &e.Customer, &act, &e.IsPlan,
		&e.Changes.Made, &e.Changes.Unknown, &e.Changes.Undone, &e.Changes.Undoable)
	e.Act, e.Values, e.Records = json.RawMessage(act), audit.DecodeValues(values), audit.DecodeRecords(records)
	return e, err
}

// addRelated fills in what each entry takes from other rows.
func addRelated(tx *db.Tx, entries []Entry) error {
	const sums = "SELECT coalesce(sum(" + isMade + "), 0), coalesce(sum(" + isUnknown + "), 0), coalesce(sum(" + isUndone + "), 0), coalesce(sum(" + isUndoable + "), 0)"
	for i := range entries {
		e, c := &entries[i], &entries[i].Changes
		var named struct{ ID int64 }
		var err error
		if e.IsPlan {
			err = tx.Each(func(rows db.Row) error { return rows.Scan(&c.Made, &c.Unknown, &c.Undone, &c.Undoable) },
				sums+joinChanges+"a.store_id = ? AND a.parent_id > 0 AND a.parent_id = ?", tx.Store, e.ID)
		} else if json.Unmarshal(e.Act, &named) == nil && named.ID != 0 {
			var values string
			err = tx.Each(func(row db.Row) error { return row.Scan(&e.ActOn, &values) },
				"SELECT summary, parts FROM mcp_audit WHERE store_id = ? AND id = ?", tx.Store, named.ID)
			e.ActOnValues = audit.DecodeValues(values)
		}
		if err == nil && e.IsPlan {
			err = addRecordsOfEffects(tx, e)
		}
		if err == nil && e.IsPlan && e.ApprovedBy != "" {
			e.LeftOut, err = ledger.FindLeftOutSummary(tx, e.ApprovalID)
		}
		if err != nil {
			return err
		}
	}
	return addVerdicts(tx, entries)
}

// addRecordsOfEffects is for a small plan that has run, whose own row has none.
func addRecordsOfEffects(tx *db.Tx, e *Entry) error {
	const small = 10
	if e.Values.Summary == nil || e.Values.Summary.Changes > small {
		return nil
	}
	return tx.Each(func(row db.Row) error {
		records, err := db.ScanOne[string](row)
		for _, record := range audit.DecodeRecords(records) {
			if !slices.ContainsFunc(e.Records, func(r audit.Record) bool { return r.Name == record.Name }) {
				e.Records = append(e.Records, record)
			}
		}
		return err
	}, "SELECT records FROM mcp_audit"+tx.Hint("mcp_audit_parent_idx")+" WHERE store_id = ? AND parent_id > 0 AND parent_id = ? ORDER BY id", tx.Store, e.ID)
}

// An EntryInFull adds the row itself, and its before-image if one is kept.
type EntryInFull struct {
	Entry
	Row      audit.Row
	Reversal *plan.Reversal
}

// Entry returns one row.
func (a *Admin) Entry(ctx context.Context, id int64) (full EntryInFull, err error) {
	err = a.Trail.DB().Read(ctx, func(tx *db.Tx) error {
		entries, err := db.All(tx, scanEntry, selectEntries+"a.store_id = ? AND a.id = ?", tx.Store, id)
		if err != nil {
			return err
		}
		row, err := audit.FindRow(tx, "id = ?", id)
		if row == nil || len(entries) == 0 {
			return cmp.Or(err, httpjson.Refuse(http.StatusNotFound, "there is no row %d", id))
		}
		if err := addRelated(tx, entries); err != nil {
			return err
		}
		full = EntryInFull{Entry: entries[0], Row: *row}
		reversal, err := db.First(tx, db.ScanOne[[]byte], "SELECT reversal FROM mcp_changes WHERE store_id = ? AND audit_id = ? AND reversal <> ''", tx.Store, id)
		if reversal == nil {
			return err
		}
		return json.Unmarshal(*reversal, &full.Reversal)
	})
	return full, err
}
