package ledger

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A ShownEffect is one effect of a held plan.
type ShownEffect struct {
	Summary string `json:"summary"`
	Record  string `json:"record,omitempty"`
	Service string `json:"service"`
	// Input is the request, and Before what the record holds in the fields that it sets.
	Input  jsonvalue.Object `json:"input,omitempty"`
	Before jsonvalue.Object `json:"before,omitempty"`
}

func shownEffects(p *plan.Plan) (shown []ShownEffect) {
	for _, e := range p.Effects {
		shown = append(shown, ShownEffect{e.Summary, e.Record, e.Service.Name, e.Request, e.Values()})
	}
	return shown
}

// storedEffects are empty for a single write.
func storedEffects(p *plan.Plan) (effects, hashes string) {
	if p.Effect != nil {
		return "", ""
	}
	return string(jsonvalue.MustEncode(shownEffects(p))), strings.Join(p.Hashes(), " ")
}

// Approval returns one approval, with every effect of its plan.
func (l *Ledger) Approval(ctx context.Context, id int64) (a *Approval, err error) {
	err = l.db.Read(ctx, func(tx *db.Tx) error {
		if a, err = db.First(tx, scanApproval, selectApprovals+" AND id = ?", tx.Store, id); a == nil {
			return cmp.Or(err, refusal(http.StatusNotFound, "there is no approval %d", id))
		}
		effects, err := db.First(tx, db.ScanOne[string], "SELECT effects FROM mcp_approvals WHERE store_id = ? AND id = ?", tx.Store, id)
		if effects == nil || *effects == "" {
			return err
		}
		return json.Unmarshal([]byte(*effects), &a.Effects)
	})
	return a, err
}

// IsOf reports whether the approval was asked for under this very tool file.
func (a *Approval) IsOf(tool *registry.Tool) bool {
	return a.toolHash == "" || a.toolHash == toolHash(tool)
}
