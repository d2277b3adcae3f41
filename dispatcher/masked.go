package dispatcher

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A typedReply is kept so that an error which quotes it can be cleaned.
type typedReply struct {
	data json.RawMessage
	typ  *schema.Type
}

// typedReplies may be added to by requests that run side by side.
type typedReplies struct {
	mu   sync.Mutex
	list []typedReply
}

func (rs *typedReplies) add(reply typedReply) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.list = append(rs.list, reply)
}

// have reports whether a text is the whole of a value in one of them.
func (rs *typedReplies) have(text string) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	value := append([]byte(":"), jsonvalue.MustEncode(text)...)
	return slices.ContainsFunc(rs.list, func(reply typedReply) bool { return bytes.Contains(reply.data, value) })
}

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
	var concealed []string
	c.replies.mu.Lock()
	defer c.replies.mu.Unlock()
	for _, reply := range c.replies.list {
		// A reply that cannot be decoded was not used either.
		data, _ := jsonvalue.Decode(reply.data)
		concealed = append(concealed, c.mask.Concealed(data, reply.typ)...)
	}
	return c.withoutSecret(c.mask.Scrub(text, concealed))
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
