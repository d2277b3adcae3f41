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
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// A read is a service of the store that changes nothing.
type read struct {
	*registry.Contract
	isFeed bool
}

// isList reports whether it needs no record of another reply.
func (r read) isList() bool { return r.Route.Path != "" && !strings.Contains(r.Route.Path, "{") }

// isAdded reports whether no built-in service has its name.
func (r read) isAdded() bool { return r.File != "" && !store.IsBuiltinName(r.Name) }

// turn puts lists first, since they give the ids that the others need. The
// operator's come last, so that their rows never stand in for the store's own.
func (r read) turn() (turn int) {
	if r.isAdded() {
		turn += 2
	}
	if !r.isList() {
		turn++
	}
	return turn
}

// replies calls every read service and holds its reply to the declared schemas.
func (d doctor) replies(ctx context.Context, caller *service.Caller, set *registry.Set) (report Report) {
	if caller == nil {
		return Report{skipped("replies", noCaller)}
	}
	if set == nil {
		return Report{skipped("replies", "the tool files do not load")}
	}
	var reads []read
	for _, s := range set.Services() {
		if !s.Mutating && !s.Embedded && (s.File != "" || store.IsBuiltinName(s.Name)) {
			reads = append(reads, read{s, isFeed(set, s.Name)})
		}
	}
	slices.SortStableFunc(reads, func(a, b read) int { return a.turn() - b.turn() })
	seen := samples{}
	for _, r := range reads {
		report = append(report, d.reply(ctx, *caller, r, seen))
	}
	return report
}

// notFaults are the refusals that come from the sample or the credential.
var notFaults = []string{"ambiguous", "too_many_rows", "agent_key_refused"}

func (d doctor) reply(ctx context.Context, caller service.Caller, r read, seen samples) Check {
	name, source := "reply "+r.Name, "its reply"
	if r.Route.Path != "" {
		source = r.Route.Method + " " + r.Route.Path
	}
	if module := r.Module; module != "" && !slices.Contains(d.shop.Modules, module) {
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
	refusal, isRefused := errors.AsType[*service.Error](err)
	switch {
	case isRefused && slices.Contains(notFaults, refusal.Code):
		return skipped(name, "it cannot be tried: "+refusal.Code)
	case isRefused && refusal.Code == "not_found" && r.isAdded() && !r.isList():
		return skipped(name, "the store has no record with the id that was guessed")
	case err != nil && r.isFeed:
		return skipped(name, "it cannot be read; the check of its feed says what follows")
	case err != nil && r.File != "":
		return failed(name, source+": "+err.Error(), "correct the route in "+r.File+", or see the store's log")
	case err != nil:
		return failed(name, source+": "+err.Error(), "see the store's log; until it answers, --disable the tools on "+r.Name)
	}
	if r.isList() {
		seen.note(path.Base(r.Route.Path), reply.Data)
	}
	if r.Output == nil {
		return skipped(name, source+" answers, but the service has no output to compare")
	}
	if err := matches(reply, r.Service); err != nil {
		fix := "report this with the store's version; until then, do not rely on the tools on " + r.Name
		if r.File != "" {
			fix = "correct the output of " + r.Name + " in " + r.File
		}
		return failed(name, source+": "+err.Error(), fix)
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
