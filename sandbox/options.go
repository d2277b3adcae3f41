package sandbox

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// axisInput is an option as PUT /products/{id}/options takes it. Only its id
// says that it is one the product has: a name does not.
type axisInput struct {
	ID     int64        `json:"id"`
	Name   string       `json:"name"`
	Values []valueInput `json:"values"`
}

// valueInput is a string, or an object that can carry an id.
type valueInput struct {
	ID    int64  `json:"id"`
	Value string `json:"value"`
}

func (v *valueInput) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("{")) {
		return json.Unmarshal(text, &v.Value)
	}
	type fields valueInput
	return json.Unmarshal(text, (*fields)(v))
}

// optionChanges has null for an empty list, as the engine's has.
type optionChanges struct {
	AxesAdded       []string `json:"axes_added"`
	AxesRemoved     []string `json:"axes_removed"`
	AxesRenamed     []string `json:"axes_renamed"`
	ValuesAdded     []string `json:"values_added"`
	ValuesRemoved   []string `json:"values_removed"`
	ValuesRenamed   []string `json:"values_renamed"`
	VariantsCreated []string `json:"variants_created"`
	VariantsRemoved []string `json:"variants_removed"`
}

// optionEdit is one replacement of a product's options.
type optionEdit struct {
	*tx
	changed optionChanges
	renamed map[string]string // the new text of each old value that stays
	doomed  map[string]bool   // the values removed from an axis that stays
}

func replaceOptions(c *call) (reply, error) {
	var in struct {
		Options    []axisInput `json:"options"`
		Generate   bool        `json:"generate_variants"`
		PriceMinor *int64      `json:"price_minor"`
	}
	p := c.product(c.pathBody(&in))
	if err := checkOptionIDs(p, in.Options); err != nil {
		return reply{}, err
	}
	plain := make([]optionInput, len(in.Options))
	for i := range in.Options {
		plain[i] = in.Options[i].tidy()
	}
	edit := &optionEdit{tx: c.tx, renamed: map[string]string{}, doomed: map[string]bool{}}
	edit.compare(p.Options, in.Options)
	// Every axis and value gets a new id, even one that has not changed.
	p.Options = c.newOptions(plain)
	if kept := edit.refitVariants(p); in.Generate {
		edit.generateVariants(p, kept, in.PriceMinor)
	}
	p.UpdatedAt = c.now
	c.saveProduct(p)
	return record(jsonObject{"product": c.withVariants(p), "changed": edit.changed}), nil
}

// tidy trims the axis and drops blank and repeated values. It returns it without ids.
func (a *axisInput) tidy() optionInput {
	a.Name = strings.TrimSpace(a.Name)
	plain, given, seen := optionInput{Name: a.Name}, a.Values, map[string]bool{"": true}
	a.Values = nil
	for _, v := range given {
		if v.Value = strings.TrimSpace(v.Value); !seen[fold(v.Value)] {
			seen[fold(v.Value)] = true
			a.Values, plain.Values = append(a.Values, v), append(plain.Values, v.Value)
		}
	}
	return plain
}

// checkOptionIDs refuses an id that p lacks, or that is used twice.
func checkOptionIDs(p *product, given []axisInput) error {
	axes, values := map[int64]bool{}, map[int64]bool{}
	for _, o := range p.Options {
		axes[o.ID] = true
		for _, v := range o.Values {
			values[v.ID] = true
		}
	}
	claim := func(free map[int64]bool, id int64) bool {
		defer delete(free, id)
		return id == 0 || free[id]
	}
	for _, a := range given {
		if !claim(axes, a.ID) {
			return invalid("option %d is not the product's, or is listed twice", a.ID)
		}
		for _, v := range a.Values {
			if !claim(values, v.ID) {
				return invalid("option value %d is not the product's, or is listed twice", v.ID)
			}
		}
	}
	return nil
}

// checkAxesApart keeps a value's text enough to tell its axis.
func checkAxesApart(options []option) error {
	for i, o := range options {
		for _, earlier := range options[:i] {
			if fold(earlier.Name) == fold(o.Name) {
				return conflict("two options are named %q", o.Name)
			}
			if j := slices.IndexFunc(o.Values, func(v optionValue) bool { return earlier.has(v.Value) }); j >= 0 {
				return conflict("%q is a value of both %q and %q", o.Values[j].Value, earlier.Name, o.Name)
			}
		}
	}
	return nil
}

func (e *optionEdit) compare(old []option, given []axisInput) {
	for _, a := range given {
		if a.ID == 0 {
			e.changed.AxesAdded = append(e.changed.AxesAdded, a.Name)
		}
	}
	for _, o := range old {
		i := slices.IndexFunc(given, func(a axisInput) bool { return a.ID == o.ID })
		if i < 0 {
			e.changed.AxesRemoved = append(e.changed.AxesRemoved, o.Name)
			continue
		}
		if given[i].Name != o.Name {
			e.changed.AxesRenamed = append(e.changed.AxesRenamed, o.Name+" → "+given[i].Name)
		}
		e.compareValues(o, given[i])
	}
}

// compareValues matches a value by its id, then by its text.
func (e *optionEdit) compareValues(old option, given axisInput) {
	prefix, unmatched := given.Name+": ", slices.Clone(given.Values)
	for _, was := range old.Values {
		i := slices.IndexFunc(unmatched, func(v valueInput) bool { return v.ID == was.ID })
		if i < 0 {
			i = slices.IndexFunc(unmatched, func(v valueInput) bool { return v.ID == 0 && fold(v.Value) == fold(was.Value) })
		}
		if i < 0 {
			e.doomed[was.Value] = true
			e.changed.ValuesRemoved = append(e.changed.ValuesRemoved, prefix+was.Value)
			continue
		}
		now := unmatched[i].Value
		e.renamed[was.Value] = now
		if now != was.Value {
			e.changed.ValuesRenamed = append(e.changed.ValuesRenamed, prefix+was.Value+" → "+now)
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	for _, v := range unmatched {
		e.changed.ValuesAdded = append(e.changed.ValuesAdded, prefix+v.Value)
	}
}
