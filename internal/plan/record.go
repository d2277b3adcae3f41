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

// readRecord returns only an error that may pass, such as an outage.
func (e *Effect) readRecord(ctx context.Context, store Store, cache *readCache) error {
	for _, r := range e.Declared.Reads {
		if !e.needs(r) {
			continue
		}
		inputs, err := e.inputsOf(r)
		if err != nil {
			e.Unreadable = cmp.Or(e.Unreadable, fmt.Errorf("the request does not say which %s to read it through", r.Name))
			return nil //nolint:nilerr // it would fail the same way every time
		}
		replies := make([]any, len(inputs))
		err = sideBySide(len(inputs), func(i int) (err error) {
			replies[i], err = cache.read(ctx, store, r.Lookup, inputs[i])
			return err
		})
		switch {
		case isLasting(err):
			e.Unreadable = cmp.Or(e.Unreadable, err)
		case err != nil:
			return err
		default:
			e.scope[r.Name] = gather(r.Repeat, replies)
		}
	}
	// This fails if a read that it needs did.
	if e.Before, _, _ = e.Declared.Before.Run(e.scope); e.Before == nil {
		e.Unreadable = cmp.Or(e.Unreadable, error(&service.Error{Code: "not_found", Status: http.StatusNotFound, Message: "there is no such " + e.Declared.Record}))
		return nil
	}
	e.scope["before"] = e.Before
	return nil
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
		if err == nil && r.ForEach == nil {
			e.Locks.addRead(r.Request, input)
		}
		inputs = append(inputs, input)
		return err
	})
	return inputs, err
}

func isLasting(err error) bool {
	refusal, ok := errors.AsType[*service.Error](err)
	return ok && slices.Contains([]string{"not_found", "forbidden", "method_not_allowed", "too_many_rows"}, refusal.Code)
}
