package measure_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/policy/measure"
)

func TestAFigureIsReadInItsUnit(t *testing.T) {
	for _, c := range []struct {
		unit        measure.Unit
		typed, want string
	}{
		{measure.Percent, "20", "2000 <nil>"},
		{measure.Percent, "12,5 %", "1250 <nil>"},
		{measure.Percent, "２０％", "2000 <nil>"},
		{measure.Percent, "0.2%", "20 <nil>"},
		{measure.Percent, "0.2", "could mean 0.2 % or 20 %"},
		{measure.Percent, "1,500", "not a percentage"},
		{measure.Percent, "$20", "not a percentage"},
		{measure.Count, "2,000", "2000 <nil>"},
		{measure.Units, "２ ０００", "2000 <nil>"},
		{measure.Count, "2.5", "whole number"},
		{measure.Count, "-1", "not a number"},
		{measure.Count, "20 %", "not a number"},
		{measure.Count, "", "not a number"},
		{measure.Money, "$20", "2000 <nil>"},
	} {
		if got := fmt.Sprint(c.unit.Read(c.typed, "USD")); !strings.Contains(got, c.want) {
			t.Errorf("%q as %s gives %s; want %s", c.typed, c.unit, got, c.want)
		}
	}
}
