package jsonvalue

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Exact arithmetic on longer numbers or larger exponents is slow.
const (
	maxNumberLength = 64
	maxExponent     = 64

	// NumberLimit words the two for a message.
	NumberLimit = "the limit is 64 characters and an exponent of ±64"
)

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

// typedNumber is Number, but leaves 45.00 a decimal. Clients write a whole number
// as 45.0 at most, so more zeros are those of a price.
func typedNumber(text string) (any, error) {
	n, err := Number(text)
	_, decimals, _ := strings.Cut(text, ".")
	if whole, isWhole := n.(int); isWhole && strings.HasPrefix(decimals, "00") && len(text) < 16 {
		return float64(whole), nil
	}
	return n, err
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

// numberOrText is Number, except that a number which would lose digits stays as it came.
func numberOrText(text string) any {
	n, err := Number(text)
	if f, isFloat := n.(float64); err != nil || (isFloat && !keepsDigits(f, text)) {
		return json.Number(text)
	}
	return n
}

// keepsDigits reports whether writing f gives the value of text again.
func keepsDigits(f float64, text string) bool {
	before, _ := new(big.Rat).SetString(text)
	after, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'g', -1, 64))
	return before.Cmp(after) == 0
}
