package dispatcher

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/plan"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/query"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

// A batchRow is the arguments of one call, as they were sent or selected.
type batchRow struct {
	plan.Row
	sent map[string]any
	// fault is set if a select gave no arguments that could be read.
	fault *policy.Refusal
}

// A selection is what a select gave. It is a stored format.
type selection struct {
	Columns []string           `json:"columns"`
	Rows    []jsonvalue.Object `json:"rows"`
}

// rowsOf returns a batch's rows. A select runs only if none was kept from when the call was held.
func (j *job) rowsOf(ctx context.Context, kept []byte) (rows []batchRow, selected []byte, err error) {
	given, _ := j.c.args[argRows].([]any)
	for i, item := range given {
		sent, _ := item.(map[string]any)
		rows = append(rows, newBatchRow(i, sent))
	}
	if rows != nil {
		return rows, nil, nil
	}
	if selected = kept; selected == nil {
		if selected, err = j.runSelect(ctx); err != nil {
			return nil, nil, err
		}
	}
	var chosen selection
	if err := json.Unmarshal(selected, &chosen); err != nil {
		return nil, nil, fmt.Errorf("the selected rows cannot be read: %w", err)
	}
	return chosen.asArguments(j.c.target.Arguments.Type("")), selected, nil
}

func newBatchRow(index int, sent map[string]any) batchRow {
	return batchRow{Row: plan.Row{Number: index + 1, Key: jsonvalue.Hash(sent)}, sent: sent}
}

func (j *job) runSelect(ctx context.Context) ([]byte, error) {
	const mostBytes = 4 << 20
	sql, _ := j.c.args[argSelect].(string)
	asked := time.Now()
	answer, err := selfSource{j.d, j.c}.Query(ctx, query.Request{SQL: sql, MaxRows: plan.MaxEffects, MaxBytes: mostBytes})
	if err != nil {
		return nil, err
	}
	if refusal := j.c.checkSelected(answer, asked); refusal != nil {
		return nil, refusal
	}
	chosen := selection{Columns: answer.Columns}
	for _, values := range answer.Rows {
		row := jsonvalue.Object{}
		for i, name := range answer.Columns {
			row[name] = values[i]
		}
		chosen.Rows = append(chosen.Rows, row)
	}
	return jsonvalue.Encode(chosen)
}

// oldestSelection bounds the age of the copy that a select's values come from.
const oldestSelection = time.Minute

func (c call) checkSelected(answer *query.Answer, asked time.Time) *policy.Refusal {
	for i, name := range answer.Columns {
		if !c.target.Arguments.Declares(name) {
			return policy.Refusef(policy.InvalidArguments, "the column %s is not an argument of %s; name each column with AS%s",
				jsonvalue.Show(name), c.target.Name, suggest.Hint(name, c.target.Arguments.Names()))
		}
		if slices.Index(answer.Columns, name) < i {
			return policy.Refusef(policy.InvalidArguments, "two columns are named %s", name)
		}
	}
	asOf, _ := time.Parse(time.RFC3339, answer.AsOf) // an unreadable time is the oldest
	switch {
	case answer.More:
		return &policy.Refusal{
			Reason: policy.TooLarge, Message: fmt.Sprintf("the select was cut after %d rows, and a batch holds at most %d", len(answer.Rows), plan.MaxEffects),
			Advice: "Split it with WHERE, such as by ranges of id, and send each part as a batch",
		}
	case len(answer.Rows) == 0:
		return policy.Refusef(policy.InvalidArguments, "the select gave no rows, so nothing was changed")
	case asked.Sub(asOf) > oldestSelection:
		return policy.Refusef(policy.LookupFailed, "the copy of the shop is as of %s, which is too old to make changes from; try again in a minute", answer.AsOf)
	}
	return nil
}

// asArguments turns SQL's values into those that the arguments take.
func (s selection) asArguments(arguments *schema.Type) (rows []batchRow) {
	for i, values := range s.Rows {
		var fault *policy.Refusal
		for _, name := range s.Columns {
			values[name] = fromSQL(values[name], arguments.Fields[name])
			// A left-out argument can mean "all of it", as a refund's amount does. The JSON text null leaves one out too.
			if values[name] == nil && fault == nil {
				fault = policy.Refusef(policy.InvalidArguments, "%s is NULL; leave such rows out with WHERE, or give a value with coalesce()", name)
			}
		}
		row := newBatchRow(i, values)
		if first := values[s.Columns[0]]; first != nil {
			row.Label = sentence.Word(sentence.Show(first))
		}
		row.fault = fault
		rows = append(rows, row)
	}
	return rows
}

// fromSQL reads 0 and 1 as flags, and JSON text as a list or an object, since SQL has none of those.
func fromSQL(value any, typ *schema.Type) any {
	text, isText := value.(string)
	switch {
	case typ == nil:
	case typ.Kinds&schema.Bool != 0 && typ.Kinds&schema.Int == 0 && (value == 0 || value == 1):
		return value == 1
	case isText && typ.Kinds&schema.String == 0 && typ.Kinds&(schema.Array|schema.Object) != 0:
		if decoded, err := jsonvalue.Decode([]byte(text)); err == nil {
			return decoded
		}
	}
	return value
}
