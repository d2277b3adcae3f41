package dispatcher

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/registry"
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
	if err := c.takeControls(own); err != nil {
		return refuse(reasonArguments, "invalid arguments: %v", err)
	}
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
	if c.tool.UsesCaller {
		c.scope["caller"] = c.callerValue()
	}
	return nil
}

var foldName = strings.NewReplacer("_", "", "-", "", " ", "")

// takeControls moves dry_run and idempotency_key out of args. A near miss is
// refused even where unknown arguments pass: the agent would think it had one.
func (c *call) takeControls(args map[string]any) error {
	if !c.tool.Mutating {
		return nil
	}
	controls := map[string]any{}
	for name, value := range args {
		for _, control := range []string{registry.ArgKey, registry.ArgDryRun} {
			switch {
			case !c.tool.TakesControl(control) || c.tool.Arguments.Declares(name):
			case name == control:
				controls[name] = value
				delete(args, name)
			case strings.EqualFold(foldName.Replace(name), foldName.Replace(control)):
				return fmt.Errorf("unknown argument %q; did you mean %q?", name, control)
			}
		}
	}
	if len(controls) == 0 {
		return nil
	}
	controls, err := registry.Controls().Read(controls)
	key, _ := controls[registry.ArgKey].(string)
	c.key, c.dryRun = c.withoutSecret(key), controls[registry.ArgDryRun] == true
	return err
}

func (c *call) callerValue() map[string]any {
	caller, rights := c.peer.Caller, []any{}
	if caller.AllRights {
		caller.Rights = c.tools.Rights
	}
	for _, right := range caller.Rights {
		rights = append(rights, right)
	}
	return map[string]any{"id": caller.ID, "kind": string(caller.Kind), "rights": rights}
}
