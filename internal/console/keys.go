package console

import (
	"context"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/admin"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
)

type madeKey struct {
	auth.Key
	ID string `json:"id"`
	// Secret is shown this once.
	Secret string `json:"secret"`
}

func (c *Console) createKey(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
	const day = 24 * time.Hour
	body := struct {
		Name     string `json:"name"`
		Profile  string `json:"profile"`
		Days     int16  `json:"days"`
		ReadOnly bool   `json:"read_only"`
	}{Days: int16(admin.DefaultKeyLife / day)}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	profile, err := c.tools(r.Context()).Profile(body.Profile)
	if err != nil {
		return httpjson.Invalid(err)
	}
	asked := admin.NewKey{Name: body.Name, Profile: profile, ReadOnly: body.ReadOnly, Lasts: time.Duration(body.Days) * day}
	key, secret, err := c.Admin.CreateKey(r.Context(), viewer, asked)
	if err != nil {
		return err
	}
	return httpjson.Data(w, madeKey{key, key.CallerID(), secret})
}

// An act is something that a person does to a key, or with auth.Everyone to all writes.
type act func(a *admin.Admin, ctx context.Context, by auth.Caller, name string) error

func (c *Console) onAgent(do act) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
		if err := do(c.Admin, r.Context(), viewer, auth.NameOf(r.PathValue("id"))); err != nil {
			return err
		}
		return c.worded(c.showAgent)(w, r, viewer)
	}
}

func (c *Console) onEveryone(do act) handler {
	return func(w http.ResponseWriter, r *http.Request, viewer auth.Caller) error {
		if err := do(c.Admin, r.Context(), viewer, auth.Everyone); err != nil {
			return err
		}
		return c.status(w, r, viewer)
	}
}
