package sandbox

import (
	"slices"
	"strings"
)

// taxRate is for every address if it has no country, and for a whole country if it has no state.
type taxRate struct {
	ID         int64    `json:"id"`
	Name       string   `json:"name"`
	RateBP     int64    `json:"rate_bp"`
	Country    string   `json:"country"`
	State      string   `json:"state"`
	CategoryID *int64   `json:"category_id,omitempty"`
	Active     bool     `json:"active"`
	Metadata   metadata `json:"metadata"`
	stamps
}

func (t *tx) taxRates() []taxRate {
	return documents[taxRate](t, `SELECT doc FROM tax_rates ORDER BY doc ->> 'category_id' IS NULL, doc ->> 'country' = '', doc ->> 'state' = '', id`)
}

func listTaxRates(c *call) (reply, error) { return record(orEmpty(c.taxRates())), nil }

type taxInput struct {
	Name       *string         `json:"name"`
	RateBP     *int64          `json:"rate_bp"`
	Country    *string         `json:"country"`
	State      *string         `json:"state"`
	CategoryID nullable[int64] `json:"category_id"`
	Active     *bool           `json:"active"`
	Metadata   *metadata       `json:"metadata"`
}

func createTaxRate(c *call) (reply, error) {
	var in taxInput
	c.decode(&in)
	return created(c.changeTaxRate(&taxRate{ID: c.nextID("tax rate"), Active: true, stamps: c.stamps()}, in)), nil
}

func patchTaxRate(c *call) (reply, error) {
	var in taxInput
	r := byID[taxRate](c.tx, "tax_rates", "tax rate", c.pathBody(&in))
	if in == (taxInput{}) {
		return reply{}, invalid("the patch changes nothing")
	}
	return record(c.changeTaxRate(r, in)), nil
}

func (t *tx) changeTaxRate(r *taxRate, in taxInput) *taxRate {
	assign(&r.Name, in.Name)
	assign(&r.RateBP, in.RateBP)
	assign(&r.Country, in.Country)
	assign(&r.State, in.State)
	assign(&r.Active, in.Active)
	assign(&r.Metadata, in.Metadata)
	in.CategoryID.assignTo(&r.CategoryID)
	r.Name, r.Country, r.State, r.UpdatedAt = strings.TrimSpace(r.Name), placeCode(r.Country), placeCode(r.State), t.now
	if r.CategoryID != nil {
		t.category(*r.CategoryID)
	}
	switch {
	case r.Name == "" || r.RateBP < 0 || r.RateBP > 10000:
		t.fail(invalid("a tax rate needs a name, and a rate_bp from 0 to 10000"))
	case r.State != "" && r.Country == "":
		t.fail(invalid("a state needs its country"))
	case t.exists(`tax_rates WHERE doc ->> 'country' = ? AND doc ->> 'state' = ? AND doc ->> 'category_id' IS ? AND id != ?`,
		r.Country, r.State, r.CategoryID, r.ID):
		t.fail(conflict("that place and category already have a rate"))
	}
	t.save("tax_rates", r.ID, r)
	return r
}

// taxRatesAt compares upper-cased text, as the engine does: Texas is not TX.
func (t *tx) taxRatesAt(to address) []taxRate {
	return slices.DeleteFunc(t.taxRates(), func(r taxRate) bool {
		return !r.Active || (r.Country != "" && r.Country != strings.ToUpper(to.Country)) || (r.State != "" && r.State != strings.ToUpper(to.State))
	})
}

// taxOn picks among an address's rates: one for a category first, then the narrowest place, then the nearest category.
func (t *tx) taxOn(productID int64, rates []taxRate) (best taxRate) {
	lineage := t.categoriesOf(t.product(productID))
	nearest := len(lineage)
	for _, r := range rates {
		if r.CategoryID == nil {
			if best.ID == 0 {
				return r
			}
			break
		}
		samePlace := best.ID == 0 || (r.Country == best.Country && r.State == best.State)
		if at := slices.Index(lineage, *r.CategoryID); at >= 0 && at < nearest && samePlace {
			best, nearest = r, at
		}
	}
	return best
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
