package schema

import (
	"errors"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

const maxFaults = 8

// explain rewrites the validator's tree of errors as one line an agent can act on.
func explain(err error, doc object) error {
	var invalid *jsonschema.ValidationError
	if !errors.As(err, &invalid) {
		return err
	}
	var faults []string
	for _, leaf := range leaves(invalid, false) {
		faults = append(faults, label(splitPointer(leaf.InstanceLocation))+describe(leaf, doc))
	}
	slices.Sort(faults)
	return joinFaults(slices.Compact(faults))
}

func isChoice(e *jsonschema.ValidationError) bool {
	keyword := path.Base(e.KeywordLocation)
	return keyword == "oneOf" || keyword == "anyOf"
}

func leaves(e *jsonschema.ValidationError, enterChoices bool) []*jsonschema.ValidationError {
	if len(e.Causes) == 0 || (isChoice(e) && !enterChoices) {
		return []*jsonschema.ValidationError{e}
	}
	var out []*jsonschema.ValidationError
	for _, cause := range e.Causes {
		out = append(out, leaves(cause, enterChoices)...)
	}
	return out
}

func describe(e *jsonschema.ValidationError, doc object) string {
	if rule, _ := lookup(doc, splitPointer(e.KeywordLocation)).(object); path.Base(e.KeywordLocation) == "not" && len(rule) == 1 && rule["required"] != nil {
		return "do not give " + strings.Join(texts(rule["required"]), " together with ")
	}
	if !isChoice(e) {
		return jsonvalue.Clip(e.Message, 300)
	}
	branches, _ := lookup(doc, splitPointer(e.KeywordLocation)).([]any)
	var options []string
	for _, branch := range branches {
		if s, _ := branch.(object); len(s) == 1 && s["required"] != nil {
			options = append(options, strings.Join(texts(s["required"]), " with "))
		}
	}
	switch {
	case len(options) > 0 && len(options) == len(branches) && strings.HasSuffix(e.KeywordLocation, "oneOf"):
		return "give exactly one of " + strings.Join(options, ", ")
	case len(options) > 0 && len(options) == len(branches):
		return "give at least one of " + strings.Join(options, ", ")
	case len(e.Causes) == 0:
		return "fits more than one of the allowed forms"
	}
	options = nil
	for _, leaf := range leaves(e, true) {
		inner := strings.TrimPrefix(leaf.InstanceLocation, e.InstanceLocation)
		options = append(options, label(splitPointer(inner))+leaf.Message)
	}
	return jsonvalue.Clip("fits none of the allowed forms ("+strings.Join(options, "; or ")+")", 400)
}

// label spells a path as an agent would, like "lines[0].quantity: ".
func label(steps []string) string {
	if len(steps) == 0 {
		return ""
	}
	var b strings.Builder
	for i, step := range steps {
		switch _, err := strconv.Atoi(step); {
		case err == nil && i > 0:
			b.WriteString("[" + step + "]")
		case i > 0:
			b.WriteString("." + step)
		default:
			b.WriteString(step)
		}
	}
	return jsonvalue.Clip(b.String(), 200) + ": "
}

func joinFaults(faults []string) error {
	if len(faults) > maxFaults {
		faults = append(faults[:maxFaults], "and more")
	}
	return errors.New(strings.Join(faults, "; "))
}
