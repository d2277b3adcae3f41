package money_test

import (
	"strings"
	"testing"

	"github.com/gocommerce-mcp/gocommerce-mcp/internal/text/money"
)

func TestAnAmountIsReadAsPeopleTypeIt(t *testing.T) {
	for _, c := range []struct {
		currency money.Currency
		minor    int64
		typed    []string
	}{
		{"USD", 150000, []string{"1500", "1,500", "1.500,00", "1,500.00", "$1500", "1 500", "1\u202f500", "1\u00a0500,0", "１５００", "＄１，５００", "1500 usd", "US$ 1'500", " $1,500 USD "}},
		{"USD", 150, []string{"1.5", "1,5", "1,50", "01.50"}},
		{"USD", 0, []string{"0", "$0.00"}},
		{"EUR", 150000000, []string{"1.500.000", "1,500,000", "1.500.000,00 €"}},
		{"CAD", 1200, []string{"$12", "CA$12"}},
		{"INR", 15000000, []string{"₹1,50,000", "Rs. 150000"}},
		{"JPY", 1500, []string{"1,500", "1.500", "￥１５００", "1500円"}},
		{"KWD", 1500, []string{"1.500", "1,5"}},
		{"KWD", 1500250, []string{"1,500.250", "1.500,250", "1 500,250"}},
	} {
		for _, typed := range append(c.typed, c.currency.Format(c.minor)) {
			if got, err := c.currency.Read(typed); got != c.minor || err != nil {
				t.Errorf("%q in %s is %d, %v; want %d", typed, c.currency, got, err, c.minor)
			}
		}
	}
}

func TestADoubtfulAmountIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct {
		currency     money.Currency
		typed, cause string
	}{
		{"USD", "1.500", "could mean 1500 or 1.5"},
		{"KWD", "1,500", "could mean 1500 or 1.5"},
		{"USD", "€1500", "the shop's currency is USD"},
		{"USD", "1500 CAD", "the shop's currency is USD"},
		{"CAD", "US$15", "the shop's currency is CAD"},
		{"USD", "15k", "in digits"},
		{"USD", "0,500", "more than 2 decimals"},
		{"USD", "1500.005", "more than 2 decimals"},
		{"JPY", "15.5", "whole number"},
		{"USD", "15 00", "not a number"},
		{"USD", "1,50,0", "not a number"},
		{"USD", "1,500,00", "not a number"},
		{"USD", "1.5 0", "not a number"},
		{"USD", "-5", "not an amount"},
		{"USD", ".5", "not an amount"},
		{"USD", "$.5", "not an amount"},
		{"USD", "1e3", "not an amount"},
		{"USD", "", "not an amount"},
		{"USD", "99999999999999", "more than 15 digits"},
	} {
		if got, err := c.currency.Read(c.typed); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q in %s is %d, %v; want %q", c.typed, c.currency, got, err, c.cause)
		}
	}
}
