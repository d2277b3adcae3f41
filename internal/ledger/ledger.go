// Package ledger keeps what decisions depend on: budgets, approvals, agent
// keys, idempotency and locks. It shares the trail's database, so that a
// decision and its row are one transaction.
package ledger

import (
	"fmt"
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Ledger is safe for concurrent use, also by several processes.
type Ledger struct {
	trail *audit.Trail
	db    *db.DB
}

// New returns the ledger beside a trail.
func New(t *audit.Trail) *Ledger { return &Ledger{trail: t, db: t.DB()} }

// currentForm is the form of new approvals and spends.
const currentForm = 2

var refusalCodes = map[int]string{
	http.StatusBadRequest: "validation_failed",
	http.StatusForbidden:  "forbidden",
	http.StatusNotFound:   "not_found",
	http.StatusConflict:   "conflict",
}

// refusal says why a person's act is not allowed, as opposed to a fault of the database.
func refusal(status int, format string, args ...any) error {
	return &service.Error{Status: status, Code: refusalCodes[status], Message: fmt.Sprintf(format, args...)}
}
