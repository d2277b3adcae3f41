package audit

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
)

// A Kind tells reads from writes.
type Kind string

// The kinds of row.
const (
	KindWrite Kind = "write"
	KindRead  Kind = "read"
)

// An Outcome says what became of a call.
type Outcome = string

// The outcomes.
const (
	Pending Outcome = "pending"
	OK      Outcome = "ok"
	Error   Outcome = "error"
	Unknown Outcome = "unknown"
	// Partial is for the call of a plan that made some of its changes.
	Partial Outcome = "partial"
	// These three did not reach the store.
	Held     Outcome = "held"
	DryRun   Outcome = "dry_run"
	Replayed Outcome = "replayed"
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Pending, OK, Error, Unknown, Partial, Held, DryRun, Replayed}

// A Row is one call. Its first six fields are those of GoCommerce's own trail.
type Row struct {
	ID        int64           `json:"id"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Outcome   Outcome         `json:"outcome"`
	Detail    string          `json:"detail,omitempty"`
	CalledAt  time.Time       `json:"called_at"`

	Kind       Kind   `json:"kind"`
	Caller     string `json:"caller"`
	Transport  string `json:"transport"`
	Client     string `json:"client,omitempty"`
	Reason     string `json:"reason,omitempty"`
	DurationMS int64  `json:"duration_ms"`

	// Summary says in a sentence what the write does, and Record to what, such as "order 6".
	Summary string `json:"summary,omitempty"`
	Record  string `json:"record,omitempty"`
	// Records are all that the write is about, and Customer is whom it concerns.
	Records  []Record `json:"records,omitempty"`
	Customer string   `json:"-"`
	Values   Values   `json:"-"`
	// Profile bound the caller. ParentID is the row of the call that this effect
	// is a step of, and Undoes the row that it takes back.
	Profile  string `json:"profile,omitempty"`
	ParentID int64  `json:"parent_id,omitempty"`
	Undoes   int64  `json:"undoes,omitempty"`

	ApprovalID int64  `json:"approval_id,omitempty"`
	ApprovedBy string `json:"approved_by,omitempty"`
	ResolvedBy string `json:"resolved_by,omitempty"`
	// Evidence says what the server found in the store, of a write whose outcome was unknown.
	Evidence       string `json:"evidence,omitempty"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	ChainHash      string `json:"hash,omitempty"`

	// CallHash stands for the tool and its arguments, RequestHash for what the
	// store was sent, and Subject for the records that the write locks.
	CallHash    string `json:"-"`
	RequestHash string `json:"-"`
	Subject     string `json:"-"`
	// Mask is the hash of the one that Summary and Answer were made under, or "".
	Mask string `json:"-"`
	// Answer is the result, kept only to be replayed under an idempotency key.
	Answer string `json:"-"`

	// Clues let the server find a write's outcome out, and are dropped once it is known or the server has tried.
	// Those of a read say which rows of a list it gave.
	Clues string `json:"-"`
	// Footprint is what a call asked of its limits. It is written with the row, and only a replay reads it.
	Footprint string `json:"-"`
	// Deadline is when a write can no longer land. It is zero once the outcome is known.
	Deadline time.Time `json:"-"`

	form                int64
	chainSeq, chainPrev int64
}

// A row's Subject is its locks, or for the call of a plan one of these words.
const (
	PlanSubject = "plan"
	UndoSubject = "undo"
)

// IsPlan reports whether the row is that of a call whose effects have rows of their own.
func (r *Row) IsPlan() bool { return r.Subject == PlanSubject || r.Subject == UndoSubject }

const rowColumns = `id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms,
	approval_id, approved_by, resolved_by, idempotency_key, chain_hash, call_hash, request_hash, subject, answer, deadline, chain_seq, chain_prev,
	form, summary, record, profile, parent_id, undoes, mask, records, customer, parts, clues, evidence`

func scanRow(rows db.Row) (Row, error) {
	var r Row
	var arguments []byte
	var detail sql.NullString
	var records, values string
	err := rows.Scan(&r.ID, &r.Tool, &arguments, &r.Outcome, &detail, db.TimeInto(&r.CalledAt),
		&r.Kind, &r.Caller, &r.Transport, &r.Client, &r.Reason, &r.DurationMS,
		&r.ApprovalID, &r.ApprovedBy, &r.ResolvedBy, &r.IdempotencyKey, &r.ChainHash,
		&r.CallHash, &r.RequestHash, &r.Subject, &r.Answer, db.TimeInto(&r.Deadline), &r.chainSeq, &r.chainPrev,
		&r.form, &r.Summary, &r.Record, &r.Profile, &r.ParentID, &r.Undoes, &r.Mask, &records, &r.Customer, &values, &r.Clues, &r.Evidence)
	r.Records, r.Values = DecodeRecords(records), DecodeValues(values)
	r.Arguments, r.Detail = arguments, detail.String
	return r, err
}

const selectOwnRows = "SELECT " + rowColumns + " FROM mcp_audit WHERE store_id = ? AND "

// FetchRows queues the read of the store's rows that meet an SQL condition.
func FetchRows(tx *db.Tx, into *[]Row, condition string, args ...any) {
	tx.Fetch(db.Into(into, scanRow), selectOwnRows+condition, append([]any{tx.Store}, args...)...)
}

// FindRows returns them at once.
func FindRows(tx *db.Tx, condition string, args ...any) (rows []Row, err error) {
	FetchRows(tx, &rows, condition, args...)
	err = tx.Wait()
	return rows, err
}

// FindRow returns the first of them, or nil.
func FindRow(tx *db.Tx, condition string, args ...any) (*Row, error) {
	return db.First(tx, scanRow, selectOwnRows+condition, append([]any{tx.Store}, args...)...)
}

// tidy makes a row fit any database, so that no input can keep it off the trail.
// It changes nothing the second time, since the chain hashes what was stored.
func (r *Row) tidy() {
	r.Detail = db.Text(r.Detail, 2000)
	r.Summary = db.Text(r.Summary, 2000)
	r.Record = db.Text(r.Record, 200)
	r.Customer = db.Text(r.Customer, 300)
	r.Values.Said = db.Text(r.Values.Said, 2000)
	r.Client = db.Text(r.Client, 200)
	r.Caller = db.Text(r.Caller, 200)
	r.Reason = db.Text(r.Reason, 80)
	r.Answer = strings.ToValidUTF8(r.Answer, "\uFFFD")
	r.CalledAt = r.CalledAt.UTC().Truncate(time.Microsecond)
}

func nullable(s string) sql.NullString { return sql.NullString{String: s, Valid: s != ""} }
