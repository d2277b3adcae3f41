package audit

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// A Kind tells reads from writes.
type Kind string

// The kinds of row. KindAll is for filters only.
const (
	KindWrite Kind = "write"
	KindRead  Kind = "read"
	KindAll   Kind = "all"
)

// An Outcome says what became of a call.
type Outcome string

// The outcomes.
const (
	Pending Outcome = "pending"
	OK      Outcome = "ok"
	Error   Outcome = "error"
	Unknown Outcome = "unknown"
	// These three did not reach the store.
	Held     Outcome = "held"
	DryRun   Outcome = "dry_run"
	Replayed Outcome = "replayed"
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Pending, OK, Error, Unknown, Held, DryRun, Replayed}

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

	ApprovalID     int64  `json:"approval_id,omitempty"`
	ApprovedBy     string `json:"approved_by,omitempty"`
	ResolvedBy     string `json:"resolved_by,omitempty"`
	IdempotencyKey string `json:"idempotency_key,omitempty"`
	ChainHash      string `json:"hash,omitempty"`

	// CallHash stands for the tool and its arguments, RequestHash for what the
	// store was sent, and Subject for the record that was looked up.
	CallHash    string `json:"-"`
	RequestHash string `json:"-"`
	Subject     string `json:"-"`
	// Answer is the result, kept only to be replayed under an idempotency key.
	Answer string `json:"-"`

	deadline            time.Time
	chainSeq, chainPrev int64
}

const rowColumns = `id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms,
	approval_id, approved_by, resolved_by, idempotency_key, chain_hash, call_hash, request_hash, subject, answer, deadline, chain_seq, chain_prev`

func scanRow(rows *sql.Rows) (Row, error) {
	var r Row
	var arguments []byte
	var detail sql.NullString
	err := rows.Scan(&r.ID, &r.Tool, &arguments, &r.Outcome, &detail, timeInto{&r.CalledAt},
		&r.Kind, &r.Caller, &r.Transport, &r.Client, &r.Reason, &r.DurationMS,
		&r.ApprovalID, &r.ApprovedBy, &r.ResolvedBy, &r.IdempotencyKey, &r.ChainHash,
		&r.CallHash, &r.RequestHash, &r.Subject, &r.Answer, timeInto{&r.deadline}, &r.chainSeq, &r.chainPrev)
	r.Arguments, r.Detail = arguments, detail.String
	return r, err
}

// tidy makes a row fit any database, so that no input can keep it off the trail.
// It changes nothing the second time, since the chain hashes what was stored.
func (r *Row) tidy() {
	r.Detail, r.Client, r.Reason = storable(r.Detail, 2000), storable(r.Client, 200), storable(r.Reason, 80)
	r.Caller, r.Answer = storable(r.Caller, 200), strings.ToValidUTF8(r.Answer, "\uFFFD")
	r.CalledAt = r.CalledAt.UTC().Truncate(time.Microsecond)
}

func storable(s string, limit int) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", `\0`), "\uFFFD")
	if len(s) <= limit {
		return s
	}
	return jsonvalue.Clip(s, limit-len("…"))
}

func nullable(s string) sql.NullString { return sql.NullString{String: s, Valid: s != ""} }

// timeInto scans a time from either database; NULL is the zero time.
type timeInto struct{ t *time.Time }

func (into timeInto) Scan(src any) error {
	switch src := src.(type) {
	case nil:
		*into.t = time.Time{}
	case int64:
		*into.t = time.UnixMicro(src).UTC()
	case time.Time:
		*into.t = src.UTC()
	default:
		return fmt.Errorf("%T is not a time", src)
	}
	return nil
}
