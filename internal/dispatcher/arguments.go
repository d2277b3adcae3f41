package dispatcher

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// MaxMessage is the largest message that any door accepts, in bytes.
const MaxMessage = 1 << 20

func parseArguments(raw json.RawMessage) (map[string]any, error) {
	if len(raw) > MaxMessage {
		return nil, errors.New("larger than the limit of 1 MiB")
	}
	if len(bytes.TrimSpace(raw)) == 0 {
		return map[string]any{}, nil
	}
	v, err := jsonvalue.Parse(raw)
	if err != nil {
		return nil, err
	}
	switch v := v.(type) {
	case nil:
		return map[string]any{}, nil
	case map[string]any:
		return v, nil
	}
	return nil, fmt.Errorf("they must be a JSON object, not %s", jsonvalue.Show(v))
}

func (c *call) readArguments(context.Context) *ending {
	if c.unreadable != nil {
		return refuse(reasonArguments, "invalid arguments: %v", c.unreadable)
	}
	own := maps.Clone(c.sent)
	for _, name := range c.d.cfg.IgnoreArguments {
		if !c.tool.Arguments.Declares(name) {
			delete(own, name)
		}
	}
	args, err := c.tool.Arguments.Read(own)
	if err != nil {
		return refuse(reasonArguments, "invalid arguments: %v", err)
	}
	c.scope = expression.Scope{"args": args}
	return nil
}
