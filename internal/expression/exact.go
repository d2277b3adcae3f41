package expression

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/jsonvalue"
)

// addPercent returns an amount that is raised, or lowered, by a percentage.
func addPercent(args ...any) (any, error) {
	numbers, err := exactly("addPercent", args[:2])
	if err != nil {
		return nil, err
	}
	hundred := big.NewRat(100, 1)
	factor := new(big.Rat).Add(hundred, numbers[1])
	factor.Quo(factor, hundred)
	return rounded(factor.Mul(factor, numbers[0]), args[2:])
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
	product := new(big.Rat).Mul(numbers[0], numbers[1])
	return rounded(product.Quo(product, numbers[2]), args[3:])
}

// exactly takes each number as it was written: 13.6 is 136 tenths, and not the nearest binary fraction.
func exactly(function string, args []any) ([]*big.Rat, error) {
	numbers := make([]*big.Rat, len(args))
	for i, arg := range args {
		switch n := arg.(type) {
		case int:
			numbers[i] = big.NewRat(int64(n), 1)
		case float64:
			numbers[i], _ = new(big.Rat).SetString(strconv.FormatFloat(n, 'g', -1, 64))
		}
		if numbers[i] == nil {
			return nil, fmt.Errorf("%s needs numbers, not %s", function, fmt.Sprint(arg))
		}
	}
	return numbers, nil
}

var roundings = []string{"nearest", "down", "up"}

// rounded takes a half up, unless it is given another way.
func rounded(exact *big.Rat, way []any) (any, error) {
	switch {
	case len(way) == 0 || way[0] == "nearest":
		exact.Add(exact, big.NewRat(1, 2))
	case way[0] == "up" && !exact.IsInt():
		exact.Add(exact, big.NewRat(1, 1))
	case way[0] != "up" && way[0] != "down":
		return nil, fmt.Errorf(`the rounding is "nearest", "down" or "up", not %s`, jsonvalue.Show(way[0]))
	}
	floor := new(big.Int).Div(exact.Num(), exact.Denom())
	if !floor.IsInt64() {
		return nil, errOverflow
	}
	return int(floor.Int64()), nil
}

// withoutNoise keeps 15 digits of a decimal, as spreadsheets do, so that
// ceil(1500 * (100 - 13.6) / 100) is not thrown off by the sixteenth.
func withoutNoise(_ *meter, args []any) (any, error) {
	const exactBelow = 1e13
	if f, isFloat := args[0].(float64); isFloat && f < exactBelow && f > -exactBelow {
		return strconv.ParseFloat(strconv.FormatFloat(f, 'g', 15, 64), 64)
	}
	return args[0], nil
}
