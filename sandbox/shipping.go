package sandbox

import (
	"cmp"
	"slices"
	"strings"
)

// zoneInput is a whole zone, for a patch too. A zone without countries is everywhere.
type zoneInput struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Countries   []string `json:"countries"`
	States      []string `json:"states"`
	Active      bool     `json:"active"`
}

type shippingZone struct {
	ID int64 `json:"id"`
	zoneInput
	stamps
}

// rateTerms are the fields that a rate's input and its record share.
type rateTerms struct {
	ZoneID           int64  `json:"zone_id"`
	Name             string `json:"name"`
	Description      string `json:"description"`
	HandlingFeeMinor int64  `json:"handling_fee_minor"`
	Basis            string `json:"basis"`
	MinSubtotalMinor int64  `json:"min_subtotal_minor"`
	MaxSubtotalMinor *int64 `json:"max_subtotal_minor"`
	MinWeightGrams   int64  `json:"min_weight_grams"`
	MaxWeightGrams   *int64 `json:"max_weight_grams"`
	MinDays          *int64 `json:"min_days"`
	MaxDays          *int64 `json:"max_days"`
	Position         int    `json:"position"`
	GroupID          *int64 `json:"group_id"`
	Active           bool   `json:"active"`
}

type shippingRate struct {
	ID int64 `json:"id"`
	rateTerms
	Price money `json:"price"`
}

// band returns the subtotals or weights that a rate is for. high is excluded, and nil if there is none.
func (r rateTerms) band() (low int64, high *int64) {
	if r.Basis == "weight" {
		return r.MinWeightGrams, r.MaxWeightGrams
	}
	return r.MinSubtotalMinor, r.MaxSubtotalMinor
}

func below(n int64, bound *int64) bool { return bound == nil || n < *bound }

func (t *tx) zones() []shippingZone {
	return documents[shippingZone](t, `SELECT doc FROM shipping_zones ORDER BY id`)
}

func (t *tx) ratesOf(zoneID int64) []shippingRate {
	return documents[shippingRate](t, `SELECT doc FROM shipping_rates WHERE doc ->> 'zone_id' = ? ORDER BY doc ->> 'position', id`, zoneID)
}

func listZones(c *call) (reply, error) {
	rows := []jsonObject{}
	for _, z := range c.zones() {
		rows = append(rows, jsonObject{"zone": z, "rates": c.ratesOf(z.ID)})
	}
	return record(rows), nil
}

func createZone(c *call) (reply, error) {
	return created(c.replaceZone(&shippingZone{ID: c.nextID("shipping zone"), stamps: c.stamps()})), nil
}

func patchZone(c *call) (reply, error) {
	return record(c.replaceZone(byID[shippingZone](c.tx, "shipping_zones", "shipping zone", c.pathID()))), nil
}

func (c *call) replaceZone(z *shippingZone) *shippingZone {
	in := zoneInput{Active: true}
	c.decode(&in)
	in.Name, in.Countries, in.States = strings.TrimSpace(in.Name), placeCodes(in.Countries), placeCodes(in.States)
	if in.Name == "" {
		c.fail(invalid("a zone needs a name"))
	}
	z.zoneInput, z.UpdatedAt = in, c.now
	c.save("shipping_zones", z.ID, z)
	return z
}

func placeCode(text string) string { return strings.ToUpper(strings.TrimSpace(text)) }

func placeCodes(texts []string) []string {
	codes := []string{}
	for _, text := range texts {
		codes = append(codes, placeCode(text))
	}
	return codes
}

func createRate(c *call) (reply, error) {
	return created(c.replaceRate(&shippingRate{ID: c.nextID("shipping rate")})), nil
}

func patchRate(c *call) (reply, error) {
	return record(c.replaceRate(byID[shippingRate](c.tx, "shipping_rates", "shipping rate", c.pathID()))), nil
}

func deleteRate(c *call) (reply, error) {
	r := byID[shippingRate](c.tx, "shipping_rates", "shipping rate", c.pathID())
	c.exec(`DELETE FROM shipping_rates WHERE id = ?`, r.ID)
	return record(jsonObject{"deleted": true}), nil
}

// replaceRate resets each field that the body leaves out, but for the group, as the engine does.
func (c *call) replaceRate(r *shippingRate) *shippingRate {
	in := struct {
		rateTerms
		PriceMinor int64 `json:"price_minor"`
	}{rateTerms: rateTerms{GroupID: r.GroupID, Active: true}}
	c.decode(&in)
	r.rateTerms, r.Price = in.rateTerms, money(in.PriceMinor)
	r.Name, r.Basis = strings.TrimSpace(r.Name), cmp.Or(r.Basis, "price")
	c.fail(c.checkRate(r))
	c.save("shipping_rates", r.ID, r)
	return r
}

func (t *tx) checkRate(r *shippingRate) error {
	low, high := r.band()
	overlaps := func(other shippingRate) bool {
		otherLow, otherHigh := other.band()
		return other.ID != r.ID && fold(other.Name) == fold(r.Name) && samePrice(other.GroupID, r.GroupID) &&
			below(low, otherHigh) && below(otherLow, high)
	}
	switch {
	case r.Name == "":
		return invalid("a rate needs a name")
	case !t.exists(`shipping_zones WHERE id = ?`, r.ZoneID):
		return invalid("shipping zone %d does not exist", r.ZoneID)
	case r.GroupID != nil && !t.exists(`customer_groups WHERE id = ?`, *r.GroupID):
		return invalid("customer group %d does not exist", *r.GroupID)
	case min(int64(r.Price), r.HandlingFeeMinor, low) < 0 || max(r.Price, money(r.HandlingFeeMinor)) > maxAmount:
		return invalid("an amount is negative or too large")
	case !below(low, high):
		return invalid("the maximum must be above the minimum")
	case slices.ContainsFunc(t.ratesOf(r.ZoneID), overlaps):
		return invalid("another rate named %q covers some of the same orders", r.Name)
	}
	return oneOf("basis", r.Basis, "price", "weight")
}
