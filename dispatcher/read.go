package dispatcher

import (
	"context"
	"encoding/json"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store/paging"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// read makes the request of a tool that changes nothing.
func (j *job) read(ctx context.Context) outcome {
	s, input := j.c.tool.Request.Service, j.plan.Input
	call := func(ctx context.Context, input map[string]any) (service.Reply, error) {
		return j.d.invoke(ctx, j.c, s, input)
	}
	list, ask := s.List(call), call
	if offset, _ := input["offset"].(int); s.Paged() && offset > 0 {
		ask = func(ctx context.Context, input map[string]any) (service.Reply, error) {
			return list.Next(ctx, input, j.bookmarks(ctx))
		}
	}
	reply, err := ask(ctx, input)
	if err != nil {
		return unanswered(err)
	}
	end := j.c.shapeResult(j.plan, reply)
	if s.Paged() && end.err == nil && !j.c.hasSensitive() {
		end.bookmark = list.Bookmark(input, reply)
	}
	return end
}

// bookmarks returns those of the caller's last calls of the tool. They are on the trail,
// so that any replica can give the next page. Without them, it goes by the offset alone.
func (j *job) bookmarks(ctx context.Context) (bookmarks []paging.Bookmark) {
	stored, err := j.d.trail.CluesOfReads(ctx, j.c.tool.Name, j.c.caller.ID)
	if err != nil {
		j.d.log.Warn("the earlier pages of a list could not be looked up", "tool", j.c.tool.Name, "error", err)
	}
	for _, text := range stored {
		var b paging.Bookmark
		if json.Unmarshal([]byte(text), &b) == nil {
			bookmarks = append(bookmarks, b)
		}
	}
	return bookmarks
}
