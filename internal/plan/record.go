package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/expression"
	"github.com/gocommerce-mcp/gocommerce-mcp/registry"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// readRecord returns only an error that may pass, such as an outage. cache is for the
// record's own reads, and plans for those that are made once. If that is nil, they are left out.
func (e *Effect) readRecord(ctx context.Context, store Store, cache, plans *readCache) error {
	if err := e.readAll(ctx, store, e.Declared.Reads, cache, plans); err != nil || e.Declared.Before == nil {
		return err
	}
	// This fails if a read that it needs did.
	if e.before, _, _ = e.Declared.Before.Run(e.scope); e.before == nil {
		missing := &service.Error{Code: "not_found", Status: http.StatusNotFound, Message: "there is no such " + e.Declared.Record}
		e.Unreadable = cmp.Or(e.Unreadable, error(missing))
		return nil
	}
	e.scope["before"] = e.before
	return nil
}

func (e *Effect) workOutValues() {
	for _, value := range cmp.Or(e.Declared, new(registry.Effect)).Values {
		// An expression that needs it fails in its turn.
		e.scope[value.Name], _, _ = value.Is.Run(e.scope)
	}
}

func (e *Effect) readAll(ctx context.Context, store Store, reads []registry.Read, cache, plans *readCache) error {
	for _, r := range reads {
		if (r.Once && plans == nil) || !e.needs(r) {
			continue
		}
		from := cache
		if r.Once {
			from = plans
		}
		lasting, err := e.readOne(ctx, store, r, from)
		if err != nil {
			return err
		}
		if r.Once {
			e.lacking = cmp.Or(e.lacking, lasting)
		} else {
			e.Unreadable = cmp.Or(e.Unreadable, lasting)
		}
	}
	return nil
}

// readOne tells a failure that would be the same every time from one that may pass.
func (e *Effect) readOne(ctx context.Context, store Store, r registry.Read, cache *readCache) (lasting, passing error) {
	inputs, err := e.inputsOf(r)
	if err != nil {
		return fmt.Errorf("the request does not say which %s to read it through", r.Name), nil
	}
	records := make([]*keptRecord, len(inputs))
	err = sideBySide(len(inputs), func(i int) (err error) {
		records[i], err = cache.read(ctx, store, r.Lookup, inputs[i])
		return err
	})
	switch {
	case isLasting(err):
		return err, nil
	case err == nil:
		e.takeRead(r, records)
	}
	return nil, err
}

func (e *Effect) takeRead(r registry.Read, records []*keptRecord) {
	if len(records) == 1 && records[0].isText() && r.ForEach == nil && !r.Once {
		e.scope[r.Name], e.textReads = records[0].get(), append(e.textReads, textRead{r.Name, records[0]})
		return
	}
	replies := make([]any, len(records))
	for i, record := range records {
		replies[i] = record.share()
	}
	e.scope[r.Name] = gather(r.Repeat, replies)
}

func (e *Effect) needs(r registry.Read) bool {
	if slices.ContainsFunc(r.Programs(), e.readsLateID) {
		return false
	}
	if r.If == nil {
		return true
	}
	needed, _ := r.If.Test(e.scope)
	return needed
}

func (e *Effect) inputsOf(r registry.Read) (inputs []map[string]any, err error) {
	err = eachRepeat(r.Repeat, e.scope, func(scope expression.Scope) error {
		input, err := r.Request.Build(scope, nil)
		if err == nil && r.ForEach == nil && !r.Once {
			e.readLocks.addRead(r.Request, input)
		}
		inputs = append(inputs, input)
		return err
	})
	e.Locks.add(e.readLocks...)
	return inputs, err
}

func isLasting(err error) bool {
	refusal, ok := errors.AsType[*service.Error](err)
	return ok && slices.Contains([]string{"not_found", "forbidden", "method_not_allowed", "too_many_rows"}, refusal.Code)
}
