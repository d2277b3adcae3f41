package testkit

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// JSON is a document as text. The empty string is an absent value.
type JSON string

// Encode returns v as JSON.
func Encode[T any](t testing.TB, v T) JSON {
	t.Helper()
	data, err := json.Marshal(v)
	Check(t, err)
	return JSON(data)
}

// Get follows a path of keys and indexes, such as "variants.0.id".
func (j JSON) Get(path string) JSON {
	for key := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		if json.Unmarshal([]byte(j), &object) == nil {
			j = JSON(object[key])
			continue
		}
		items := j.Items()
		i, err := strconv.Atoi(key)
		if err != nil || i < 0 || i >= len(items) {
			return ""
		}
		j = items[i]
	}
	return j
}

// Items returns a list's elements, and none for any other value.
func (j JSON) Items() []JSON {
	var raw []json.RawMessage
	if json.Unmarshal([]byte(j), &raw) != nil {
		return nil
	}
	items := make([]JSON, len(raw))
	for i, item := range raw {
		items[i] = JSON(item)
	}
	return items
}

// Text returns a string's value, and any other value as written.
func (j JSON) Text() string {
	var s string
	if j == "null" || json.Unmarshal([]byte(j), &s) != nil {
		return string(j)
	}
	return s
}

// Column returns the Text at path in each element of a list.
func (j JSON) Column(path string) []string {
	var column []string
	for _, item := range j.Items() {
		column = append(column, item.Get(path).Text())
	}
	return column
}

// Want fails the test unless j fits pattern. An object may have more fields
// than the pattern names, so that a new field breaks no test; a list must have
// the same length; null also fits an absent field.
func (j JSON) Want(t testing.TB, pattern JSON) {
	t.Helper()
	if !fits(j.decode(t), pattern.decode(t)) {
		t.Errorf("got  %.3000s\nwant %.3000s", j, pattern)
	}
}

func (j JSON) decode(t testing.TB) (v any) {
	t.Helper()
	dec := json.NewDecoder(strings.NewReader(string(j)))
	dec.UseNumber()
	if err := dec.Decode(&v); err != nil {
		t.Fatalf("not JSON (%v): %q", err, j)
	}
	return v
}

func fits(got, pattern any) bool {
	switch pattern := pattern.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, want := range pattern {
			ok = ok && fits(object[key], want)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, pattern, fits)
	}
	return got == pattern
}
