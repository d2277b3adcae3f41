package expression

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"
)

// maxExactFloat is the largest float64 that still stands for one integer.
const maxExactFloat = 1 << 53

// explicitNull is the value of null(): unlike nil, it is sent.
type explicitNull struct{}

// MarshalJSON lets toJSON() write it.
func (explicitNull) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// toJSON copies what a program returned into plain JSON values.
func toJSON(v any) (any, error) {
	switch v := v.(type) {
	case nil, explicitNull:
		return nil, nil
	case bool, int, string, json.Number:
		return v, nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, errors.New("the result is not a finite number; is something divided by 0?")
		}
		if v == math.Trunc(v) && math.Abs(v) <= maxExactFloat {
			return int(v), nil
		}
		return v, nil
	case time.Time:
		return v.Format(time.RFC3339), nil
	case time.Duration:
		return v.String(), nil
	case map[string]any:
		object := make(map[string]any, len(v))
		for key, item := range v {
			var err error
			if object[key], err = toJSON(item); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return otherToJSON(reflect.ValueOf(v))
}

func otherToJSON(v reflect.Value) (out any, err error) {
	switch {
	case v.CanInt():
		return int(v.Int()), nil
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := make([]any, v.Len())
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = toJSON(v.Index(i).Interface())
		}
		return list, err
	case v.Kind() == reflect.Map:
		object := make(map[string]any, v.Len())
		for key, item := range v.Seq2() {
			object[fmt.Sprint(key.Interface())] = item.Interface()
		}
		return toJSON(object)
	}
	return nil, fmt.Errorf("the result holds a %s, which JSON cannot carry", v.Type())
}

// isJSON reports whether toJSON would only make a copy of v.
func isJSON(v any) bool {
	switch v := v.(type) {
	case nil, bool, int, string:
		return true
	case []any:
		return v != nil && !slices.ContainsFunc(v, func(item any) bool { return !isJSON(item) })
	case map[string]any:
		for _, item := range v {
			if !isJSON(item) {
				return false
			}
		}
		return v != nil
	}
	return false
}
