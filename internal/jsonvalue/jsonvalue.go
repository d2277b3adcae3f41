// Package jsonvalue reads JSON into the one form that schemas and expressions
// share: nil, bool, int, float64, string, []any and map[string]any.
// Whole numbers are always int, so ids and money stay exact.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxDepth is the deepest nesting accepted from outside.
const MaxDepth = 64

// Exact arithmetic on longer numbers or larger exponents is slow.
const (
	maxNumberLength = 64
	maxExponent     = 64

	// NumberLimit words the two for a message.
	NumberLimit = "the limit is 64 characters and an exponent of ±64"
)

// Parse reads JSON from an agent. It refuses whatever could be read in two
// ways: a repeated key, broken UTF-8, a number that would lose digits.
func Parse(data []byte) (any, error) {
	if !utf8.Valid(data) {
		return nil, errors.New("the text is not valid UTF-8")
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	v, err := parse(dec, 0)
	if err != nil {
		return nil, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return nil, errTrailing
	}
	return v, nil
}

var (
	errTooDeep  = fmt.Errorf("nested more than %d levels deep", MaxDepth)
	errTrailing = errors.New("text follows the JSON value")
)

func parse(dec *json.Decoder, depth int) (any, error) {
	token, err := dec.Token()
	if err != nil {
		return nil, fmt.Errorf("not valid JSON: %w", err)
	}
	switch token := token.(type) {
	case json.Number:
		return Number(string(token))
	case json.Delim:
		if depth >= MaxDepth {
			return nil, errTooDeep
		}
		read := parseObject
		if token == '[' {
			read = parseArray
		}
		v, err := read(dec, depth+1)
		if err != nil {
			return nil, err
		}
		if _, err := dec.Token(); err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		return v, nil
	}
	return token, nil
}

func parseArray(dec *json.Decoder, depth int) (any, error) {
	list := []any{}
	for dec.More() {
		v, err := parse(dec, depth)
		if err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	return list, nil
}

func parseObject(dec *json.Decoder, depth int) (any, error) {
	object := map[string]any{}
	for dec.More() {
		token, err := dec.Token()
		if err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		key, _ := token.(string)
		if _, twice := object[key]; twice {
			return nil, fmt.Errorf("%s is given twice", Show(key))
		}
		if object[key], err = parse(dec, depth); errors.Is(err, errTooDeep) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", Clip(key, 64), err)
		}
	}
	return object, nil
}

// Number reads a JSON number: as an int when it is whole, else as a float64.
func Number(text string) (any, error) {
	if n, err := strconv.Atoi(text); err == nil {
		return n, nil
	}
	outOfRange := func(limit string) error {
		return fmt.Errorf("the number %s is too large or too precise: %s", Clip(text, 24), limit)
	}
	if !bounded(text) {
		return nil, outOfRange(NumberLimit)
	}
	exact, ok := new(big.Rat).SetString(text)
	if !ok {
		return nil, fmt.Errorf("%s is not a number", Show(text))
	}
	if exact.IsInt() && exact.Num().IsInt64() {
		return int(exact.Num().Int64()), nil
	}
	if exact.IsInt() {
		return nil, outOfRange("a whole number must fit 64 bits")
	}
	f, _ := exact.Float64()
	if f == math.Trunc(f) {
		return nil, outOfRange("its fraction would be lost")
	}
	return f, nil
}

func bounded(number string) bool {
	if len(number) > maxNumberLength {
		return false
	}
	i := strings.IndexAny(number, "eE")
	if i < 0 {
		return true
	}
	exp, err := strconv.Atoi(number[i+1:])
	return err == nil && -maxExponent <= exp && exp <= maxExponent
}

// Bounded reports whether every number that Decode left in v is small enough
// for exact arithmetic.
func Bounded(v any) bool {
	switch v := v.(type) {
	case json.Number:
		return bounded(string(v))
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !Bounded(item) })
	case map[string]any:
		for _, item := range v {
			if !Bounded(item) {
				return false
			}
		}
	}
	return true
}

// Decode reads JSON from a service. A number that would lose digits stays a
// json.Number, so that it is passed on as it came. No bytes mean nil.
func Decode(data []byte) (any, error) {
	if len(data) == 0 {
		return nil, nil
	}
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.UseNumber()
	var v any
	if err := dec.Decode(&v); err != nil {
		return nil, err
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return nil, errTrailing
	}
	return withNumbers(v), nil
}

func withNumbers(v any) any {
	switch v := v.(type) {
	case json.Number:
		if n, err := Number(string(v)); err == nil && keepsDigits(n, v) {
			return n
		}
	case []any:
		for i := range v {
			v[i] = withNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withNumbers(v[key])
		}
	}
	return v
}

// keepsDigits reports whether writing n gives the value of text again.
func keepsDigits(n any, text json.Number) bool {
	f, isFloat := n.(float64)
	if !isFloat {
		return true
	}
	before, _ := new(big.Rat).SetString(string(text))
	after, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
	return before.Cmp(after) == 0
}
