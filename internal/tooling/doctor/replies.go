package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A read is a read service, and the catalogue's entry if it is one route.
type read struct {
	service.Service
	entry store.Entry
}

// isList reports whether it needs no record of another reply.
func (r read) isList() bool { return r.entry.Path != "" && !strings.Contains(r.entry.Path, "{") }

// replies calls every read service and holds its reply to the declared schemas.
func (d doctor) replies(ctx context.Context, caller *service.Caller) (report Report) {
	if caller == nil {
		return Report{skipped("replies", noCaller)}
	}
	var lists, others []read
	for _, s := range store.Builtin().Services(d.client) {
		r := read{Service: s.Service, entry: s}
		switch {
		case s.Mutating:
		case r.isList():
			lists = append(lists, r)
		default:
			others = append(others, r)
		}
	}
	// Lists go first, since they give the ids that the others need.
	seen := samples{}
	for _, r := range append(lists, others...) {
		report = append(report, d.reply(ctx, *caller, r, seen))
	}
	return report
}

// notFaults are the refusals that come from the sample or the credential.
var notFaults = []string{"ambiguous", "too_many_rows", "agent_key_refused"}

func (d doctor) reply(ctx context.Context, caller service.Caller, r read, seen samples) Check {
	name, source := "reply "+r.Name, "its reply"
	if r.entry.Path != "" {
		source = r.entry.Method + " " + r.entry.Path
	}
	if module := r.entry.Module; module != "" && !slices.Contains(d.shop.Modules, module) {
		return skipped(name, "the store does not name the module "+module)
	}
	for _, right := range r.Rights {
		if !caller.Has(right) {
			return skipped(name, "the credential lacks the right "+right)
		}
	}
	input, err := seen.inputOf(r)
	if err != nil {
		return skipped(name, err.Error())
	}
	if err := fits(jsonvalue.MustEncode(input), r.Input); err != nil {
		return skipped(name, "it needs input that cannot be guessed: "+err.Error())
	}
	reply, err := r.Call(ctx, input)
	if refusal, ok := errors.AsType[*service.Error](err); ok && slices.Contains(notFaults, refusal.Code) {
		return skipped(name, "it cannot be tried: "+refusal.Code)
	}
	if err != nil {
		return failed(name, source+": "+err.Error(), "see the store's log; until it answers, --disable the tools on "+r.Name)
	}
	if r.isList() {
		seen.note(path.Base(r.entry.Path), reply.Data)
	}
	if err := matches(reply, r.Service); err != nil {
		return failed(name, source+": "+err.Error(), "report this with the store's version; until then, do not rely on the tools on "+r.Name)
	}
	if string(reply.Data) == "[]" {
		return skipped(name, "the store has no row to compare")
	}
	return passed(name, "%s matches its schema", source)
}

func matches(reply service.Reply, s service.Service) error {
	if err := fits(reply.Data, s.Output); err != nil {
		return fmt.Errorf("data: %w", err)
	}
	// Where no meta is expected, one that comes is just another unknown field.
	if fits(nil, s.Meta) == nil {
		return nil
	}
	if err := fits(reply.Meta, s.Meta); err != nil {
		return fmt.Errorf("meta: %w", err)
	}
	return nil
}

// fits validates a value, which is null if absent.
func fits(value, rawSchema json.RawMessage) error {
	compiled, err := schema.Decode(rawSchema)
	if err != nil {
		return err
	}
	v, err := jsonvalue.Decode(value)
	if err != nil {
		return err
	}
	return compiled.Validate(v)
}
