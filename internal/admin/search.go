package admin

import (
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/audit"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Search looks for a text in what rows are about: their records, their customer and their summary.
type Search struct {
	Text string
	// InCustomers is for a viewer who may know whom a row concerns.
	InCustomers bool
}

// NewSearch reads what a person typed. People write a # before an order's number.
func NewSearch(viewer service.Caller, typed string) Search {
	return Search{Text: strings.TrimPrefix(strings.TrimSpace(typed), "#"), InCustomers: SeesCustomers(viewer)}
}

// SeesCustomers reports whether a viewer may know whom a row concerns.
func SeesCustomers(viewer service.Caller) bool { return viewer.Has("orders.read") }

// otherMentions stand in where a row has no records. An answer is about those of the row
// that it names, and a call that was refused before it had a plan has only its arguments.
const otherMentions = `CASE WHEN a.tool LIKE 'approvals.%' OR a.tool = '` + audit.ActResolve + `' THEN
		coalesce((SELECT n.records || n.summary FROM mcp_audit n WHERE n.store_id = a.store_id AND n.id = CAST(a.arguments ->> 'id' AS bigint)), '')
	WHEN a.outcome = 'error' AND a.records = '' THEN CAST(a.arguments AS text) ELSE '' END`

var likeEscapes = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// condition is about the row a, and any further columns.
func (s Search) condition(columns ...string) (condition string, args []any) {
	if columns = append(columns, "a.records", "a.summary"); s.InCustomers {
		columns = append(columns, "a.customer")
	}
	pattern := "%" + likeEscapes.Replace(db.Text(s.Text, 200)) + "%"
	return "lower(" + strings.Join(columns, " || '\n' || ") + ") LIKE lower(?) ESCAPE '!'", []any{pattern}
}
