package db

import (
	"database/sql"
	"fmt"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// Text makes s fit either database, in at most limit bytes. It changes nothing
// the second time.
func Text(s string, limit int) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", `\0`), "\uFFFD")
	if len(s) <= limit {
		return s
	}
	return jsonvalue.Clip(s, limit-len("…"))
}

// TimeInto scans a time from either database; NULL is the zero time.
func TimeInto(t *time.Time) sql.Scanner { return timeInto{t} }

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
