package self

import (
	"context"
	"fmt"
	"maps"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/service"
)

// Query names the service that runs an agent's own SQL.
const Query = "shop.query"

// The bounds of an agent's answer, and of a lookup's.
const (
	MaxQueryRows   = 1000
	MaxLookupRows  = 10_000
	maxLookupBytes = 8 << 20
)

// queryTimeout leaves time for the load, a turn and the statement.
const queryTimeout = query.MaxWait + 3*query.MaxTime

const (
	queryInput  = `{"type":"object","required":["sql"],"additionalProperties":false,"properties":{"sql":{"type":"string"}}}`
	queryOutput = `{"type":"object","required":["columns","rows","more","as_of"],"properties":{"columns":{"type":"array","items":{"type":"string"}},
		"rows":{"type":"array","items":{"type":"array"}},"more":{"type":"boolean"},"as_of":{"type":"string"}}}`
)

func queryService() service.Service {
	return service.Service{
		Name: Query, Description: "The rows of one SELECT on a copy of the shop that has only what the caller may see.",
		Idempotent: true, Timeout: queryTimeout, Input: []byte(queryInput), Output: []byte(queryOutput),
		Call: func(ctx context.Context, input map[string]any) (service.Reply, error) {
			sql, _ := input["sql"].(string)
			answer, err := run(ctx, query.Request{SQL: sql, MaxRows: MaxQueryRows, MarksPublic: true})
			return service.Reply{Data: jsonvalue.MustEncode(answer)}, err
		},
	}
}

// Select returns a service, yet without a name, whose input is a statement's parameters and whose reply has all its rows as objects.
func Select(sql string) service.Service {
	return service.Service{Idempotent: true, Timeout: queryTimeout, Call: func(ctx context.Context, input map[string]any) (service.Reply, error) {
		parameters := map[string]any{}
		maps.Copy(parameters, input)
		answer, err := run(ctx, query.Request{SQL: sql, Parameters: parameters, MaxRows: MaxLookupRows, MaxBytes: maxLookupBytes})
		if err != nil {
			return service.Reply{}, err
		}
		if answer.More {
			return service.Reply{}, &service.Error{Code: "too_many_rows", Message: fmt.Sprintf(
				"more than %d rows match; narrow the filter, and do the rest in further calls", len(answer.Rows))}
		}
		rows := make([]any, len(answer.Rows))
		for i, values := range answer.Rows {
			row := map[string]any{}
			for j, name := range answer.Columns {
				row[name] = values[j]
			}
			rows[i] = row
		}
		return service.Reply{Data: jsonvalue.MustEncode(rows)}, nil
	}}
}

func run(ctx context.Context, r query.Request) (*query.Answer, error) {
	source, found := ctx.Value(sourceKey{}).(Source)
	if !found {
		return nil, errUnreadable
	}
	return source.Query(ctx, r)
}
