package console

import (
	"fmt"
	"net/http"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

const (
	defaultKeyDays = 90
	maxKeyDays     = 3650
)

type madeKey struct {
	ledger.Key
	ID string `json:"id"`
	// Secret is shown this once.
	Secret string `json:"secret"`
}

var errNoBootstrap = httpjson.Error(http.StatusConflict, "no_admin_token", "this server has no admin token to use for agent keys; whoever runs it must set GOCOMMERCE_ADMIN_TOKEN")

func (c *Console) createKey(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	// A key calls tools, so its maker must be allowed to.
	if _, err := c.Authenticate(r, store.RightDispatch, false); err != nil {
		return err
	}
	body := struct {
		Name     string `json:"name"`
		Profile  string `json:"profile"`
		Days     int    `json:"days"`
		ReadOnly bool   `json:"read_only"`
	}{Days: defaultKeyDays}
	if err := httpjson.Read(w, r, &body); err != nil {
		return err
	}
	if body.Days < 1 || body.Days > maxKeyDays {
		return httpjson.Invalid(fmt.Errorf("days must be from 1 to %d", maxKeyDays))
	}
	profile, err := c.tools(r.Context()).Profile(body.Profile)
	if err != nil {
		return httpjson.Invalid(err)
	}
	// The rights are written out, since none would stand for all that the profile ever needs.
	key := ledger.Key{
		Name: body.Name, Profile: profile.Name, Rights: auth.Limit(viewer, append([]string{}, profile.Rights...)).Rights, AllowTools: []string{},
		ReadOnly: body.ReadOnly || viewer.ReadOnly, CreatedBy: viewer.ID, CreatedAt: time.Now().UTC(), ExpiresAt: time.Now().AddDate(0, 0, body.Days).UTC(),
	}
	switch {
	case len(rightsOf(c.usable(r.Context(), viewer, profile.Name))) == 0:
		return auth.Forbidden("%s may use no tool of the profile %s", viewer.ID, profile.Name)
	case c.Auth.AdminToken == "":
		return errNoBootstrap
	}
	secret, err := c.Ledger.CreateKey(r.Context(), key, actorOf(viewer))
	if err != nil {
		return c.ledgerError(err)
	}
	return httpjson.Data(w, madeKey{key, key.CallerID(), secret})
}

// revoke cannot be taken back, so it is for the key's maker and for those who could have made it.
func (c *Console) revoke(w http.ResponseWriter, r *http.Request, viewer service.Caller) error {
	key, err := c.keyOf(r)
	if err != nil {
		return err
	}
	if key.CreatedBy != viewer.ID {
		if err := require(viewer, c.rightsOfKey(r.Context(), *key), "revoking somebody else's "+key.Noun()); err != nil {
			return err
		}
	}
	if err := c.Ledger.RevokeKey(r.Context(), key.Name, actorOf(viewer)); err != nil {
		return c.ledgerError(err)
	}
	return c.showAgent(w, r, viewer)
}
