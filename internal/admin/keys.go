package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/auth"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/httpjson"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// How long an agent key lasts.
const (
	DefaultKeyLife = 90 * 24 * time.Hour
	maxKeyLife     = 3650 * 24 * time.Hour
)

// A NewKey is an agent key that a person asks for.
type NewKey struct {
	Name string
	// Profile may be nil, for the server's own. Rights are then all that the key has, and else a cap or none.
	Profile    *registry.Profile
	Rights     []string
	AllowTools []string
	ReadOnly   bool
	Lasts      time.Duration
}

// Check says what nobody may ask for, or returns nil.
func (k NewKey) Check() error {
	if k.Lasts <= 0 || k.Lasts > maxKeyLife {
		return errors.New("every agent key expires, so it must last from more than 0 to 3650 days")
	}
	if slices.Contains(k.Rights, store.RightAudit) {
		return fmt.Errorf("an agent key can only call tools, so it cannot hold %s", store.RightAudit)
	}
	return nil
}

var errNoAdminToken = httpjson.Error(http.StatusConflict, "no_admin_token",
	"this server has no admin token to use for agent keys; whoever runs it must set GOCOMMERCE_ADMIN_TOKEN")

// CreateKey returns the key and its secret, which is not kept. A key follows its
// profile as that gains tools, and never has a right that its maker lacks.
func (a *Admin) CreateKey(ctx context.Context, by auth.Caller, asked NewKey) (key auth.Key, secret string, err error) {
	if err := a.checkNewKey(ctx, by, asked); err != nil {
		return key, "", err
	}
	now := time.Now().UTC()
	key = auth.Key{
		Name: asked.Name, Rights: append([]string{}, asked.Rights...), AllowTools: append([]string{}, asked.AllowTools...),
		ReadOnly: asked.ReadOnly || by.ReadOnly, CreatedBy: by.ID, CreatedAt: now, ExpiresAt: now.Add(asked.Lasts),
	}
	if asked.Profile != nil {
		key.Profile = asked.Profile.Name
	}
	if !by.AllRights && len(key.Rights) == 0 {
		key.Rights = slices.DeleteFunc(slices.Clone(by.Rights), func(right string) bool { return right == store.RightAudit })
	}
	secret, err = a.Keyring.CreateKey(ctx, key, actorOf(by))
	return key, secret, err
}

// MayCreateKey says why a caller can make no key at all, or returns nil.
func (a *Admin) MayCreateKey(ctx context.Context, by auth.Caller) error {
	return a.checkNewKey(ctx, by, NewKey{Lasts: DefaultKeyLife})
}

func (a *Admin) checkNewKey(ctx context.Context, by auth.Caller, asked NewKey) error {
	if err := require(by.Caller, asked.Rights, "such a key"); err != nil {
		return err
	}
	// A key calls tools, so its maker must be allowed to.
	if !by.AllRights {
		if err := a.Auth.Check(ctx, by, store.RightDispatch); err != nil {
			return err
		}
	}
	if err := asked.Check(); err != nil {
		return httpjson.Invalid(err)
	}
	switch {
	case a.Auth != nil && a.Auth.AdminToken == "":
		return errNoAdminToken
	case asked.Profile == nil:
		return nil
	}
	return MayGive(by.Caller, asked.Profile)
}

// MayGive says why a person cannot bind an agent to a profile, or returns nil.
func MayGive(by service.Caller, p *registry.Profile) error {
	if p.Name == registry.Unrestricted && by.Kind != service.KindCLI {
		return auth.Forbidden("the profile %s has no limit, so it can be given only at the command line", p.Name)
	}
	isUsable := func(t *registry.Tool) bool { return len(t.Rights) > 0 && by.HasAll(t.Rights) }
	if !by.AllRights && !slices.ContainsFunc(p.Tools, isUsable) {
		return auth.Forbidden("%s may use no tool of the profile %s", by.ID, p.Name)
	}
	return nil
}

// Revoke cannot be taken back, so it is for the key's maker and for those who could have made it.
func (a *Admin) Revoke(ctx context.Context, by auth.Caller, name string) error {
	key, err := a.Keyring.Key(ctx, name)
	if err != nil {
		return err
	}
	if err := a.MayRevoke(ctx, by.Caller, *key); err != nil {
		return err
	}
	return a.Keyring.RevokeKey(ctx, name, actorOf(by))
}

// MayRevoke says why a person cannot end a key, or returns nil.
func (a *Admin) MayRevoke(ctx context.Context, by service.Caller, key auth.Key) error {
	if key.CreatedBy == by.ID {
		return require(by, nil, "")
	}
	return a.requireForTools(ctx, by, "revoking somebody else's "+key.Noun(), a.usableBy(ctx, key))
}

// usableBy takes a profile that this server lacks to have every tool.
func (a *Admin) usableBy(ctx context.Context, key auth.Key) func(*registry.Tool) bool {
	holder := key.Holder()
	return func(t *registry.Tool) bool {
		profile, err := a.Tools(ctx).Profile(key.Profile)
		has := err != nil || (profile.AllTools && !slices.Contains(profile.Without, t.Name)) || profile.Has(t.Name)
		return has && holder.HasAll(t.Rights) && (!t.Mutating || !holder.ReadOnly)
	}
}
