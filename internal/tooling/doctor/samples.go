package doctor

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// samples holds one record of each collection that a reply has shown.
type samples map[string]map[string]any

// named gives, for each service that takes a name, the sample's field that goes into its input.
var named = map[string]struct{ input, collection, field string }{
	"categories.find":  {"category", "categories", "full_name"},
	"collections.find": {"collection", "collections", "slug"},
	"customers.find":   {"customer", "customers", "email"},
	"customers.groups": {"email", "customers", "email"},
	"discounts.find":   {"code", "discounts", "code"},
	"groups.find":      {"group", "customer-groups", "code"},
	"locations.find":   {"location", "locations", "code"},
	"orders.find":      {"number", "orders", "number"},
	"price_lists.find": {"name", "price-lists", "name"},
	"products.by_sku":  {"sku", "variants", "sku"},
	"products.find":    {"product", "products", "title"},
	"variants.find":    {"sku", "variants", "sku"},
}

func (s samples) inputOf(r read) (map[string]any, error) {
	source, isNamed := named[r.Name]
	switch {
	case r.Name == "products.list":
		// A full page is likelier to hold a product that has pictures.
		return map[string]any{"limit": 200}, nil
	case r.Name == "reports.reorder":
		return map[string]any{"days": 90}, nil
	case r.Name == "store.period":
		return map[string]any{"name": "today"}, nil
	case r.Name == "collections.size":
		return s.fill("/collections/{id}")
	case r.Name == "translations.get":
		input, err := s.fill("/products/{id}")
		if err == nil {
			input["kind"] = "product"
		}
		return input, err
	case !isNamed:
		return s.fill(r.Route.Path)
	case r.Name == "products.by_sku" && s["products"]["status"] != "active":
		return nil, errors.New("no list gave a product that is on sale")
	}
	value, _ := s[source.collection][source.field].(string)
	if value == "" {
		return nil, fmt.Errorf("no list of %s gave a %s", source.collection, source.field)
	}
	return map[string]any{source.input: value}, nil
}

// note keeps a list's fullest record, and those of the lists inside it:
// variants have no list of their own, but products hold them.
func (s samples) note(collection string, data json.RawMessage) {
	list, _ := jsonvalue.Decode(data) // a reply that is not JSON fails its own check
	record := fullest(list)
	if record == nil {
		return
	}
	s[collection] = record
	for field, value := range record {
		if inner := fullest(value); inner != nil && s[field] == nil {
			s[field] = inner
		}
	}
}

// fullest returns the first of the records that other services are likeliest to say something about.
func fullest(list any) (record map[string]any) {
	items, _ := list.([]any)
	for _, item := range items {
		if fields, _ := item.(map[string]any); record == nil || fullness(fields) > fullness(record) {
			record = fields
		}
	}
	return record
}

func fullness(record map[string]any) (score int) {
	if record["status"] == "active" {
		score += 2
	}
	for _, field := range []string{"media_count", "members", "prices", "skus", "used_count"} {
		if count, _ := record[field].(int); count > 0 {
			score++
		}
	}
	return score
}

// fill takes each placeholder's value from the collection named just before it,
// or else from the one that it names itself, as {order_id} does.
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
		if kind, namesKind := strings.CutSuffix(name, "_id"); input[name] == nil && namesKind {
			input[name] = s[kind+"s"]["id"]
		}
		if input[name] == nil {
			return nil, fmt.Errorf("no list of %s gave a value for %s", segments[i-1], segment)
		}
	}
	return input, nil
}
