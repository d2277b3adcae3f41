// Package self declares the services through which an agent learns about itself
// and takes its changes back. The dispatcher answers them.
package self

import (
	"context"
	"errors"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A Source answers for the caller of the running call.
type Source interface {
	Activity(context.Context, ActivityRequest) (Activity, error)
	Limits(context.Context, struct{}) (Limits, error)
	// Query fills in whom the request is for.
	Query(context.Context, query.Request) (*query.Answer, error)
}

type sourceKey struct{}

// With returns the context for a call of one of these services.
func With(ctx context.Context, s Source) context.Context {
	return context.WithValue(ctx, sourceKey{}, s)
}

// Services returns them all.
var Services = sync.OnceValue(func() []service.Service {
	return []service.Service{
		offer("self.activity", "The caller's own writes and approvals, newest first.", Source.Activity),
		offer("self.limits", "The caller's profile, and how much of each limit is left.", Source.Limits),
		undoService(),
		queryService(),
		batchService(),
	}
})

var errUnreadable = &service.Error{Code: "trail_unavailable", Message: "the audit trail cannot be read; try again later"}

func offer[In, Out any](name, description string, answer func(Source, context.Context, In) (Out, error)) service.Service {
	declared := service.Service{Name: name, Description: description, Idempotent: true}
	return service.Func(declared, func(ctx context.Context, in In) (out Out, err error) {
		source, found := ctx.Value(sourceKey{}).(Source)
		if !found {
			return out, errUnreadable
		}
		out, err = answer(source, ctx, in)
		if _, refused := errors.AsType[*service.Error](err); err != nil && !refused {
			// The database's own words are not for an agent.
			return out, errUnreadable
		}
		return out, err
	})
}
