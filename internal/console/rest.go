package console

import (
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

// A shownRest is what a held plan comes to without the rows that a person means to leave out.
type shownRest struct {
	impact
	Headline string   `json:"headline"`
	Undoable bool     `json:"undoable"`
	Stays    string   `json:"stays,omitempty"`
	Notices  []string `json:"notices,omitempty"`
}

// showRest changes nothing. It is a POST because the rows can be too many for an address.
func (c *Console) showRest(w http.ResponseWriter, r *http.Request, viewer auth.Caller, words wording) error {
	id, err := pathID(r)
	if err != nil {
		return err
	}
	var body struct {
		Seen     string `json:"seen"`
		LeaveOut []int  `json:"leave_out"`
	}
	if err := httpjson.ReadUpTo(w, r, roomForRows, &body); err != nil {
		return err
	}
	rest, err := c.Admin.Rest(r.Context(), viewer, admin.Answer{ID: id, Seen: body.Seen, LeaveOut: body.LeaveOut})
	if err != nil {
		return err
	}
	shown := shownRest{impact: words.impactOf(rest), Notices: rest.Notices()}
	summary := rest.Summary(func(e *plan.Effect) sentence.Sentence { return e.Summary })
	shown.Headline, _ = words.headline(rest.Tool.Name, summary.String(), &summary)
	shown.Undoable, shown.Stays = rest.Undoable()
	return httpjson.Data(w, shown)
}
