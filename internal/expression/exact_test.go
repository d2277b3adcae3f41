package expression

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/schema"
)

const (
	highestPrice = 100_000
	// A percentage is given in tenths, from all off to twice the price.
	mostTenths = 1000
)

// carries are in thousandths of a minor unit.
var carries = map[string]int{"down": 0, "nearest": 500, "up": 999}

// inIntegers is what addPercent must give, with no fraction on the way.
func inIntegers(price, tenths, carry int) int {
	return (price*(1000+tenths) + carry) / 1000
}

func TestEveryPercentageOfEveryPriceIsExact(t *testing.T) {
	t.Parallel()
	for _, rounding := range roundings {
		for tenths := -mostTenths; tenths <= mostTenths; tenths++ {
			// These are addPercent's steps, with the percentage read once for all prices.
			percent := float64(tenths) / 10
			factor, isSmall := smallFraction(percentFactor(asWritten(percent)), rounding)
			if !isSmall {
				t.Fatalf("%v %% is no small fraction", percent)
			}
			carry := carries[rounding]
			for price := range highestPrice + 1 {
				if got, want := int(factor.of(int64(price))), inIntegers(price, tenths, carry); got != want {
					t.Fatalf("%v %% on %d, rounded %s = %d, want %d", percent, price, rounding, got, want)
				}
			}
		}
	}
}

func TestExpressionsGiveExactPercentages(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for source, rounding := range map[string]string{
		`addPercent(price, percent)`:             "nearest",
		`addPercent(price, percent, "up")`:       "up",
		`addPercent(price, percent, "down")`:     "down",
		`share(price, 1000 + tenths, 1000)`:      "nearest",
		`share(price, 100 + percent, 100, "up")`: "up",
		`ceil(price * (100 + percent) / 100)`:    "up",
		`floor(price * (100 + percent) / 100)`:   "down",
		`round(price * (100 + percent) / 100)`:   "nearest",
	} {
		program, problems := new(Effort).Compile(source, Types{"price": schema.Unknown(), "percent": schema.Unknown(), "tenths": schema.Unknown()})
		if program == nil {
			t.Fatalf("%s: %v", source, problems)
		}
		for i := range 5000 {
			price, tenths := random.IntN(highestPrice+1), random.IntN(2*mostTenths+1)-mostTenths
			if i%2 == 0 {
				// A round price often gives a whole or a half, where the least error shows.
				price -= price % 250
			}
			got, _, err := program.Run(Scope{"price": price, "percent": float64(tenths) / 10, "tenths": tenths})
			if want := inIntegers(price, tenths, carries[rounding]); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s of %d and %d tenths = %v, %v; want %d", source, price, tenths, got, err, want)
				break
			}
		}
	}
}

func TestLargeAmountsAreExactToo(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		price, tenths := random.IntN(1<<(20+random.IntN(30))), random.IntN(2*mostTenths+1)-mostTenths
		for rounding, carry := range carries {
			got, err := addPercent(price, float64(tenths)/10, rounding)
			if want := inIntegers(price, tenths, carry); err != nil || got != want {
				t.Fatalf("%d tenths on %d, rounded %s = %v, %v; want %d", tenths, price, rounding, got, err, want)
			}
		}
	}
}
