package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/suggest"
)

// ReadObject turns what a client sent into arguments that fit the schema. It
// converts values where nothing is lost, takes null on an optional argument as
// absent, applies defaults and refuses undeclared names. args is not changed.
func (s *Schema) ReadObject(args map[string]any) (map[string]any, error) {
	var r reader
	read := r.object(args, s.shape, nil)
	if r.hasMajorUnits {
		return nil, fmt.Errorf("%w: %w", joinFaults(r.faults), ErrMinorUnits)
	} else if len(r.faults) > 0 {
		return nil, joinFaults(r.faults)
	}
	if countValues(read) > maxValues {
		return nil, errTooMany
	}
	if err := s.Validate(read); err != nil {
		return nil, err
	}
	return read, nil
}

// maxValues bounds the validator, which keeps an error for every value that fails.
const maxValues = 50_000

var errTooMany = errors.New("there are more than 50,000 values; send fewer at a time")

func countValues(v any) int {
	n := 1
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			n += countValues(item)
		}
	case object:
		for _, item := range v {
			n += countValues(item)
		}
	}
	return n
}

type reader struct {
	faults []string
	// hasMajorUnits says that an amount was given with a decimal point.
	hasMajorUnits bool
}

func (r *reader) full() bool { return len(r.faults) > maxFaults }

func (r *reader) fault(path []string, format string, args ...any) {
	r.faults = append(r.faults, label(path)+fmt.Sprintf(format, args...))
}

func (r *reader) value(v any, sh *shape, path []string) any {
	if sh == nil || r.full() {
		return v
	}
	if sh.kinds != 0 && kindOf(v)&sh.kinds == 0 {
		converted, ok := convert(v, sh.kinds)
		if !ok {
			r.fault(path, "must be %s, not %s%s", sh.kinds, showAsSent(v), r.unitsHint(path, converted))
			return v
		}
		v = converted
	}
	switch v := v.(type) {
	case string:
		if ruined.MatchString(v) {
			r.fault(path, "%s is a long number that a spreadsheet has rounded, so its last digits are lost; "+
				"take it again from the source, with the column formatted as text", jsonvalue.Show(v))
		}
		if cellError.MatchString(v) {
			r.fault(path, "%s is a spreadsheet's error, not a value; mend the cell's formula", jsonvalue.Show(v))
		}
	case object:
		if sh.properties != nil || sh.rest != nil {
			return r.object(v, sh, path)
		}
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.value(item, sh.items, at(path, strconv.Itoa(i)))
		}
		return list
	}
	return v
}

func (r *reader) object(in object, sh *shape, path []string) object {
	out := make(object, len(in))
	for _, name := range slices.Sorted(maps.Keys(in)) {
		v, p := in[name], sh.properties[name]
		switch {
		case r.full():
			return out
		case p == nil && sh.rest != nil:
			out[name] = r.value(v, sh.rest, at(path, name))
		case p == nil && len(sh.properties) == 0:
			r.fault(path, "unknown argument %s; none is taken", jsonvalue.Show(name))
		case p == nil:
			r.fault(path, "unknown argument %s%s", jsonvalue.Show(name), sh.hint(name))
		case v != nil || p.kinds&Null != 0:
			out[name] = r.value(v, p, at(path, name))
		}
	}
	for name, p := range sh.properties {
		if _, given := out[name]; !given && p.fallback != nil {
			out[name] = jsonvalue.Clone(p.fallback)
		}
	}
	for _, name := range sh.required {
		if v, sent := in[name]; sent && v == nil && (sh.properties[name] == nil || sh.properties[name].kinds&Null == 0) {
			r.fault(at(path, name), "is required and cannot be null")
		} else if _, given := out[name]; !given {
			r.fault(at(path, name), "is required")
		}
	}
	return out
}

// ruined matches what spreadsheets make of a tracking number, a barcode or a phone
// number: 9.40011E+21, or 15 digits and then only zeros.
var ruined = regexp.MustCompile(`^\s*(\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d\d|[1-9]\d{13}[1-9]0{5,}|\d{15,}\.0+)\s*$`)

var cellError = regexp.MustCompile(`^\s*#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!|ERROR!)\s*$`)

var pointOrComma = regexp.MustCompile(`^\s*[-+]?\pS?\s*\d*[.,][\d.,]*([eE][-+]?\d+)?\s*$`)

// fraction stands for any number that was written with a point or a comma.
const fraction = 0.5

// convert returns the value of a wanted kind that v spells. When there is
// none, it returns what v does spell.
func convert(v any, want Kind) (any, bool) {
	switch v := v.(type) {
	case int:
		return strconv.Itoa(v), want&String != 0
	case string:
		// "45.00" may be 45 whole units, and "1,000" one or a thousand.
		if want&Float == 0 && pointOrComma.MatchString(v) {
			return fraction, false
		}
		if !json.Valid([]byte(v)) {
			return v, false
		}
		parsed, err := jsonvalue.Parse([]byte(v))
		return parsed, err == nil && kindOf(parsed)&want&^Null != 0
	}
	return v, false
}

// showAsSent gives 45.00 its zeros back, which are why it is no integer.
func showAsSent(v any) string {
	if f, isFloat := v.(float64); isFloat && f == math.Trunc(f) {
		return strconv.FormatFloat(f, 'f', 2, 64)
	}
	return jsonvalue.Show(v)
}

// ErrMinorUnits ends, and is wrapped by, the error for an amount with a decimal point.
var ErrMinorUnits = errors.New("amounts are whole minor units")

func (r *reader) unitsHint(path []string, v any) string {
	if _, fraction := v.(float64); !fraction || len(path) == 0 {
		return ""
	}
	switch name := path[len(path)-1]; {
	case strings.HasSuffix(name, "_minor"):
		r.hasMajorUnits = true
	case strings.HasSuffix(name, "_bp"):
		return ": percentages are whole basis points, so 12.5 % is written 1250"
	}
	return ""
}

// hint suggests a property with its description: a value that is only moved
// to the right name may still be in the wrong unit.
func (sh *shape) hint(name string) string {
	names := slices.Collect(maps.Keys(sh.properties))
	meant := suggest.Slip(name, names)
	if meant == "" {
		return suggest.Listing(names)
	}
	hint := fmt.Sprintf("; did you mean %q?", meant)
	if description, ok := lookup(sh.properties[meant].doc, []string{"description"}).(string); ok {
		hint += " (" + description + ")"
	}
	return hint
}
