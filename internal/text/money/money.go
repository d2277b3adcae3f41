// Package money writes amounts of minor units for people.
package money

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Currency is an ISO 4217 code, or "" if it is not known.
type Currency string

// GoCommerce has its own table, which differs from CLDR's for IQD and others.
var (
	noDecimals    = strings.Fields("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF")
	threeDecimals = strings.Fields("BHD IQD JOD KWD LYD OMR TND")
	symbols       = map[Currency]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
)

// Decimals is how many digits of an amount of minor units follow the point.
func (c Currency) Decimals() int {
	switch {
	case slices.Contains(noDecimals, string(c)):
		return 0
	case slices.Contains(threeDecimals, string(c)):
		return 3
	}
	return 2
}

// Format writes an amount such as $1,250.00, ¥500 or 1.250 KWD.
func (c Currency) Format(minor int64) string {
	if c == "" {
		return strconv.FormatInt(minor, 10) + " minor units"
	}
	number, negative := strings.CutPrefix(c.Number(minor), "-")
	text := number + " " + string(c)
	if symbol, ok := symbols[c]; ok {
		text = symbol + number
	}
	if negative {
		return "-" + text
	}
	return text
}

// Number writes an amount without its currency, such as 1,250.00.
func (c Currency) Number(minor int64) string {
	digits, negative := strings.CutPrefix(strconv.FormatInt(minor, 10), "-")
	decimals := c.Decimals()
	digits = strings.Repeat("0", max(0, decimals+1-len(digits))) + digits
	whole, fraction := digits[:len(digits)-decimals], digits[len(digits)-decimals:]
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "," + whole[i:]
	}
	text := whole
	if decimals > 0 {
		text += "." + fraction
	}
	if negative {
		return "-" + text
	}
	return text
}

var placeholder = regexp.MustCompile(`\{money (\d{1,15})\}`)

// Fill writes each {money 1999} of a text as an amount in the currency.
func (c Currency) Fill(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(match string) string {
		minor, _ := strconv.ParseInt(placeholder.FindStringSubmatch(match)[1], 10, 64) // 15 digits fit
		if c == "" {
			return c.Number(minor) + " with two decimals"
		}
		return c.Format(minor)
	})
}
