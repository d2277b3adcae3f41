package money

import (
	"testing"

	"golang.org/x/text/currency"
)

func TestEveryCurrencyInUseHasAMagnitude(t *testing.T) {
	for found := currency.Query(); found.Next(); {
		code := Currency(found.Unit().String())
		// The library's list is older than these currencies' end.
		if magnitudeOf[code] == 0 && !ended[code] {
			t.Errorf("%s has no magnitude", code)
		}
	}
}

var ended = map[Currency]bool{"CUC": true, "HRK": true, "MRO": true, "SLL": true, "VEF": true}
