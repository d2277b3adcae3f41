package sandbox

import "strings"

// taxRate is for every address if it has no country, and for a whole country if it has no state.
type taxRate struct {
	ID       int64    `json:"id"`
	Name     string   `json:"name"`
	RateBP   int64    `json:"rate_bp"`
	Country  string   `json:"country"`
	State    string   `json:"state"`
	Active   bool     `json:"active"`
	Metadata metadata `json:"metadata"`
	stamps
}

func (t *tx) taxRates() []taxRate {
	return documents[taxRate](t, `SELECT doc FROM tax_rates ORDER BY doc ->> 'country' = '', doc ->> 'state' = '', id`)
}

func listTaxRates(c *call) (reply, error) { return record(orEmpty(c.taxRates())), nil }

// taxAt compares upper-cased text, as the engine does: Texas is not TX.
func (t *tx) taxAt(to address) taxRate {
	for _, r := range t.taxRates() {
		if r.Active && (r.Country == "" || r.Country == strings.ToUpper(to.Country)) && (r.State == "" || r.State == strings.ToUpper(to.State)) {
			return r
		}
	}
	return taxRate{}
}

// seedTaxRates has the shop collect tax where its seeded shoppers live.
func (t *tx) seedTaxRates() {
	for _, town := range towns {
		if town.taxBP > 0 {
			r := taxRate{ID: t.nextID("tax rate"), Name: "Sales tax", RateBP: town.taxBP, Country: "US", State: town.state, Active: true, stamps: t.stamps()}
			t.save("tax_rates", r.ID, r)
		}
	}
}
