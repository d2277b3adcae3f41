package expression

import (
	"errors"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/names"
)

// fold gives the same text for all spellings of a name.
func fold(args ...any) (any, error) {
	name, isText := args[0].(string)
	if !isText {
		return nil, errors.New("fold needs text")
	}
	return names.Fold(name), nil
}

// match returns, for each of the names, an object with that name and the rows that have it in a field.
func match(args ...any) (any, error) {
	rows, rowsErr := itemsOf("match", args[0])
	wanted, wantedErr := itemsOf("match", args[2])
	if err := errors.Join(rowsErr, wantedErr); err != nil {
		return nil, err
	}
	var index names.Index
	for i, row := range rows {
		fields, _ := row.(map[string]any)
		name, _ := fields[textArg(args, 1)].(string)
		index.Add(i, name)
	}
	found, total := make([]any, len(wanted)), 0
	for i := range wanted {
		matching := []any{}
		for _, at := range index.Find(textArg(wanted, i)) {
			matching = append(matching, rows[at])
		}
		if total += len(matching); total > maxUnits {
			return nil, errTooLarge
		}
		found[i] = map[string]any{"name": wanted[i], "rows": matching}
	}
	return found, nil
}
