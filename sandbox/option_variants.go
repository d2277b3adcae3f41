package sandbox

import (
	"slices"
	"strings"
)

// maxCombinations is the sandbox's own bound on what one request can generate.
const maxCombinations = 1000

// refitVariants carries p's variants over to its new options, and returns those
// that are left. One that held a removed value, or has become the same as an
// earlier one, is deleted with its stock. Nothing keeps the last one.
func (e *optionEdit) refitVariants(p *product) (kept []*variant) {
	for _, v := range e.variantsOf(p) {
		var values []string
		var doomed bool
		for _, was := range v.Options {
			doomed = doomed || e.doomed[was]
			if now, stays := e.renamed[was]; stays {
				values = append(values, now)
			}
		}
		v.setValues(p.Options, values)
		if doomed || anyHasValues(kept, v.Options) {
			e.changed.VariantsRemoved = append(e.changed.VariantsRemoved, v.SKU)
			e.removeVariant(v)
		} else {
			kept = append(kept, v)
			e.saveVariant(v)
		}
	}
	return kept
}

func anyHasValues(variants []*variant, values []string) bool {
	return slices.ContainsFunc(variants, func(v *variant) bool { return slices.Equal(v.Options, values) })
}

// generateVariants makes each missing combination, with no stock. Without a
// price or a variant to take one from, they are free.
func (e *optionEdit) generateVariants(p *product, kept []*variant, price *int64) {
	wanted, err := combinations(p.Options)
	e.fail(err)
	var position int
	if len(kept) > 0 {
		position = kept[len(kept)-1].Position + 1
		if price == nil {
			price = new(int64(kept[0].Price))
		}
	}
	for _, values := range wanted {
		if anyHasValues(kept, values) {
			continue
		}
		sku := strings.ToUpper(strings.ReplaceAll(p.Slug+"-"+strings.Join(values, "-"), " ", "-"))
		v := e.newVariant(p, variantInput{variantFields: variantFields{SKU: &sku, PriceMinor: price}, Options: values}, position)
		e.saveVariant(v)
		e.changed.VariantsCreated = append(e.changed.VariantsCreated, sku)
		position++
	}
}

func combinations(options []option) ([][]string, error) {
	if len(options) == 0 {
		return nil, nil
	}
	all := [][]string{nil}
	for _, o := range options {
		if len(all)*len(o.Values) > maxCombinations {
			return nil, invalid("the sandbox generates at most %d variants", maxCombinations)
		}
		var longer [][]string
		for _, start := range all {
			for _, v := range o.Values {
				longer = append(longer, append(slices.Clone(start), v.Value))
			}
		}
		all = longer
	}
	return all, nil
}
