package expression

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// exactBelow bounds the decimals that keep their hundredths.
const exactBelow = 1e13

// addPercent returns an amount that is raised, or lowered, by a percentage.
func addPercent(args ...any) (any, error) {
	numbers, err := exactly("addPercent", args[:2])
	if err != nil {
		return nil, err
	}
	return scaled(numbers[0], percentFactor(numbers[1]), args[2:])
}

func percentFactor(percent *big.Rat) *big.Rat {
	hundred := big.NewRat(100, 1)
	factor := new(big.Rat).Add(hundred, percent)
	return factor.Quo(factor, hundred)
}

// share returns amount × part ÷ whole.
func share(args ...any) (any, error) {
	numbers, err := exactly("share", args[:3])
	if err != nil {
		return nil, err
	}
	if numbers[2].Sign() == 0 {
		return nil, errors.New("share cannot divide by 0")
	}
	return scaled(numbers[0], new(big.Rat).Quo(numbers[1], numbers[2]), args[3:])
}

// asWritten takes 13.6 as 136 tenths, and not as the nearest binary fraction. It returns nil for what is no number.
func asWritten(value any) (number *big.Rat) {
	switch n := value.(type) {
	case int:
		number = big.NewRat(int64(n), 1)
	case float64:
		number, _ = new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
	}
	return number
}

// inDecimals makes + or - work on numbers as they were written. In binary, 100 - 97.6 is wrong in its fifteenth digit.
func inDecimals(exact func(z, x, y *big.Rat) *big.Rat, other func(a, b any) any) func(a, b any) any {
	return func(a, b any) any {
		if !isEveryday(a) || !isEveryday(b) {
			return other(a, b)
		}
		z, _ := exact(new(big.Rat), asWritten(a), asWritten(b)).Float64()
		return z
	}
}

// isEveryday leaves out numbers whose exact form is long, and so slow to work with.
func isEveryday(value any) bool {
	f, isFloat := value.(float64)
	_, isInt := value.(int)
	return isInt || (isFloat && math.Abs(f) > 1/exactBelow && math.Abs(f) < exactBelow)
}

func exactly(function string, args []any) ([]*big.Rat, error) {
	numbers := make([]*big.Rat, len(args))
	for i, arg := range args {
		if numbers[i] = asWritten(arg); numbers[i] == nil {
			return nil, fmt.Errorf("%s needs numbers, not %s", function, fmt.Sprint(arg))
		}
	}
	return numbers, nil
}

var roundings = []string{"nearest", "down", "up"}

// scaled returns amount × factor. It takes a half up, unless it is given another way.
func scaled(amount, factor *big.Rat, way []any) (any, error) {
	rounding := "nearest"
	if len(way) > 0 {
		if rounding, _ = way[0].(string); !slices.Contains(roundings, rounding) {
			return nil, fmt.Errorf(`the rounding is "nearest", "down" or "up", not %s`, jsonvalue.Show(way[0]))
		}
	}
	if f, isSmall := smallFraction(factor, rounding); isSmall && amount.IsInt() && fitsProduct(amount.Num()) {
		return int(f.of(amount.Num().Int64())), nil
	}
	exact := new(big.Rat).Mul(amount, factor)
	switch {
	case rounding == "nearest":
		exact.Add(exact, big.NewRat(1, 2))
	case rounding == "up" && !exact.IsInt():
		exact.Add(exact, big.NewRat(1, 1))
	}
	floor := new(big.Int).Div(exact.Num(), exact.Denom())
	if !floor.IsInt64() {
		return nil, errOverflow
	}
	return int(floor.Int64()), nil
}

// A fraction scales everyday amounts without big numbers. Adding carry before the division rounds the result.
type fraction struct{ above, below, carry int64 }

func fitsProduct(n *big.Int) bool { return n.Sign() >= 0 && n.BitLen() < 32 }

func smallFraction(factor *big.Rat, rounding string) (f fraction, isSmall bool) {
	f = fraction{above: factor.Num().Int64(), below: factor.Denom().Int64()}
	switch rounding {
	case "nearest":
		f.carry = f.below / 2
	case "up":
		f.carry = f.below - 1
	}
	return f, fitsProduct(factor.Num()) && fitsProduct(factor.Denom())
}

func (f fraction) of(amount int64) int64 { return (amount*f.above + f.carry) / f.below }

// withoutNoise keeps 15 digits of a decimal, as spreadsheets do, so that
// ceil(1500 * (100 - 13.6) / 100) is not thrown off by the sixteenth.
func withoutNoise(_ *meter, args []any) (any, error) {
	if f, isFloat := args[0].(float64); isFloat && f < exactBelow && f > -exactBelow {
		return strconv.ParseFloat(strconv.FormatFloat(f, 'g', 15, 64), 64)
	}
	return args[0], nil
}
