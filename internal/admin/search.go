package admin

import (
	"strings"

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
	return Search{Text: strings.TrimPrefix(strings.TrimSpace(typed), "#"), InCustomers: viewer.Has("orders.read")}
}

var likeEscapes = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// condition is about the row a, and any further columns.
func (s Search) condition(columns ...string) (condition string, args []any) {
	if columns = append(columns, "a.records", "a.summary"); s.InCustomers {
		columns = append(columns, "a.customer")
	}
	pattern := "%" + likeEscapes.Replace(db.Text(s.Text, 200)) + "%"
	return "lower(" + strings.Join(columns, " || '\n' || ") + ") LIKE lower(?) ESCAPE '!'", []any{pattern}
}
