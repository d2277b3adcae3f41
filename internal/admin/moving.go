package admin

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/db"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Move binds a key or a grant to another profile. Its open approvals end, and a plan that it is running stops.
func (a *Admin) Move(ctx context.Context, by auth.Caller, name string, to *registry.Profile) error {
	key, err := a.Keyring.Key(ctx, name)
	if err != nil {
		return err
	}
	if err := cmp.Or(a.MayMove(ctx, by, *key), MayMoveTo(by, to)); err != nil {
		return err
	}
	return a.Trail.DB().WriteUrgently(ctx, func(tx *db.Tx) error {
		moved, err := auth.MoveKey(tx, name, to.Name, actorOf(by))
		if moved {
			ledger.EndApprovalsOf(tx, key.CallerID())
		}
		return err
	})
}

// MayMove says why a person cannot take an agent out of its profile, or returns nil.
func (a *Admin) MayMove(ctx context.Context, by auth.Caller, key auth.Key) error {
	if err := requireWriter(by, nil, "moving an agent"); err != nil {
		return err
	}
	if key.CreatedBy == by.ID {
		return nil
	}
	return a.requireForTools(ctx, by.Caller, "moving somebody else's "+key.Noun(), a.usableBy(ctx, key))
}

// MayMoveTo says why a person cannot move an agent into a profile, or returns nil.
// The key keeps its own cap and not the mover's, so the mover must hold all that the profile needs.
func MayMoveTo(by auth.Caller, to *registry.Profile) error {
	return cmp.Or(requireWriter(by, slices.Sorted(slices.Values(to.Rights)), "the profile "+to.Name), MayGive(by.Caller, to))
}

// Rotate gives an agent key a new secret, which is not kept, and ends the old one.
// serverProfile binds the key if it has none.
func (a *Admin) Rotate(ctx context.Context, by auth.Caller, name, serverProfile string) (secret string, err error) {
	key, err := a.Keyring.Key(ctx, name)
	if err != nil {
		return "", err
	}
	if err := a.MayRotate(ctx, by, *key, serverProfile); err != nil {
		return "", err
	}
	if !by.AllRights {
		if err := a.Auth.Check(ctx, by, store.RightDispatch); err != nil {
			return "", err
		}
	}
	return a.Keyring.RotateKey(ctx, name, actorOf(by))
}

// MayRotate says why a person cannot be given a key's new secret, or returns nil.
// Whoever has it can act as the agent, so having made the key is not enough.
func (a *Admin) MayRotate(ctx context.Context, by auth.Caller, key auth.Key, serverProfile string) error {
	const what = "a new secret for this key"
	switch err := requireWriter(by, nil, what); {
	case err != nil:
		return err
	case key.IsGrant():
		return httpjson.Refuse(http.StatusConflict, "a grant has no secret to replace; end it, and connect the app again")
	case cmp.Or(key.Profile, serverProfile) == registry.Unrestricted && by.Kind != service.KindCLI:
		return auth.Forbidden("this key has no limit, so it can be rotated only at the command line")
	}
	return a.requireForTools(ctx, by.Caller, what, a.usableBy(ctx, key))
}

// requireWriter is require for an act that lets an agent write.
func requireWriter(by auth.Caller, rights []string, what string) error {
	if IsPerson(by.Caller) && by.ReadOnly {
		return auth.Forbidden("%s is read-only, which rules out %s", by.ID, what)
	}
	return require(by.Caller, rights, what)
}
