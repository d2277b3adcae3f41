package doctor

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/schema"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/store"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// replies calls every read service and holds its reply to the declared schemas.
func (d doctor) replies(ctx context.Context, caller *service.Caller, catalogue []store.Entry) (report Report) {
	if caller == nil {
		return Report{skipped("replies", noCaller)}
	}
	reads := slices.DeleteFunc(slices.Clone(catalogue), func(e store.Entry) bool { return e.Mutating })
	// Lists go first, since they give the ids that the others need.
	slices.SortStableFunc(reads, func(a, b store.Entry) int {
		return cmp.Compare(strings.Count(a.Path, "{"), strings.Count(b.Path, "{"))
	})
	seen := samples{}
	for _, e := range reads {
		report = append(report, d.reply(ctx, *caller, e, seen))
	}
	return report
}

func (d doctor) reply(ctx context.Context, caller service.Caller, e store.Entry, seen samples) Check {
	name, route := "reply "+e.Name, e.Method+" "+e.Path
	for _, right := range e.Rights {
		if !caller.Has(right) {
			return skipped(name, "the credential lacks the right "+right)
		}
	}
	input, err := seen.fill(e.Path)
	if err != nil {
		return skipped(name, err.Error())
	}
	if err := fits(jsonvalue.MustEncode(input), e.Input); err != nil {
		return skipped(name, "it needs input that cannot be guessed: "+err.Error())
	}
	reply, err := d.client.Call(ctx, e.Endpoint, input)
	if err != nil {
		return failed(name, route+": "+err.Error(), "see the store's log; until it answers, --disable the tools on "+e.Name)
	}
	seen.note(path.Base(e.Path), reply.Data)
	if err := matches(reply, e.Service); err != nil {
		return failed(name, route+": "+err.Error(), "report this with the store's version; until then, do not rely on the tools on "+e.Name)
	}
	if string(reply.Data) == "[]" {
		return skipped(name, "the store has no row to compare")
	}
	return passed(name, "%s matches its schema", route)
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
	decoded, err := jsonvalue.Decode(rawSchema)
	doc, ok := decoded.(map[string]any)
	if err != nil || !ok {
		return errors.New("the service's schema is not a JSON object")
	}
	compiled, problems := schema.Compile(doc)
	if compiled == nil {
		return errors.New(problems[0].Message)
	}
	var v any
	if value != nil {
		if v, err = jsonvalue.Decode(value); err != nil {
			return err
		}
	}
	return compiled.Validate(v)
}
