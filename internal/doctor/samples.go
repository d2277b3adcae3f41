package doctor

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// samples holds one record of each collection that a reply has shown.
type samples map[string]map[string]any

// note keeps a list's first record, and those of the lists inside it: variants
// have no list of their own, but products hold them.
func (s samples) note(collection string, data json.RawMessage) {
	list, _ := jsonvalue.Decode(data) // a reply that is not JSON fails its own check
	record := first(list)
	if record == nil {
		return
	}
	s[collection] = record
	for field, value := range record {
		if inner := first(value); inner != nil && s[field] == nil {
			s[field] = inner
		}
	}
}

func first(list any) (record map[string]any) {
	if items, _ := list.([]any); len(items) > 0 {
		record, _ = items[0].(map[string]any)
	}
	return record
}

// fill takes each placeholder's value from the collection named just before it.
func (s samples) fill(path string) (map[string]any, error) {
	input, segments := map[string]any{}, strings.Split(path, "/")
	for i, segment := range segments {
		name, open := placeholder(segment)
		if !open {
			continue
		}
		record := s[segments[i-1]]
		if input[name] = record[name]; input[name] == nil && isID(name) {
			input[name] = record["id"]
		}
		if input[name] == nil {
			return nil, fmt.Errorf("no list of %s gave a value for %s", segments[i-1], segment)
		}
	}
	return input, nil
}
