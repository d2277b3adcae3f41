package scaffold

import (
	"maps"
	"math"
	"slices"
	"strings"
)

var formatSamples = map[string]string{
	"date": "2030-01-31", "date-time": "2030-01-31T12:00:00Z", "time": "12:00:00Z", "duration": "P1D",
	"email": "ava@example.com", "uri": "https://example.com/", "uuid": "123e4567-e89b-42d3-a456-426614174000",
}

// sample returns a small JSON value of this shape. It is never 0 or empty if
// that can be helped, since a store may read those as "everything".
func (s *shape) sample() any {
	switch {
	case len(s.Enum) > 0:
		return s.Enum[0]
	case s.Type == "integer" || s.Type == "number":
		return s.sampleNumber().value()
	case s.Type == "boolean":
		return true
	case s.Type == "array":
		list := make([]any, min(max(s.MinItems, 1), 10))
		for i := range list {
			list[i] = s.Items.sample()
		}
		return list
	case s.Type == "object":
		return s.sampleObject()
	}
	return s.sampleText()
}

func (s *shape) sampleObject() map[string]any {
	object := map[string]any{}
	for _, name := range s.Required {
		object[name] = s.Properties[name].sample()
	}
	return object
}

func (s *shape) sampleNumber() bound {
	n := 1.0
	if s.Minimum != nil {
		n = max(n, math.Ceil(float64(*s.Minimum)))
	}
	if s.ExclusiveMinimum != nil {
		n = max(n, math.Floor(float64(*s.ExclusiveMinimum))+1)
	}
	if s.Maximum != nil {
		n = min(n, float64(*s.Maximum))
	}
	if s.ExclusiveMaximum != nil {
		n = min(n, math.Ceil(float64(*s.ExclusiveMaximum))-1)
	}
	return bound(n)
}

func (s *shape) sampleText() string {
	if text, ok := s.example.(string); ok && text != "" {
		return text
	}
	if text, ok := formatSamples[s.Format]; ok {
		return text
	}
	text := "example"
	text += strings.Repeat("x", max(int(min(s.MinLength, 1000))-len(text), 0))
	if s.MaxLength != nil {
		text = text[:min(uint64(len(text)), *s.MaxLength)]
	}
	return text
}

// sampleRecord is sample with a few optional fields too, since a store's
// document seldom says which fields a reply always has.
func (s *shape) sampleRecord() any {
	if s.Type != "object" {
		return s.sample()
	}
	record := map[string]any{}
	for _, name := range slices.Concat([]string{"id"}, s.Required, slices.Sorted(maps.Keys(s.Properties))) {
		// The client drops access_token from every reply.
		if field := s.Properties[name]; field != nil && field.isPlain() && name != "access_token" && len(record) < 4 {
			record[name] = field.sample()
		}
	}
	return record
}

func (s *shape) isPlain() bool { return s.Type != "object" && s.Type != "array" }
