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
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Pending, OK, Error, Unknown}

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
}

const rowColumns = "id, tool, arguments, outcome, detail, called_at, kind, caller, transport, client, reason, duration_ms"

func scanRow(rows *sql.Rows) (Row, error) {
	var r Row
	var arguments []byte
	var detail sql.NullString
	err := rows.Scan(&r.ID, &r.Tool, &arguments, &r.Outcome, &detail, timeInto{&r.CalledAt},
		&r.Kind, &r.Caller, &r.Transport, &r.Client, &r.Reason, &r.DurationMS)
	r.Arguments, r.Detail = arguments, detail.String
	return r, err
}

// tidy makes a row fit any database, so that no input can keep it off the trail.
func (r *Row) tidy() {
	r.Detail, r.Client, r.Reason = storable(r.Detail, 2000), storable(r.Client, 200), storable(r.Reason, 80)
	r.Caller = storable(r.Caller, 200)
	r.CalledAt = r.CalledAt.UTC().Truncate(time.Microsecond)
}

func storable(s string, limit int) string {
	return jsonvalue.Clip(strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", `\0`), "\uFFFD"), limit)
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
