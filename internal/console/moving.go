package console

import (
	"net/http"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

func (c *Console) moveAgent(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	var body struct {
		Profile string `json:"profile"`
	}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	profile, err := c.tools(r.Context()).Profile(body.Profile)
	if err != nil {
		return httpjson.Invalid(err)
	}
	if err := c.Admin.Move(r.Context(), viewer, auth.NameOf(r.PathValue("id")), profile); err != nil {
		return err
	}
	return c.worded(c.showAgent)(w, r, viewer)
}

func (c *Console) rotateKey(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	key, err := c.Admin.Keyring.Key(r.Context(), auth.NameOf(r.PathValue("id")))
	if err != nil {
		return err
	}
	secret, err := c.Admin.Rotate(r.Context(), viewer, key.Name, c.Profile)
	if err != nil {
		return err
	}
	return httpjson.Data(w, madeKey{*key, key.CallerID(), secret})
}

// rebinding says what the viewer may do to an agent's profile and secret.
type rebinding struct {
	// MovesTo names the profiles that the viewer could move it to.
	MovesTo   []string `json:"moves_to,omitempty"`
	MayRotate bool     `json:"may_rotate,omitempty"`
}

func (c *Console) rebindingOf(r *http.Request, viewer auth.Caller, words wording, key auth.Key) (may rebinding) {
	if key.Status() != auth.Active {
		return may
	}
	may.MayRotate = c.Admin.MayRotate(r.Context(), viewer, key, c.Profile) == nil
	if c.Admin.MayMove(r.Context(), viewer, key) != nil {
		return may
	}
	for _, p := range words.tools.Profiles() {
		if p.Name != words.profileOf(key) && (!p.AllTools || !p.Builtin) && admin.MayMoveTo(viewer, p) == nil {
			may.MovesTo = append(may.MovesTo, p.Name)
		}
	}
	return may
}
