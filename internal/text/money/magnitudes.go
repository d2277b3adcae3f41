package money

import (
	"cmp"
	"math"
	"math/big"
	"strings"
)

// magnitudes lists the currencies of ISO 4217 by about how many thousandths of
// their unit a US dollar buys. They are round figures for limits, not exchange rates.
var magnitudes = map[int64]string{
	300:        "KWD",
	400:        "BHD OMR",
	700:        "JOD",
	1_000:      "BMD BSD CHE CHF CHW EUR FKP GBP GIP KYD PAB SHP USD USN XDR",
	1_500:      "AUD AZN BAM BGN BND CAD NZD SGD",
	2_000:      "ANG AWG BBD BZD FJD TOP XCG",
	3_000:      "BYN GEL TND WST XCD",
	4_000:      "AED ILS MYR PEN PGK PLN QAR RON SAR TMT",
	5_000:      "BRL LYD",
	7_000:      "BOB CNY DKK GTQ HKD MOP SBD TTD",
	10_000:     "GHS MAD NOK SEK SVC TJS",
	15_000:     "BWP ERN MVR SCR",
	20_000:     "CZK LSL MDL MXN NAD SLE STN SZL ZAR ZMW",
	25_000:     "CUP HNL ZWG",
	30_000:     "THB TWD",
	40_000:     "MRU MUR NIO SRD TRY UAH UYU",
	50_000:     "EGP MKD",
	60_000:     "DOP MZN PHP",
	70_000:     "AFN GMD",
	80_000:     "ALL BTN INR KGS RUB",
	100_000:    "CVE RSD XPF",
	125_000:    "BDT DZD HTG ISK KES NPR VUV",
	150_000:    "ETB JMD JPY",
	200_000:    "DJF GYD LRD VED VES",
	250_000:    "PKR YER",
	300_000:    "HUF LKR",
	400_000:    "AMD KMF",
	500_000:    "CRC KZT",
	600_000:    "SDG SOS XAF XOF",
	1_000_000:  "AOA ARS CLP KPW",
	1_500_000:  "IQD KRW MWK NGN RWF",
	2_000_000:  "MMK",
	2_500_000:  "CDF TZS",
	3_000_000:  "BIF",
	4_000_000:  "COP KHR MGA MNT SSP UGX",
	8_000_000:  "GNF PYG",
	12_000_000: "SYP UZS",
	15_000_000: "IDR",
	20_000_000: "LAK",
	25_000_000: "VND",
	40_000_000: "IRR",
	90_000_000: "LBP",
}

// magnitudeOf is that table by currency. It lacks some codes, such as those of metals.
var magnitudeOf = func() map[Currency]int64 {
	byCode := map[Currency]int64{}
	for thousandths, codes := range magnitudes {
		for code := range strings.FieldsSeq(codes) {
			byCode[Currency(code)] = thousandths
		}
	}
	return byCode
}()

// scale is the currency's minor units for a thousand dollars. One that the table
// lacks is taken to be worth a dollar.
func (c Currency) scale() *big.Int {
	return big.NewInt(cmp.Or(magnitudeOf[c], 1000) * int64(math.Pow10(c.Decimals())))
}

const maxMinor = 999_999_999_999_999

// Like returns an amount of about the same worth in another currency, in minor units.
func (a Amount) Like(to Currency) int64 {
	n := new(big.Int).Mul(big.NewInt(a.Minor), to.scale())
	if n.Quo(n, a.Currency.scale()); !n.IsInt64() {
		return maxMinor
	}
	return min(n.Int64(), maxMinor)
}
