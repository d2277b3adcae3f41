package auth

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// NoteName remembers a signed-in person's email, since the trail has only their
// id. A name is a convenience, so a failure stops nothing: the next visit tries again.
func (a *Authenticator) NoteName(ctx context.Context, person Caller) {
	if person.Kind != service.KindUser {
		return
	}
	if email, err := a.Store.Email(With(ctx, person)); err == nil && email != "" {
		_ = a.Keyring.NotePerson(ctx, person.ID, email)
	}
}
