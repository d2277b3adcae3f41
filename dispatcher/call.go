package dispatcher

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/mask"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
)

// A call is what was asked, and by whom. Nothing changes it once it is made.
type call struct {
	served *served
	tool   *registry.Tool
	// target is the tool that a batch names, or nil.
	target  *registry.Tool
	caller  boundCaller
	started time.Time
	// maxResult is in bytes.
	maxResult int

	// mask is that of the caller's profile, or nil. replies collects what the call reads under it.
	mask    *mask.Mask
	replies *typedReplies

	raw json.RawMessage
	// sent are the arguments as written, or nil if they are not a JSON object.
	sent map[string]any
	// args are the tool's own, as its schema read them. If it could not, invalid says why.
	args    map[string]any
	invalid error

	// pace is set for a tool that writes, or makes many requests.
	pace *pace
	// byPerson marks a person's undo, which undo then is.
	byPerson bool
	undo     *undoing
	// reviewed marks a held call that is only judged again.
	reviewed bool

	// These three are for writes only.
	key    string
	dryRun bool
	hash   string
}

func (d *Dispatcher) newCall(served *served, caller boundCaller, tool *registry.Tool, raw json.RawMessage) call {
	c := call{served: served, tool: tool, caller: caller, started: time.Now(), raw: raw, maxResult: d.cfg.MaxResult}
	if c.mask = caller.profile.Mask; c.mask != nil {
		c.replies = &typedReplies{mask: c.mask}
	}
	if tool.Composite || tool.Mutating {
		c.pace = &pace{giveUp: c.started.Add(planTime)}
	}
	if c.sent, c.invalid = jsonvalue.ParseObject(raw); c.invalid != nil {
		return c
	}
	own, controls, err := splitControls(tool, c.sent)
	if err != nil {
		c.invalid = err
		return c.withTarget()
	}
	for _, name := range d.cfg.IgnoreArguments {
		if !tool.Arguments.Declares(name) {
			delete(own, name)
		}
	}
	key, _ := controls[registry.ArgKey].(string)
	c.key = c.withoutSecret(key)
	c.dryRun = controls[registry.ArgDryRun] == true
	c.args, c.invalid = tool.ReadArguments(own)
	if tool.Mutating {
		c.hash = ledger.CallHash(tool.Name, own, c.args)
	}
	return c.withTarget()
}

// acting is the tool whose steps make the call's changes.
func (c call) acting() *registry.Tool { return cmp.Or(c.target, c.tool) }

var foldName = strings.NewReplacer("_", "", "-", "", " ", "")

// splitControls parts dry_run and idempotency_key from the tool's own arguments.
// A near miss is refused even where unknown arguments pass: the agent would
// think that it had one.
func splitControls(tool *registry.Tool, sent map[string]any) (own, controls map[string]any, err error) {
	own = maps.Clone(sent)
	if !tool.Mutating {
		return own, nil, nil
	}
	controls = map[string]any{}
	for name, value := range sent {
		for _, control := range []string{registry.ArgKey, registry.ArgDryRun} {
			switch {
			case !tool.TakesControl(control) || tool.Arguments.Declares(name):
			case name == control:
				controls[name] = value
				delete(own, name)
			case strings.EqualFold(foldName.Replace(name), foldName.Replace(control)):
				return nil, nil, fmt.Errorf("unknown argument %q; did you mean %q?", name, control)
			}
		}
	}
	if len(controls) > 0 {
		controls, err = registry.Controls().ReadObject(controls)
	}
	return own, controls, err
}

// callerValue is what expressions see as caller, or nil if none does.
func (c call) callerValue() map[string]any {
	if !c.tool.UsesCaller && !c.acting().UsesCaller && !c.caller.profile.Mentions("caller") {
		return nil
	}
	held := c.caller.Rights
	if c.caller.AllRights {
		held = c.served.tools.Rights()
	}
	rights := []any{}
	for _, right := range held {
		rights = append(rights, right)
	}
	return map[string]any{"id": c.caller.ID, "kind": string(c.caller.Kind), "rights": rights, "profile": c.caller.Profile}
}
