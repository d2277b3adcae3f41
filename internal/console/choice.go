package console

import (
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

// A choice is what a person needs in order to leave rows out, whichever page they are on.
type choice struct {
	Rows int `json:"rows"`
	// Causes are the rows that caused the hold, unless all did.
	Causes []int `json:"causes,omitempty"`
	// Numbering changes whenever a number comes to mean another row.
	Numbering string `json:"numbering"`
}

type shownRow struct {
	Number  int    `json:"number"`
	Name    string `json:"name,omitempty"`
	LeftOut bool   `json:"left_out,omitempty"`
}

// choiceOf is nil if the effects must be approved together.
func choiceOf(effects []ledger.ShownEffect) *choice {
	causes, rows := ledger.CausesOf(effects)
	if rows < 2 {
		return nil
	}
	if len(causes) == rows {
		causes = nil
	}
	keys := map[string]any{}
	for _, e := range effects {
		keys[strconv.Itoa(e.Part.Number)] = e.Part.Key
	}
	return &choice{Rows: rows, Causes: causes, Numbering: jsonvalue.Hash(keys)}
}

// rowNumber is 0 for an effect that cannot be left out.
func rowNumber(e ledger.ShownEffect) int {
	if e.Part == nil {
		return 0
	}
	return e.Part.Number
}
