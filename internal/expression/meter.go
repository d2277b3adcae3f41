package expression

import (
	"errors"
	"reflect"
	"time"
)

// expr bounds neither time nor the size of strings and shared values, so every
// loop step and every value built is charged to a meter.
const (
	// A unit is one value or 8 bytes of text.
	maxUnits = 4_000_000
	maxTime  = time.Second

	meterName = "$meter"
)

var (
	errTooLarge = errors.New("the expression does too much work: the limit is 4 million values, of which 1 million in ranges and loops")
	errTooSlow  = errors.New("the expression ran for more than 1 s; ask for less, or try again if the server was busy")
)

type meter struct {
	left     int
	deadline time.Time
}

func newMeter() *meter { return &meter{left: maxUnits, deadline: time.Now().Add(maxTime)} }

// step charges one turn of a loop, or one operation.
func (m *meter) step(units int) error {
	if m.left -= units; m.left < 0 {
		return errTooLarge
	}
	if time.Until(m.deadline) < 0 {
		return errTooSlow
	}
	return nil
}

// weigh charges v at its written-out size, so [a, a] costs twice a.
func (m *meter) weigh(v any) { m.weighAt(v, 0) }

func (m *meter) weighAt(v any, depth int) {
	// toJSON indents each value by its depth.
	if m.left -= 1 + depth/8; m.left < 0 {
		return
	}
	switch v := v.(type) {
	case nil, bool, int, float64:
	case string:
		m.left -= len(v) / 8
	case []any:
		for _, item := range v {
			m.weighAt(item, depth+1)
		}
	case map[string]any:
		// A map costs far more memory than its entries.
		m.left -= 8
		for key, item := range v {
			m.left -= len(key) / 8
			m.weighAt(item, depth+1)
		}
	default:
		m.weighOther(reflect.ValueOf(v), depth)
	}
}

func (m *meter) weighOther(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && m.left >= 0; i++ {
			m.weighAt(v.Index(i).Interface(), depth+1)
		}
	case reflect.Map:
		for key, item := range v.Seq2() {
			m.weighAt(key.Interface(), depth+1)
			m.weighAt(item.Interface(), depth+1)
		}
	default:
	}
}
