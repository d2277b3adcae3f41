package sandbox

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

var (
	gramsPer       = map[string]float64{"g": 1, "kg": 1000, "oz": 28.349523125, "lb": 453.59237}
	millimetresPer = map[string]float64{"mm": 1, "cm": 10, "m": 1000, "in": 25.4}
)

// measures holds a variant's weight and size in grams and millimetres, and as
// text in the units the merchant chose.
type measures struct {
	WeightGrams   int64      `json:"weight_grams,omitempty"`
	WeightUnit    string     `json:"weight_unit,omitempty"`
	Weight        string     `json:"weight,omitempty"`
	Dimensions    dimensions `json:"dimensions"`
	DimensionUnit string     `json:"dimension_unit,omitempty"`
	Size          string     `json:"size,omitempty"`
}

type dimensions struct {
	Length int64 `json:"length_mm,omitempty"`
	Width  int64 `json:"width_mm,omitempty"`
	Height int64 `json:"height_mm,omitempty"`
}

type measureFields struct {
	WeightGrams *int64   `json:"weight_grams"`
	Weight      *float64 `json:"weight"`
	WeightUnit  *string  `json:"weight_unit"`
	Size        *struct {
		Length float64 `json:"length"`
		Width  float64 `json:"width"`
		Height float64 `json:"height"`
	} `json:"size"`
	DimensionUnit *string `json:"dimension_unit"`
}

func (in measureFields) measure(m *measures) error {
	assign(&m.WeightGrams, in.WeightGrams)
	assign(&m.WeightUnit, in.WeightUnit)
	assign(&m.DimensionUnit, in.DimensionUnit)
	weightUnit, sizeUnit := cmp.Or(m.WeightUnit, "g"), cmp.Or(m.DimensionUnit, "mm")
	grams, millimetres := gramsPer[weightUnit], millimetresPer[sizeUnit]
	if grams == 0 {
		return invalid("weight_unit must be g, kg, oz or lb, not %q", weightUnit)
	}
	if millimetres == 0 {
		return invalid("dimension_unit must be mm, cm, m or in, not %q", sizeUnit)
	}
	if in.Weight != nil {
		m.WeightGrams = whole(*in.Weight * grams)
	}
	if s := in.Size; s != nil {
		m.Dimensions = dimensions{whole(s.Length * millimetres), whole(s.Width * millimetres), whole(s.Height * millimetres)}
	}
	d := m.Dimensions
	if min(m.WeightGrams, d.Length, d.Width, d.Height) < 0 || max(m.WeightGrams, d.Length, d.Width, d.Height) > math.MaxInt32 {
		return invalid("a weight or size is negative or too large")
	}
	m.Weight, m.Size = "", ""
	if m.WeightGrams > 0 {
		m.WeightUnit, m.Weight = weightUnit, inUnit(weightUnit, grams, m.WeightGrams)
	}
	if d != (dimensions{}) {
		m.DimensionUnit, m.Size = sizeUnit, inUnit(sizeUnit, millimetres, d.Length, d.Width, d.Height)
	}
	return nil
}

// whole rounds, keeping an out-of-range number out of range.
func whole(x float64) int64 { return int64(max(-1, min(math.Round(x), math.MaxInt32+1))) }

func inUnit(unit string, scale float64, amounts ...int64) string {
	texts := make([]string, len(amounts))
	for i, amount := range amounts {
		texts[i] = strconv.FormatFloat(math.Round(float64(amount)/scale*1000)/1000, 'f', -1, 64)
	}
	return strings.Join(texts, " × ") + " " + unit
}
