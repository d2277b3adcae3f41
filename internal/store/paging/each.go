package paging

import (
	"context"
	"encoding/json"
	"maps"
	"math"

	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Each visits a list of any length, a page at a time and each row once. It misses only a row that moves meanwhile.
func (l List) Each(ctx context.Context, input map[string]any, visit func(rows []any, total int)) error {
	ahead := &readAhead{call: l.Call}
	defer ahead.wait()
	l.Call = ahead.read
	s := &scan{List: l, input: input, size: PageSize, enough: math.MaxInt, most: math.MaxInt, seen: map[string]bool{}}
	s.onPage = func() {
		visit(s.rows, s.total)
		// The bound on requests is for those that get no further.
		if len(s.rows) > 0 {
			s.rows, s.requests = nil, 0
		}
	}
	return s.run(ctx, 0)
}

// A readAhead asks for the next page while this one is being decoded.
type readAhead struct {
	call func(context.Context, map[string]any) (service.Reply, error)
	// done is nil if no page has been asked for.
	done   chan struct{}
	offset int
	reply  service.Reply
	err    error
}

func (r *readAhead) wait() {
	if r.done != nil {
		<-r.done
	}
}

func (r *readAhead) read(ctx context.Context, input map[string]any) (reply service.Reply, err error) {
	limit, offset := Bounds(input)
	if r.wait(); r.done != nil && r.offset == offset {
		reply, err = r.reply, r.err
	} else {
		reply, err = r.call(ctx, input)
	}
	r.done = nil
	var m meta
	if err == nil && json.Unmarshal(reply.Meta, &m) == nil && offset+limit <= m.Total {
		next, done := maps.Clone(input), make(chan struct{})
		r.done, r.offset = done, offset+limit-1
		next["offset"] = r.offset
		go func() {
			defer close(done)
			r.reply, r.err = r.call(ctx, next)
		}()
	}
	return reply, err
}
