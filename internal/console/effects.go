package console

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/ledger"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/sentence"
)

type shownEffect struct {
	Summary string  `json:"summary"`
	Earlier string  `json:"earlier,omitempty"`
	Fields  []field `json:"fields"`
	// Row is set if the effect can be left out, together with the others of that row.
	Row *shownRow `json:"row,omitempty"`
	// IsCause marks an effect that needs a person by itself.
	IsCause bool `json:"is_cause,omitempty"`
}

func (shown *shownReview) addEffects(words wording, then, now shownApproval, page window) {
	effects := now.Effects
	if len(effects) == 0 && now.Changes == 0 {
		effects = []ledger.ShownEffect{{Summary: now.Headline, Input: ledger.Encoded(inputOf(now.Request))}}
	}
	if now.Changes == 0 && effects[0].Input == nil {
		// Anybody who may read the trail sees the arguments there.
		effects[0].Input = now.Arguments
	}
	if now.Changes > 0 {
		shown.Asked = words.asked(now.Approval)
	}
	leftOut := then.RowsLeftOut()
	if shown.Fresh {
		// A fresh plan lacks the rows that were left out.
		isKept := func(e ledger.ShownEffect) bool { return !leftOut[rowNumber(e)] }
		effects = slices.Concat(slices.DeleteFunc(slices.Clone(then.Effects), isKept), effects)
	}
	earlier := earlierSummaries(then.Effects, effects)
	shown.Listed, shown.Changed, shown.Effects = len(effects), len(earlier), []shownEffect{}
	lookups := objectOf(now.Lookups)
	for _, i := range cut(listingOrder(effects, earlier, leftOut), page) {
		e := effects[i]
		effect := shownEffect{Summary: e.Summary, Earlier: earlier[i], IsCause: e.IsCause}
		if e.Parts != nil {
			effect.Summary = words.sentence(cmp.Or(now.Target, now.Tool), e.Parts)
		}
		if e.Part != nil {
			effect.Row = &shownRow{Number: e.Part.Number, Name: e.Part.Name, LeftOut: leftOut[e.Part.Number]}
		}
		var without []string
		if e.Record != "" || now.Before != nil {
			kind, _, _ := strings.Cut(e.Record, " ")
			without = append([]string{kind + "_id"}, recordIDs...)
		}
		input, _ := withSKUs(objectOf(e.Input), lookups).(map[string]any)
		effect.Fields = words.fields(input, objectOf(e.Before), without...)
		shown.Effects = append(shown.Effects, effect)
	}
}

// asked has the arguments of a plan. Of a batch's rows it has the count, since their effects are listed.
func (w wording) asked(a ledger.Approval) []field {
	arguments := objectOf(a.Arguments)
	if a.Target == "" {
		return w.fields(arguments, nil)
	}
	fields := []field{{Label: "For each row", Value: value{Text: w.toolTitle(a.Target)}}}
	if rows, _ := arguments["rows"].([]any); len(rows) > 0 {
		fields = append(fields, field{Label: "Rows", Value: w.value("rows", len(rows))})
	}
	if sql, _ := arguments["select"].(string); sql != "" {
		fields = append(fields, field{Label: "Rows picked by", Value: value{Text: sql, Theirs: true}})
	}
	return fields
}

// earlierSummaries has, by place, what was first held for each effect that now differs.
func earlierSummaries(then, now []ledger.ShownEffect) map[int]string {
	byRecord, wasHeld := map[[2]string][]string{}, map[[3]string]bool{}
	for _, e := range then {
		key := [2]string{e.Service, e.Record}
		byRecord[key] = append(byRecord[key], e.Summary)
		wasHeld[[3]string{e.Service, e.Record, e.Summary}] = true
	}
	const mostShown = 10
	earlier := map[int]string{}
	for i, e := range now {
		if len(then) > 0 && !wasHeld[[3]string{e.Service, e.Record, e.Summary}] {
			earlier[i] = cmp.Or(sentence.Briefly(byRecord[[2]string{e.Service, e.Record}], mostShown), "Not asked for")
		}
	}
	return earlier
}

// listingOrder puts first what the person must see: rows that differ, and then those that were left out.
// The rest keep the ledger's order, in which the causes of the hold lead.
func listingOrder(effects []ledger.ShownEffect, earlier map[int]string, leftOut map[int]bool) []int {
	rowDiffers := map[int]bool{}
	for i := range earlier {
		rowDiffers[rowNumber(effects[i])] = effects[i].Part != nil
	}
	var differing, left, rest []int
	for i, e := range effects {
		switch {
		case earlier[i] != "" || rowDiffers[rowNumber(e)]:
			differing = append(differing, i)
		case leftOut[rowNumber(e)]:
			left = append(left, i)
		default:
			rest = append(rest, i)
		}
	}
	return slices.Concat(differing, left, rest)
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
