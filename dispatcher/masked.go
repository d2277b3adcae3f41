package dispatcher

import (
	"context"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// recall keeps a value that came from the trail and not from a reply: the store may quote it too.
func (c call) recall(value any, typ *schema.Type) {
	if c.mask != nil {
		c.replies.add(typedReply{jsonvalue.MustEncode(value), typ})
	}
}

// callMasked calls a service for a caller with a mask. The reply is still the
// true one, but which rows it has, and their order, tell nothing that is concealed.
func (c call) callMasked(ctx context.Context, s *registry.Contract, input map[string]any) (reply service.Reply, err error) {
	defer func() { c.replies.add(typedReply{reply.Data, s.DataType}) }()
	if !s.OnStore() {
		return s.Call(ctx, input)
	}
	ctx = store.Guarded(ctx, c.callInner)
	if !s.Paged() {
		return s.Call(ctx, input)
	}
	if err := c.mask.Check(s.Query, input, s.DataType.Item(), c.replies.have); err != nil {
		return reply, &service.Error{Code: string(policy.Masked), Message: err.Error()}
	}
	search := c.mask.Search(s.Query, input, s.DataType.Item(), c.replies.have)
	if search == nil {
		return s.Call(ctx, input)
	}
	return s.Search(ctx, search)
}

// callInner is callMasked for the requests that a finder is made of.
func (c call) callInner(ctx context.Context, name string, input map[string]any) (service.Reply, error) {
	s, err := c.served.tools.Service(name)
	if err != nil {
		return service.Reply{}, err
	}
	return c.callMasked(ctx, s, input)
}

// forAgent cleans a message that may quote the store.
func (c call) forAgent(text string) string {
	if c.mask == nil {
		return c.withoutSecret(text)
	}
	return c.withoutSecret(c.mask.Scrub(text, c.replies.concealedTexts()))
}

// causeForAgent cleans the messages that are made from records. The others are
// fixed texts, in which a gap would show that a word is also a concealed value.
func (c call) causeForAgent(refusal *policy.Refusal) string {
	switch {
	case refusal.Rows != nil:
		return refusal.DescribeRows(c.causeForAgent)
	case c.mask != nil && refusal.Quoting != nil:
		return refusal.Message + " (the cause may quote masked data, so only the trail has it)"
	case refusal.Reason == policy.LookupFailed:
		return c.forAgent(refusal.Cause())
	}
	return c.withoutSecret(refusal.Cause())
}
