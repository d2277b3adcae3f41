package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
)

type shownEffect struct {
	Summary string  `json:"summary"`
	Earlier string  `json:"earlier,omitempty"`
	Fields  []field `json:"fields"`
}

func (shown *shownReview) addEffects(words wording, then, now shownApproval, page window) {
	effects := now.Effects
	if len(effects) == 0 && now.Changes == 0 {
		effects = []ledger.ShownEffect{{Summary: now.Headline, Input: inputOf(now.Request)}}
	}
	if now.Changes == 0 && effects[0].Input == nil {
		// Anybody who may read the trail sees the arguments there.
		effects[0].Input = objectOf(now.Arguments)
	}
	if now.Changes > 0 {
		shown.Asked = words.fields(objectOf(now.Arguments), nil)
	}
	earlier := map[[2]string][]string{}
	for _, e := range then.Effects {
		key := [2]string{e.Service, e.Record}
		earlier[key] = append(earlier[key], e.Summary)
	}
	var differing, same []int
	all := make([]shownEffect, len(effects))
	for i, e := range effects {
		if all[i].Summary = e.Summary; e.Parts != nil {
			all[i].Summary = words.sentence(now.Tool, e.Parts)
		}
		if was := earlier[[2]string{e.Service, e.Record}]; len(then.Effects) > 0 && !slices.Contains(was, e.Summary) {
			all[i].Earlier = cmp.Or(strings.Join(was, "; "), "Not asked for")
			differing = append(differing, i)
		} else {
			same = append(same, i)
		}
	}
	// Those that differ come first, where the person will see them.
	order := slices.Concat(differing, same)
	shown.Changed, shown.Effects = len(differing), []shownEffect{}
	lookups := objectOf(now.Lookups)
	for _, i := range cut(order, page) {
		e := effects[i]
		var without []string
		if e.Record != "" || now.Before != nil {
			kind, _, _ := strings.Cut(e.Record, " ")
			without = append([]string{kind + "_id"}, recordIDs...)
		}
		input, _ := withSKUs(map[string]any(e.Input), lookups).(map[string]any)
		all[i].Fields = words.fields(input, e.Before, without...)
		shown.Effects = append(shown.Effects, all[i])
	}
}

// withSKUs names each variant of a request as the call's lookups know it.
func withSKUs(v any, lookups map[string]any) any {
	switch v := v.(type) {
	case []any:
		named := make([]any, len(v))
		for i, item := range v {
			named[i] = withSKUs(item, lookups)
		}
		return named
	case map[string]any:
		named := maps.Clone(v)
		for name, part := range v {
			named[name] = withSKUs(part, lookups)
		}
		if sku := skuOf(v["variant_id"], lookups); sku != nil && v["sku"] == nil {
			delete(named, "variant_id")
			named["sku"] = sku
		}
		return named
	}
	return v
}

// skuOf is nil if no lookup found that variant.
func skuOf(id any, lookups map[string]any) any {
	for _, found := range lookups {
		records, isList := found.([]any)
		if !isList {
			records = []any{found}
		}
		for _, item := range records {
			// An order's line has a SKU too, but an id of its own.
			record, _ := item.(map[string]any)
			if record["sku"] != nil && record["variant_id"] == nil && record["stock_on_hand"] != nil && jsonvalue.Equal(record["id"], id) {
				return record["sku"]
			}
		}
	}
	return nil
}
