package money

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
)

// An Amount is money in minor units.
type Amount struct {
	Minor    int64    `json:"amount_minor"`
	Currency Currency `json:"currency"`
	// About lets a limit in another currency be of about the same worth.
	About bool `json:"about,omitempty"`
}

// String writes the amount as Parse reads it.
func (a Amount) String() string { return a.Currency.Number(a.Minor) + " " + string(a.Currency) }

var (
	written = regexp.MustCompile(`^(?:([A-Z]{3})\pZ*)?([\d.,]+)(?:\pZ*([A-Z]{3}))?$`)
	decimal = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$`)
)

// maxDigits keeps sums of amounts inside 64 bits.
const maxDigits = 15

// Parse reads an amount such as "1,000.00 USD". It refuses whatever could mean two amounts.
func Parse(text string) (Amount, error) {
	parts := written.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil || (parts[1] == "") == (parts[3] == "") {
		return Amount{}, fmt.Errorf("%q must be an amount and the code of its currency, as in 100.00 USD", text)
	}
	code := Currency(parts[1] + parts[3])
	if _, err := currency.ParseISO(string(code)); err != nil && magnitudeOf[code] == 0 {
		return Amount{}, fmt.Errorf("%s is not the code of a currency", code)
	}
	number := decimal.FindStringSubmatch(parts[2])
	decimals := code.Decimals()
	// In 1,500 KWD the comma may well be the decimal mark.
	if number == nil || (decimals == 3 && number[2] == "" && strings.Contains(number[1], ",")) {
		return Amount{}, fmt.Errorf("%q can be read in more than one way; use a point for decimals, as in %s", text, Amount{Minor: 123456, Currency: code})
	}
	if len(number[2]) > decimals {
		return Amount{}, fmt.Errorf("%s has %d decimals, and %q has more", code, decimals, text)
	}
	digits := strings.ReplaceAll(number[1], ",", "") + number[2] + strings.Repeat("0", decimals-len(number[2]))
	if len(digits) > maxDigits {
		return Amount{}, fmt.Errorf("%q has more than %d digits", text, maxDigits)
	}
	minor, err := strconv.ParseInt(digits, 10, 64)
	return Amount{Minor: minor, Currency: code}, err
}
