package dispatcher

import (
	"cmp"
	"context"
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/protocol/delivery"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Query runs a statement on the copy that has what the caller may see.
func (s selfSource) Query(ctx context.Context, r query.Request) (*query.Answer, error) {
	var err error
	if r.Store, err = s.d.trail.DB().StoreOf(ctx); err != nil {
		return nil, err
	}
	r.Layout, r.Caller = s.c.served.tools.Tables().For(s.c.caller.HasAll, s.c.mask), s.c.caller.ID
	r.MaxBytes = cmp.Or(r.MaxBytes, s.c.maxResult)
	r.NewFollower = func() query.Follower { return s.d.trail.Follow().Next }
	// A plan reports its own progress, which must only grow.
	if !s.c.tool.Mutating {
		r.Progress = func(done, total int) { delivery.Progress(ctx, done, total) }
	}
	answer, err := s.d.copies.RunFor(ctx, r)
	if _, isForAgent := errors.AsType[*service.Error](err); err != nil && !isForAgent && ctx.Err() == nil {
		s.d.log.Error("a copy of the shop could not be read", "tool", s.c.tool.Name, "error", err)
		return nil, &service.Error{Code: "copy_unavailable", Message: "the copy of the shop cannot be read; the server's log has the details"}
	}
	return answer, err
}
