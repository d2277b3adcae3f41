// Package self has the services through which an agent learns about itself, and takes its changes back.
// They work from the ledger and the trail, and only for the caller.
package self

import (
	"context"
	"errors"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/money"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/trail"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Source is what the dispatcher knows of the running call.
type Source struct {
	Trail  *trail.Trail
	Ledger *ledger.Ledger
	Caller string
	// Profile is nil if none binds the caller.
	Profile  *registry.Profile
	Currency func() money.Currency
}

type sourceKey struct{}

// With returns the context for a call of one of these services.
func With(ctx context.Context, s Source) context.Context {
	return context.WithValue(ctx, sourceKey{}, s)
}

// Services returns them all.
var Services = sync.OnceValue(func() []service.Service {
	return []service.Service{
		offer("self.activity", "The caller's own writes and approvals, newest first.", activity),
		offer("self.limits", "The caller's profile, and how much of each limit is left.", limits),
		undoService(),
	}
})

var errUnreadable = &service.Error{Code: "trail_unavailable", Message: "the audit trail cannot be read; try again later"}

func offer[In, Out any](name, description string, answer func(context.Context, Source, In) (Out, error)) service.Service {
	return service.Func(service.Service{Name: name, Description: description, Idempotent: true}, func(ctx context.Context, in In) (Out, error) {
		source, _ := ctx.Value(sourceKey{}).(Source)
		out, err := answer(ctx, source, in)
		if _, refused := errors.AsType[*service.Error](err); err != nil && !refused {
			// The database's own words are not for an agent.
			return out, errUnreadable
		}
		return out, err
	})
}
