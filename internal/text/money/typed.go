package money

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/currency"
	"golang.org/x/text/width"
)

var (
	typedAmount = regexp.MustCompile(`^(\pL+\. |[^\d.,+\-−]*)(\d(?:[\d.,' ]*\d)?)([^\d.,]*\.?)$`)
	// Groups have three digits, but for the lakhs and crores of India.
	grouped = regexp.MustCompile(`^(?:\d+|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?: \d{3})+|(?:'\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})$`)
	// localSigns are those that CLDR lacks.
	localSigns = map[Currency][]string{"JPY": {"円"}, "CNY": {"元"}, "KRW": {"원"}, "INR": {"Rs"}, "CHF": {"Fr"}}
)

// Plain gives typed text ordinary digits, marks and spaces.
func Plain(typed string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(width.Fold.String(typed), "’", "'")), " ")
}

// Read returns the minor units of an amount as people type it, such as $1500 or 1.500,00.
// It refuses another currency, and whatever could mean two amounts.
func (c Currency) Read(typed string) (int64, error) {
	parts := typedAmount.FindStringSubmatch(Plain(typed))
	if parts == nil {
		return 0, fmt.Errorf("%q is not an amount; write one such as %s", typed, c.Number(150000))
	}
	for _, sign := range []string{parts[1], parts[3]} {
		if sign = strings.TrimSuffix(strings.TrimSpace(sign), "."); sign != "" && !c.isCalled(sign) {
			return 0, fmt.Errorf("the shop's currency is %s, and %q is not a name of that; write the amount in %[1]s, in digits", c, sign)
		}
	}
	return ReadNumber(parts[2], c.Decimals())
}

func (c Currency) isCalled(sign string) bool {
	signs := append([]string{string(c), symbols[c]}, localSigns[c]...)
	if unit, err := currency.ParseISO(string(c)); err == nil {
		signs = append(signs, fmt.Sprint(currency.Symbol(unit)), fmt.Sprint(currency.NarrowSymbol(unit)))
	}
	return slices.ContainsFunc(signs, func(own string) bool { return strings.EqualFold(own, sign) })
}

// ReadNumber reads Plain digits and their marks, in units of the last of so many decimals.
func ReadNumber(text string, decimals int) (int64, error) {
	whole, fraction, err := splitDecimals(text, decimals)
	if err != nil {
		return 0, err
	}
	switch {
	case !grouped.MatchString(whole) || strings.Trim(fraction, "0123456789") != "":
		return 0, fmt.Errorf("%q is not a number; write it in digits, with no mark between the thousands", text)
	case len(fraction) > decimals && decimals == 0:
		return 0, fmt.Errorf("%q must be a whole number", text)
	case len(fraction) > decimals:
		return 0, fmt.Errorf("%q has more than %d decimals", text, decimals)
	}
	digits := withoutMarks(whole) + fraction + strings.Repeat("0", decimals-len(fraction))
	if len(digits) > maxDigits {
		return 0, fmt.Errorf("%q has more than %d digits", text, maxDigits)
	}
	return strconv.ParseInt(digits, 10, 64)
}

var withoutMarks = strings.NewReplacer(",", "", ".", "", " ", "", "'", "").Replace

// splitDecimals decides whether the last point or comma comes before decimals, or before thousands.
func splitDecimals(text string, decimals int) (whole, fraction string, err error) {
	at := strings.LastIndexAny(text, ".,")
	if at < 0 || strings.Count(text, text[at:at+1]) > 1 {
		return text, "", nil
	}
	// We write thousands after a comma and decimals after a point, so each has that meaning where it fits.
	switch isComma := text[at] == ','; {
	case !grouped.MatchString(text), decimals == 3 && !isComma:
		return text[:at], text[at+1:], nil
	case decimals == 0, decimals == 2 && isComma:
		return text, "", nil
	}
	small := strings.TrimSuffix(strings.TrimRight(text[:at]+"."+text[at+1:], "0"), ".")
	return "", "", fmt.Errorf("%q could mean %s or %s; write it without a mark between the thousands", text, withoutMarks(text), small)
}
